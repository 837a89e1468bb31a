package dev.chela.examples;

import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ModelText;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.langchain4j.model.chat.request.json.JsonSchemaElement;
import dev.langchain4j.service.tool.ToolProvider;
import dev.langchain4j.service.tool.ToolProviderRequest;
import dev.langchain4j.service.tool.ToolProviderResult;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gives a LangChain4j AI service the tools of every server in a catalogue. */
public final class CatalogueToolProvider implements ToolProvider {
  private final Catalogue catalogue;

  /** Takes a catalogue, which stays the caller's to change and to close. */
  public CatalogueToolProvider(Catalogue catalogue) {
    this.catalogue = catalogue;
  }

  @Override
  public ToolProviderResult provideTools(ToolProviderRequest request) {
    ToolProviderResult.Builder tools = ToolProviderResult.builder();
    for (CatalogueTool tool : catalogue.tools()) {
      tools.add(
          ToolSpecification.builder()
              .name(tool.name())
              .description(tool.original().description())
              .parameters(parameters(tool.original().inputSchema()))
              .build(),
          (call, memoryId) -> ModelText.of(catalogue.call(tool.name(), call.arguments())));
    }
    return tools.build();
  }

  /** LangChain4j has its own type for the root of a schema, and takes the parts as they are. */
  private static JsonObjectSchema parameters(JsonObject schema) {
    return JsonObjectSchema.builder()
        .addProperties(parts(schema.object("properties")))
        .required(schema.strings("required"))
        .additionalProperties(
            schema.get("additionalProperties") instanceof Boolean allowed ? allowed : null)
        .definitions(parts(schema.object("definitions").withAll(schema.object("$defs"))))
        .build();
  }

  private static Map<String, JsonSchemaElement> parts(JsonObject schemas) {
    Map<String, JsonSchemaElement> parts = new LinkedHashMap<>();
    for (String name : schemas.keySet()) {
      // It writes definitions under $defs, wherever the server had them.
      String json =
          Json.write(schemas.object(name))
              .replace("\"$ref\":\"#/definitions/", "\"$ref\":\"#/$defs/");
      parts.put(name, JsonRawSchema.from(json));
    }
    return parts;
  }
}
