package dev.chela.mcp.server.internal.offerings;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.encoding.SentOften;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.protocol.internal.web.MirroredHeaders;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.SchemaValidator;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.ToolException;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Failures;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.calls.Settings;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A tool: runs its handler, and makes a result of whatever comes out. */
public final class ToolEntry extends Entry {
  private static final int MAX_NAME_LENGTH = 128;

  private final @Nullable JsonObject outputSchema;
  private final MirroredHeaders mirrored;
  private @Nullable SchemaValidator inputCheck;
  private @Nullable SchemaValidator outputCheck;

  /** The declared type of a structured result, if the handler is a method. */
  private final @Nullable JsonType<Object> resultType;

  final boolean mayStartTask;

  /** Makes a tool whose arguments and results are checked against hand-written schemas. */
  ToolEntry(ToolDefinition tool, Handler handler, Settings settings) {
    this(tool, handler, null, true, settings);
    inputCheck = validator(tool.inputSchema(), "input");
    outputCheck = outputSchema == null ? null : validator(outputSchema, "output");
  }

  /** Makes a tool of a method, whose types do the checking as they bind and encode. */
  public ToolEntry(
      ToolDefinition tool,
      Handler handler,
      @Nullable JsonType<Object> resultType,
      boolean mayStartTask,
      Settings settings) {
    super(tool.name(), checked(tool), handler, settings);
    this.resultType = resultType;
    this.mayStartTask = mayStartTask;
    outputSchema = tool.outputSchema();
    try {
      mirrored = MirroredHeaders.of(tool.inputSchema());
    } catch (IllegalArgumentException e) {
      throw new DeclarationException(label() + ": " + e.getMessage());
    }
  }

  private SchemaValidator validator(JsonObject schema, String side) {
    try {
      return SchemaValidator.of(schema).verify();
    } catch (DeclarationException e) {
      throw new DeclarationException(label() + ", " + side + " schema: " + e.getMessage());
    }
  }

  /** Returns the message for a mistake in the tool itself, and logs it for the tool's author. */
  private String logged(String outcome, RuntimeException cause) {
    String message = label() + outcome + cause.getMessage();
    Log.warn(message);
    return message;
  }

  @Override
  public String label() {
    return "Tool \"" + key + "\"";
  }

  @Override
  JsonObject arguments(Call call) {
    JsonObject arguments = Params.optionalObject(call.params(), "arguments");
    Map<String, String> headers =
        mirrored.isEmpty() || call.hasSession() ? null : call.exchange().headers();
    if (headers != null) {
      mirrored.check(headers, call.sentParams().object("arguments"));
    }
    try {
      return inputCheck == null ? arguments : inputCheck.arguments(arguments);
    } catch (BindingException e) {
      throw new ToolException(String.valueOf(e.getMessage()));
    } catch (DeclarationException e) {
      throw new ToolException(logged(" did not run, as its input schema cannot be used. ", e));
    }
  }

  @Override
  public JsonObject result(@Nullable Object value, Call call) {
    try {
      ToolResult result =
          resultType == null ? untyped(value) : ToolResult.structured(resultType.encode(value));
      if (outputCheck != null && !result.isError()) {
        try {
          outputCheck.check(result.structuredContent(), "Value");
        } catch (DeclarationException e) {
          return ToolResult.error(logged(" ran, but its output schema cannot be used. ", e)).json();
        }
      }
      return result.json();
    } catch (BindingException e) {
      return ToolResult.error(logged(" ran, but its result does not fit its type. ", e)).json();
    }
  }

  @Override
  public JsonObject failure(Throwable failure, Call call) {
    if (Failures.isAnswer(failure)) {
      throw (RpcException) failure;
    }
    return ToolResult.error(Failures.explain(failure, label())).json();
  }

  @Override
  public JsonObject adapt(JsonObject result, Revision revision) {
    return outputSchema != null && Dialect.wraps(outputSchema, revision)
        ? Dialect.wrapResult(result)
        : result;
  }

  private ToolResult untyped(@Nullable Object value) {
    if (value instanceof ToolResult result) {
      return result;
    } else if (value instanceof Optional<?> optional) {
      return untyped(optional.orElse(null));
    } else if (outputSchema != null) {
      return ToolResult.structured(settings.types.encode(value));
    } else if (value instanceof String || value instanceof Number) {
      return ToolResult.text(value instanceof BigDecimal exact ? plain(exact) : value.toString());
    }
    List<Content> content = Contents.of(value);
    if (content != null) {
      return ToolResult.of(content);
    }
    Object json = settings.types.encode(value);
    return json instanceof Map || json instanceof List
        ? ToolResult.structured(json)
        : json == null ? ToolResult.of() : ToolResult.text(json.toString());
  }

  /** People write 1000, not 1E+3; but a huge exponent must not become a huge text. */
  private static String plain(BigDecimal number) {
    return Math.abs((long) number.scale()) < 100 ? number.toPlainString() : number.toString();
  }

  private static ToolDefinition checked(ToolDefinition tool) {
    String name = tool.name();
    if (!isValidName(name)) {
      throw new DeclarationException(
          "The tool name %s is one that hosts refuse.".formatted(Json.describe(name))
              + " Use 1 to %s ASCII letters, digits, '_', '-', '.' or '/'."
                  .formatted(MAX_NAME_LENGTH));
    } else if (!"object".equals(tool.inputSchema().get("type"))) {
      throw new DeclarationException(
          "Tool \"" + name + "\": the input schema needs \"type\": \"object\" at its root.");
    }
    JsonObject output = tool.outputSchema();
    JsonObject json =
        tool.json()
            .with("inputSchema", withoutBooleanProperties(tool.inputSchema()))
            .withOptional("outputSchema", output == null ? null : withoutBooleanProperties(output));
    return new ToolDefinition(JsonObject.copyOf(new SentOften(json)));
  }

  /** Older revisions require each property's schema to be an object. */
  private static JsonObject withoutBooleanProperties(JsonObject schema) {
    JsonObject fixed = schema;
    for (Map.Entry<String, @Nullable Object> property : schema.object("properties").entrySet()) {
      if (property.getValue() instanceof Boolean allowed) {
        JsonObject same = allowed ? JsonObject.EMPTY : JsonObject.of("not", JsonObject.EMPTY);
        fixed = fixed.with("properties", fixed.object("properties").with(property.getKey(), same));
      }
    }
    return fixed;
  }

  private static boolean isValidName(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c > 127 || !(Character.isLetterOrDigit(c) || "_-./".indexOf(c) >= 0)) {
        return false;
      }
    }
    return !name.isEmpty() && name.length() <= MAX_NAME_LENGTH;
  }
}
