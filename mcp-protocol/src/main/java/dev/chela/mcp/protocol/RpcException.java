package dev.chela.mcp.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A JSON-RPC error. A client throws it when the server answers with one, and a handler throws it to
 * answer with one.
 */
public class RpcException extends McpException implements JsonView {
  /** The message is not JSON. */
  public static final int PARSE_ERROR = -32700;

  /** The message is not a request that may be sent here. */
  public static final int INVALID_REQUEST = -32600;

  /** The peer does not offer the method. */
  public static final int METHOD_NOT_FOUND = -32601;

  /** The parameters are wrong, or name something that does not exist. */
  public static final int INVALID_PARAMS = -32602;

  /** The peer failed. */
  public static final int INTERNAL_ERROR = -32603;

  /** An HTTP header is missing, or disagrees with the body. */
  public static final int HEADER_MISMATCH = -32020;

  /** The request needs a capability that the client did not declare. */
  public static final int MISSING_CAPABILITY = -32021;

  /** The server does not speak the revision that was asked for. */
  public static final int UNSUPPORTED_REVISION = -32022;

  /** The server has too many calls in flight, and did not run this one. The code is Chela's own. */
  public static final int OVERLOADED = -31000;

  private final JsonObject json;

  /** Makes an error with no data. */
  public RpcException(int code, String message) {
    this(JsonObject.of("code", code, "message", message));
  }

  /** Makes an error whose data is a {@linkplain Json JSON value}. */
  public RpcException(int code, String message, Object data) {
    this(JsonObject.of("code", code, "message", message, "data", data));
  }

  /** Makes an error from its wire form. */
  public RpcException(JsonObject json) {
    super(json.string("message", "The peer gave an error with no message"));
    this.json = json;
  }

  /** Makes an {@link #INVALID_PARAMS} error. */
  public static RpcException invalidParams(String message) {
    return new RpcException(INVALID_PARAMS, message);
  }

  /** Makes a {@link #METHOD_NOT_FOUND} error. */
  public static RpcException methodNotFound(String method) {
    return new RpcException(METHOD_NOT_FOUND, "Method not found: " + method);
  }

  /** Returns the error's code. */
  public int code() {
    return json.get("code") instanceof Integer code ? code : INTERNAL_ERROR;
  }

  /** Returns the error's data as a {@linkplain Json JSON value}, or null. */
  public @Nullable Object data() {
    return json.get("data");
  }

  @Override
  public JsonObject json() {
    return json;
  }
}
