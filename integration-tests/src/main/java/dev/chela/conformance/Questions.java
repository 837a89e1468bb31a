package dev.chela.conformance;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.SamplingRequest;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.Answer;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Resolve;
import dev.chela.mcp.server.Tool;
import java.util.List;

/** Handlers that ask the user, the model or the host. Each works in both eras. */
final class Questions {
  record Name(String name) {}

  record Color(String color) {}

  record Consent(boolean ok) {}

  record Background(String context) {}

  record Account(String username, String email) {}

  enum Status {
    active,
    inactive,
    pending
  }

  record Profile(
      @Param(defaultValue = "John Doe") String name,
      @Param(defaultValue = "30") int age,
      @Param(defaultValue = "95.5") double score,
      @Param(defaultValue = "active") Status status,
      @Param(defaultValue = "true") boolean verified) {}

  /** Puts a prompt to the model. */
  @Tool(name = "test_sampling")
  String sample(String prompt, @Ask("{prompt}") SamplingResult reply) {
    return "LLM response: " + reply.text();
  }

  /** Asks the user for an account. */
  @Tool(name = "test_elicitation")
  String account(String message, @Ask("{message}") Answer<Account> account) {
    return "User response: " + account;
  }

  /** Shows a form whose fields have defaults. */
  @Tool(name = "test_elicitation_sep1034_defaults")
  String defaults(@Ask("Check your profile") Answer<Profile> profile) {
    return "Elicitation completed: " + profile;
  }

  /** Shows a form with every kind of choice. */
  @Tool(name = "test_elicitation_sep1330_enums")
  String choices(@Resolve("choicesForm") Answer<JsonObject> choices) {
    return "Elicitation completed: " + choices;
  }

  Question<JsonObject> choicesForm() {
    return Question.form("Make your choices", Assets.json("choices.schema.json"));
  }

  /** Greets the user by name. */
  @Tool(name = "test_input_required_result_elicitation")
  String greet(@Ask(value = "What is your name?", key = "user_name") Name user) {
    return "Hello, " + user.name() + "!";
  }

  /** Asks the model for a capital. */
  @Tool(name = "test_input_required_result_sampling")
  String capital(
      @Ask(value = "What is the capital of France?", key = "capital_question")
          SamplingResult reply) {
    return reply.text();
  }

  /** Lists the host's roots. */
  @Tool(name = "test_input_required_result_list_roots")
  String roots(@Ask(key = "client_roots") List<Root> roots) {
    return "Roots: " + roots.stream().map(Root::uri).toList();
  }

  /** Asks for consent. It runs only once the server has verified the state that came back. */
  @Tool(name = "test_input_required_result_request_state")
  String state(@Ask("Please confirm") Consent confirm) {
    return "state-ok: " + confirm.ok();
  }

  /** Asks for consent, so that the client has a state to tamper with. */
  @Tool(name = "test_input_required_result_tampered_state")
  String tampered(@Ask("Please confirm") Consent confirm) {
    return state(confirm);
  }

  /** Asks the user, the model and the host in one round. */
  @Tool(name = "test_input_required_result_multiple_inputs")
  String together(
      @Ask(value = "What is your name?", key = "user_name") Name user,
      @Ask("Generate a greeting") SamplingResult greeting,
      @Ask(key = "client_roots") List<Root> roots) {
    return greeting.text() + " " + user.name() + ". " + roots(roots);
  }

  /** Asks in two rounds, because the second question needs the first answer. */
  @Tool(name = "test_input_required_result_multi_round")
  String inTurn(@Ask("What is your name?") Name step1, @Resolve("colorOf") Color step2) {
    return step1.name() + " likes " + step2.color();
  }

  Question<Color> colorOf(Name step1) {
    return Question.of("What is your favorite color, " + step1.name() + "?", Color.class);
  }

  /** Asks the model for a greeting, if the client has one. */
  @Tool(name = "test_input_required_result_capabilities")
  String ifAble(@Resolve("greetingIfAble") SamplingResult greeting) {
    return greeting.text();
  }

  Question<SamplingResult> greetingIfAble(RequestContext context) {
    return context.clientCapabilities().containsKey("sampling")
        ? Question.sampling(SamplingRequest.of("Generate a greeting", 50))
        : Question.answered(SamplingResult.of("none", "Hello!"));
  }

  /** Needs the model, so a client without sampling is refused. */
  @Tool(name = "test_missing_capability")
  String needsModel(@Ask("Generate a greeting") SamplingResult greeting) {
    return greeting.text();
  }

  /** Asks the user, which must not put a request on a stateless client's stream. */
  @Tool(name = "test_streaming_elicitation")
  String streaming(@Ask("What is your name?") Name user) {
    return greet(user);
  }

  /** A prompt that asks before it is filled in. */
  @Prompt(name = "test_input_required_result_prompt")
  String prompt(
      @Ask(value = "What context should the prompt use?", key = "user_context") Background given) {
    return "Use this context: " + given.context();
  }
}
