package dev.chela.mcp.protocol.internal.revisions;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.PromptMessage;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites what is about to be sent, from the newest revision into the one in use. Nothing else
 * knows how the revisions' messages differ. An object that needs no change is returned as it is.
 */
public final class Dialect {
  /** How the message starts of the one error whose code differs between the eras. */
  public static final String RESOURCE_NOT_FOUND = "Resource not found: ";

  private Dialect() {}

  /** Adapts the result of {@code method}. */
  public static JsonObject result(String method, JsonObject result, Revision revision) {
    if (revision.isStateless()) {
      return stateless(method, result);
    }
    JsonObject old = result.without("resultType");
    return switch (method) {
      case "tools/call" -> toolResult(old, revision);
      case "tools/list" -> each(uncached(old), "tools", Part.TOOL, revision);
      case "prompts/list" -> each(uncached(old), "prompts", Part.LISTED, revision);
      case "resources/list" -> each(uncached(old), "resources", Part.LISTED, revision);
      case "resources/templates/list" ->
          each(uncached(old), "resourceTemplates", Part.LISTED, revision);
      case "resources/read" -> uncached(old);
      case "prompts/get" -> each(old, "messages", Part.MESSAGE, revision);
      case "sampling/createMessage" -> message(old, revision);
      case "initialize" -> initializeResult(old, revision);
      default -> old;
    };
  }

  public static RpcException error(RpcException error, Revision revision) {
    int code = error.code();
    if (error instanceof RelayedError) {
      return error;
    } else if (revision.isStateless()) {
      // These two are retired. The second asked for visits to pages, which its data still names.
      code =
          code == -32002
              ? RpcException.INVALID_PARAMS
              : code == -32042 ? RpcException.INTERNAL_ERROR : code;
    } else if (code == RpcException.INVALID_PARAMS
        && error.json().string("message", "").startsWith(RESOURCE_NOT_FOUND)) {
      code = -32002;
    }
    return code == error.code() ? error : new RpcException(error.json().with("code", code));
  }

  /** Adapts a request's parameters. */
  public static JsonObject request(String method, JsonObject params, Revision revision) {
    return switch (method) {
      case "completion/complete" ->
          revision.isBefore(Revision.V2025_06_18) ? params.without("context") : params;
      case "sampling/createMessage" -> each(params, "messages", Part.MESSAGE, revision);
      case "elicitation/create" -> elicitation(params, revision);
      default -> params;
    };
  }

  /** Returns what a question needs that a revision lacks, or null if it can be asked. */
  public static @Nullable String cannotAsk(String method, JsonObject params, Revision revision) {
    if (method.equals("elicitation/create") && revision.isBefore(Revision.V2025_06_18)) {
      return "elicitation";
    } else if (!revision.isBefore(Revision.V2025_11_25)) {
      return null;
    } else if ("url".equals(params.get("mode"))) {
      return "URL elicitation";
    } else if (params.containsKey("tools")
        || params.objects("messages", turn -> turn.get("content")).stream()
            .anyMatch(List.class::isInstance)) {
      return "tools or several blocks a turn in sampling";
    }
    JsonObject fields = params.object("requestedSchema").object("properties");
    return fields.keySet().stream()
            .anyMatch(name -> "array".equals(fields.object(name).get("type")))
        ? "multiple-choice forms"
        : null;
  }

  public static JsonObject clientCapabilities(JsonObject capabilities, Revision revision) {
    if (revision.isStateless()) {
      return capabilities.containsKey("roots")
          ? capabilities.with("roots", JsonObject.EMPTY)
          : capabilities;
    }
    JsonObject old = capabilities.without("extensions");
    if (revision.isBefore(Revision.V2025_11_25)) {
      boolean forms =
          old.object("elicitation").containsKey("form") && !revision.isBefore(Revision.V2025_06_18);
      old = old.withOptional("elicitation", forms ? JsonObject.EMPTY : null);
    }
    return old;
  }

  /** Adapts a notification's parameters. */
  public static JsonObject notification(String method, JsonObject params, Revision revision) {
    return method.equals("notifications/progress") && revision.isBefore(Revision.V2025_03_26)
        ? params.without("message")
        : params;
  }

  /**
   * Returns whether a revision, needing an object, gets values of this schema under {@code result}.
   */
  public static boolean wraps(JsonObject outputSchema, Revision revision) {
    return !revision.isStateless()
        && !revision.isBefore(Revision.V2025_06_18)
        && !"object".equals(outputSchema.get("type"));
  }

  /** Returns whether a block of content says the same as a result's structured content. */
  public static boolean repeats(Content block, Object structured) {
    if (!(block instanceof Content.Text text)) {
      return false;
    }
    List<@Nullable Object> forms = new ArrayList<>(List.of(structured));
    // A server that must send an object puts its text, or a list, under a name that says nothing.
    if (structured instanceof JsonObject wrapper
        && wrapper.size() == 1
        && (wrapper.containsKey("result") || wrapper.containsKey("content"))) {
      forms.addAll(wrapper.values());
    }
    try {
      return forms.contains(text.text()) || forms.contains(Json.parse(text.text()));
    } catch (JsonException e) {
      // Prose, which cannot be the same.
      return false;
    }
  }

  /**
   * Moves a tool result's structured content, if it has any, under {@code result}. A null is a
   * value only if the call succeeded.
   */
  public static JsonObject wrapResult(JsonObject result) {
    return result.get("structuredContent") != null
            || (result.containsKey("structuredContent") && !result.isTrue("isError"))
        ? result.with("structuredContent", JsonObject.of("result", result.get("structuredContent")))
        : result;
  }

  private static JsonObject stateless(String method, JsonObject result) {
    if (result.get("resultType") instanceof String type && !type.equals("complete")) {
      return result;
    }
    JsonObject complete = result.with("resultType", "complete");
    boolean cacheable =
        method.endsWith("/list")
            || method.equals("resources/read")
            || method.equals("server/discover");
    return cacheable
        ? JsonObject.of("ttlMs", 0, "cacheScope", "private").withAll(complete)
        : complete;
  }

  private static JsonObject initializeResult(JsonObject result, Revision revision) {
    JsonObject capabilities = result.object("capabilities").without("extensions");
    if (revision.isBefore(Revision.V2025_03_26)) {
      capabilities = capabilities.without("completions");
    }
    JsonObject info = labels(result.object("serverInfo"), revision);
    if (revision.isBefore(Revision.V2025_11_25)) {
      info = info.without("description").without("websiteUrl");
    }
    return result.with("serverInfo", info).with("capabilities", capabilities);
  }

  private static JsonObject elicitation(JsonObject params, Revision revision) {
    if (revision == Revision.V2025_11_25 && "url".equals(params.get("mode"))) {
      return JsonObject.of("elicitationId", UUID.randomUUID().toString()).withAll(params);
    }
    return revision.isBefore(Revision.V2025_11_25) ? params.without("mode") : params;
  }

  private static JsonObject message(JsonObject message, Revision revision) {
    if (revision.isBefore(Revision.V2025_11_25) && message.get("content") instanceof List) {
      PromptMessage turn = new PromptMessage(message);
      List<Content> blocks = turn.content();
      if (blocks.size() != 1 && !blocks.stream().allMatch(Content.Text.class::isInstance)) {
        throw new RpcException(
            RpcException.INTERNAL_ERROR,
            "MCP " + revision + " carries one block a turn, but this has several kinds");
      }
      Content only = blocks.size() == 1 ? blocks.get(0) : Content.text(turn.text());
      return message(message.with("content", only), revision);
    }
    return revision.isBefore(Revision.V2025_06_18)
            && message.get("content") instanceof JsonObject block
        ? message.with("content", content(block, revision))
        : message;
  }

  private static JsonObject uncached(JsonObject result) {
    return result.without("ttlMs").without("cacheScope");
  }

  private static JsonObject toolResult(JsonObject result, Revision revision) {
    Object structured = result.get("structuredContent");
    // Many servers write null for none. A null that a schema describes has been wrapped by now.
    JsonObject plain = structured == null ? result.without("structuredContent") : result;
    if (!revision.isBefore(Revision.V2025_06_18)) {
      return structured instanceof JsonObject ? plain : wrapResult(plain);
    }
    JsonObject old = each(plain, "content", Part.CONTENT, revision);
    if (structured == null) {
      return old;
    }
    List<Content> content = new ArrayList<>(new ToolResult(old).content());
    Content json = Content.text(Json.write(structured));
    if (!content.contains(json)
        && content.stream().noneMatch(block -> repeats(block, structured))) {
      content.add(json);
    }
    return old.without("structuredContent").with("content", content);
  }

  private static JsonObject tool(JsonObject tool, Revision revision) {
    JsonObject old = labels(tool, revision);
    if (revision.isBefore(Revision.V2025_03_26)) {
      old = old.without("annotations");
    } else if (revision.isBefore(Revision.V2025_06_18) && tool.containsKey("title")) {
      old = old.with("annotations", old.object("annotations").with("title", tool.get("title")));
    }
    if (revision.isBefore(Revision.V2025_06_18)) {
      return old.without("outputSchema");
    }
    return old.get("outputSchema") instanceof JsonObject schema && wraps(schema, revision)
        ? old.with("outputSchema", wrapSchema(schema))
        : old;
  }

  private static JsonObject wrapSchema(JsonObject schema) {
    // References in a schema with an $id are relative to it, wherever it sits.
    boolean anchored = schema.containsKey("$id");
    JsonObject inner = anchored ? schema : Schemas.rewrite(schema, Dialect::repoint);
    JsonObject.Builder outer = JsonObject.builder().putOptional("$schema", inner.get("$schema"));
    if (!anchored) {
      outer.putOptional("$defs", inner.get("$defs"));
      inner = inner.without("$defs").without("$schema");
    }
    return outer
        .put("type", "object")
        .put("properties", JsonObject.of("result", inner))
        .put("required", List.of("result"))
        .build();
  }

  /** Makes a local reference follow the schema to its place under {@code result}. */
  private static JsonObject repoint(JsonObject schema) {
    String ref = schema.string("$ref", "");
    return Schemas.isLocal(ref) && !ref.startsWith("#/$defs/")
        ? schema.with("$ref", "#/properties/result" + ref.substring(1))
        : schema;
  }

  private static JsonObject content(JsonObject block, Revision revision) {
    Content content = Content.from(block);
    if (content instanceof Content.Audio audio && revision.isBefore(Revision.V2025_03_26)) {
      String note =
          "[Audio (" + audio.mimeType() + ") left out: MCP " + revision + " cannot carry it]";
      return Content.text(note).json();
    } else if (content instanceof Content.ResourceLink link
        && revision.isBefore(Revision.V2025_06_18)) {
      ResourceDefinition resource = link.resource();
      String text =
          "Resource " + resource.name() + ": " + resource.uri() + "\n" + resource.description();
      return Content.text(text.strip()).json();
    }
    return block;
  }

  private static JsonObject labels(JsonObject item, Revision revision) {
    JsonObject old = revision.isBefore(Revision.V2025_11_25) ? item.without("icons") : item;
    return revision.isBefore(Revision.V2025_06_18) ? old.without("title") : old;
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged element keeps its cached encoding.
  private static JsonObject each(JsonObject holder, String name, Part part, Revision revision) {
    List<@Nullable Object> elements = holder.list(name);
    List<@Nullable Object> changed = null;
    for (int i = 0; i < elements.size(); i++) {
      if (elements.get(i) instanceof JsonObject element) {
        JsonObject old = part.adapt(element, revision);
        if (old != element) {
          changed = changed == null ? new ArrayList<>(elements) : changed;
          changed.set(i, old);
        }
      }
    }
    return changed == null ? holder : holder.with(name, changed);
  }

  /** What a list holds. Lambdas would do, but linking them would slow a server's start. */
  private enum Part {
    TOOL,
    LISTED,
    MESSAGE,
    CONTENT;

    JsonObject adapt(JsonObject element, Revision revision) {
      if (this == TOOL || this == LISTED) {
        return this == TOOL ? tool(element, revision) : labels(element, revision);
      }
      return this == MESSAGE ? message(element, revision) : content(element, revision);
    }
  }
}
