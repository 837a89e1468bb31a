package dev.chela.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.testing.ScriptedServer;
import dev.chela.testing.rig.Rig;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.internal.JsonSchemaElementUtils;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.service.AiServices;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LangChain4jTest extends Rig {
  interface Assistant {
    String chat(String message);
  }

  /** Makes a mistake, corrects it, and answers with what the tool said each time. */
  private static final class ScriptedModel implements ChatModel {
    List<ToolSpecification> offered;

    @Override
    public ChatResponse doChat(ChatRequest request) {
      offered = request.toolSpecifications();
      List<String> results =
          request.messages().stream()
              .filter(ToolExecutionResultMessage.class::isInstance)
              .map(message -> ((ToolExecutionResultMessage) message).text())
              .toList();
      ToolExecutionRequest call =
          ToolExecutionRequest.builder()
              .id("call" + results.size())
              .name("maths__add")
              .arguments(results.isEmpty() ? "{\"a\":2,\"b\":\"three\"}" : "{\"a\":2,\"b\":3}")
              .build();
      return ChatResponse.builder()
          .aiMessage(
              results.size() < 2 ? AiMessage.from(call) : AiMessage.from(String.join("|", results)))
          .build();
    }
  }

  @Test
  void anAiServiceSeesAndCallsTheCataloguesTools() {
    String schema =
        "{'type':'object','properties':{'at':{'$ref':'#/definitions/Day'}},'required':['at'],"
            + "'definitions':{'Day':{'type':'string','format':'date'}}}";
    Catalogue catalogue = closing(Catalogue.create());
    catalogue.put("maths", client(InMemoryTransport.to(server(new Calculator()).build())));
    catalogue.put(
        "diary",
        client(
            new ScriptedServer()
                .on("tools/list", "{'tools':[{'name':'day.plan','inputSchema':" + schema + "}]}")));
    ScriptedModel model = new ScriptedModel();
    Assistant assistant =
        AiServices.builder(Assistant.class)
            .chatModel(model)
            .toolProvider(new CatalogueToolProvider(catalogue))
            .build();

    assertThat(assistant.chat("What is 2 + 3?"))
        .isEqualTo("Error: Argument $.b: expected an integer but got \"three\".|5");
    Map<String, ToolSpecification> offered =
        model.offered.stream().collect(Collectors.toMap(ToolSpecification::name, tool -> tool));
    assertThat(offered).containsOnlyKeys("maths__add", "diary__day-plan");
    assertThat(offered.get("maths__add").description()).startsWith("Add two numbers");
    assertThat(
            Json.valueOf(JsonSchemaElementUtils.toMap(offered.get("diary__day-plan").parameters())))
        .isEqualTo(json(schema.replace("definitions", "$defs")));
  }
}
