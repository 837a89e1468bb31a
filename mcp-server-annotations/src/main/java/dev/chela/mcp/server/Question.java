package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.SamplingRequest;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.JsonTypes;
import dev.chela.mcp.schema.SchemaValidator;
import java.net.URI;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Something to get from the client: from its user, its model or its settings. Immutable.
 *
 * <p>A form must not ask for a password, key or payment details; send the user to a {@link #url}.
 *
 * @param <T> the type of an accepted answer
 */
public final class Question<T> {
  private static final String ELICIT = "elicitation/create";
  private static final String SAMPLE = "sampling/createMessage";
  private static final String ROOTS = "roots/list";

  /** Null if the answer is known. */
  private final @Nullable JsonObject request;

  /** Gives null, or throws a {@link BindingException}, for a response that is no answer. */
  private final Function<JsonObject, @Nullable Answer<T>> reader;

  private Question(@Nullable JsonObject request, Function<JsonObject, @Nullable Answer<T>> reader) {
    this.request = request;
    this.reader = reader;
  }

  /**
   * Asks the user to fill in a form: a record of scalars and lists of enums, or one such value.
   *
   * @throws DeclarationException if the type does not fit in a form
   */
  public static <T> Question<T> of(String message, Class<T> type) {
    return of(message, JsonTypes.standard().of(type));
  }

  /** Like {@link #of(String, Class)}, for a type from your own {@link JsonTypes}. */
  public static <T> Question<T> of(String message, JsonType<T> type) {
    JsonObject schema = type.inputSchema();
    boolean isForm = "object".equals(schema.get("type"));
    JsonObject form = Forms.of(isForm ? schema : Forms.single("value", schema));
    return elicit(
        message,
        form,
        content -> {
          JsonObject fields = Forms.known(content, form);
          return Answer.of(type.bind(isForm ? fields : fields.get("value")));
        });
  }

  /** Asks the user for a yes or no. Only an explicit yes is accepted. */
  public static Question<Confirmation> confirm(String message) {
    return elicit(
        message,
        Forms.single("confirm", JsonObject.of("type", "boolean", "title", "Confirm")),
        content ->
            content.get("confirm") instanceof Boolean yes
                ? yes ? Answer.of(Confirmation.CONFIRMED) : Answer.refused(Confirmation.DECLINED)
                : null);
  }

  /** Asks the user to pick one of some strings. */
  public static Question<String> choice(String message, List<String> options) {
    List<String> allowed = List.copyOf(options);
    if (allowed.isEmpty()) {
      throw new IllegalArgumentException("A choice needs at least one option");
    }
    return elicit(
        message,
        Forms.single("value", JsonObject.of("type", "string", "enum", allowed)),
        content ->
            content.get("value") instanceof String picked && allowed.contains(picked)
                ? Answer.of(picked)
                : null);
  }

  /**
   * Asks the user to fill in a form that has a hand-written schema. The answer is checked by it.
   */
  public static Question<JsonObject> form(String message, JsonObject schema) {
    SchemaValidator validator = SchemaValidator.of(schema).verify();
    return elicit(
        message,
        schema,
        content -> {
          validator.check(content, "Answer");
          return Answer.of(content);
        });
  }

  /**
   * Asks the user to visit a page. A yes means that the user agreed to, not that the visit is over,
   * so check your own records before going on, and that the visitor was the caller.
   */
  public static Question<Confirmation> url(String message, URI url) {
    if (!url.isAbsolute()) {
      throw new IllegalArgumentException("The URL of a question must be absolute");
    }
    JsonObject params =
        JsonObject.of("mode", "url", "message", message, "url", url.toASCIIString());
    return new Question<>(
        request(ELICIT, params),
        response -> action(response, content -> Answer.of(Confirmation.CONFIRMED)));
  }

  /** Asks the host's model. */
  public static Question<SamplingResult> sampling(SamplingRequest request) {
    return new Question<>(
        request(SAMPLE, request.json()),
        response ->
            response.get("content") != null && response.get("model") != null
                ? Answer.of(new SamplingResult(response))
                : null);
  }

  /** Asks for the folders that the host wants the server to work in. */
  public static Question<List<Root>> roots() {
    return new Question<>(
        request(ROOTS, JsonObject.EMPTY),
        response ->
            response.get("roots") instanceof List
                ? Answer.of(response.objects("roots", Root::new))
                : null);
  }

  /** Asks nothing, for a resolver that finds it already has the answer. */
  public static <T> Question<T> answered(T value) {
    Answer<T> answer = Answer.of(value);
    return new Question<>(null, response -> answer);
  }

  /**
   * Returns the answer that a client's response holds, or null if it is missing or does not fit.
   */
  public @Nullable Answer<T> read(JsonObject response) {
    try {
      return reader.apply(response);
    } catch (BindingException e) {
      return null;
    }
  }

  /**
   * Returns the question to ask after a response that did not fit, saying what was wrong with it.
   */
  @CheckReturnValue
  public Question<T> again(JsonObject response) {
    try {
      var unused = reader.apply(response);
    } catch (BindingException e) {
      if (request != null && ELICIT.equals(request.get("method"))) {
        JsonObject params = request.object("params");
        String problems =
            String.valueOf(e.getMessage()).replaceAll("(?m)^(Argument|Answer) \\$\\.?", "");
        String message = params.get("message") + "\n\nPlease correct:\n" + problems;
        return new Question<>(request(ELICIT, params.with("message", message)), reader);
      }
    }
    return this;
  }

  @Nullable JsonObject request() {
    return request;
  }

  private static <T> Question<T> elicit(
      String message, JsonObject form, Function<JsonObject, @Nullable Answer<T>> accepted) {
    JsonObject params =
        JsonObject.of("mode", "form", "message", requireNonNull(message), "requestedSchema", form);
    return new Question<>(request(ELICIT, params), response -> action(response, accepted));
  }

  private static <T> @Nullable Answer<T> action(
      JsonObject response, Function<JsonObject, @Nullable Answer<T>> accepted) {
    return switch (response.string("action", "")) {
      case "accept" -> accepted.apply(response.object("content"));
      case "decline" -> Answer.refused(Confirmation.DECLINED);
      case "cancel" -> Answer.refused(Confirmation.CANCELLED);
      default -> null;
    };
  }

  private static JsonObject request(String method, JsonObject params) {
    return JsonObject.of("method", method, "params", params);
  }
}
