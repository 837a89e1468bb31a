package dev.chela.mcp.server.internal.calls;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.RpcException;
import java.util.stream.Stream;

/** Reads a request's parameters, refusing those that are missing or of the wrong type. */
public final class Params {
  /** A parameter of {@code initialize}, which a session keeps under the same name. */
  public static final String CLIENT_INFO = "clientInfo";

  private Params() {}

  public static String string(JsonObject params, String name) {
    if (params.get(name) instanceof String value) {
      return value;
    }
    throw wrong(params, name, "a string");
  }

  public static JsonObject object(JsonObject params, String name) {
    if (params.get(name) instanceof JsonObject value) {
      return value;
    }
    throw wrong(params, name, "an object");
  }

  public static JsonObject optionalObject(JsonObject params, String name) {
    return params.get(name) == null ? JsonObject.EMPTY : object(params, name);
  }

  public static LogLevel logLevel(JsonObject params, String name) {
    LogLevel level = LogLevel.find(params.get(name));
    if (level == null) {
      throw wrong(
          params, name, "one of " + Stream.of(LogLevel.values()).map(LogLevel::id).toList());
    }
    return level;
  }

  private static RpcException wrong(JsonObject params, String name, String expected) {
    String found = params.containsKey(name) ? Json.describe(params.get(name)) : "missing";
    return RpcException.invalidParams(
        "\"" + name + "\" must be " + expected + ", but was " + found);
  }
}
