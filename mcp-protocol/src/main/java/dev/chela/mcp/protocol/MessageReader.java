package dev.chela.mcp.protocol;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Tells which kind of JSON-RPC message some bytes are, or what is wrong with them. */
final class MessageReader {
  /** Each entry costs a reply, though it may take only two bytes to send. */
  private static final int MAX_BATCH = 1000;

  private MessageReader() {}

  static Message read(byte[] bytes, int offset, int length, Limits limits) {
    if (length > limits.maxMessageBytes()) {
      return oversized(new ByteArrayInputStream(bytes, offset, length), limits);
    }
    Object json;
    try {
      json = JsonReader.read(bytes, offset, length, limits.maxDepth(), MAX_BATCH);
    } catch (JsonException e) {
      return malformed(
          JsonReader.envelope(new ByteArrayInputStream(bytes, offset, length), limits),
          e instanceof JsonReader.OverLimit
              ? RpcException.INVALID_REQUEST
              : RpcException.PARSE_ERROR,
          "Cannot read the message: " + e.getMessage());
    }
    if (json instanceof JsonArray batch && !batch.isEmpty()) {
      return new Message.Batch(batch.stream().map(MessageReader::classify).toList());
    }
    return classify(json);
  }

  static Message.Malformed oversized(InputStream message, Limits limits) {
    return invalid(
        JsonReader.envelope(message, limits),
        "The message is over the limit of %s bytes (maxMessageBytes)"
            .formatted(limits.maxMessageBytes()));
  }

  private static Message classify(@Nullable Object value) {
    if (!(value instanceof JsonObject json)) {
      return invalid(
          JsonObject.EMPTY, "Expected a JSON-RPC object but got " + Json.describe(value));
    }
    if (!"2.0".equals(json.get("jsonrpc"))) {
      return invalid(json, "A message needs \"jsonrpc\": \"2.0\"");
    }
    Object id = id(json);
    if (json.get("method") instanceof String method) {
      Object params = json.get("params");
      if (params != null && !(params instanceof JsonObject)) {
        return invalid(json, "\"params\" must be an object, but was " + Json.describe(params));
      }
      JsonObject members = params == null ? JsonObject.EMPTY : (JsonObject) params;
      if (id != null) {
        return new Message.Request(id, method, members);
      }
      return json.containsKey("id")
          ? invalid(
              json,
              "\"id\" must be a string or an integer, but was " + Json.describe(json.get("id")))
          : new Message.Notification(method, members);
    }
    if (json.get("error") instanceof JsonObject error) {
      return new Message.Failure(id, new RpcException(error));
    }
    if (id != null && json.get("result") instanceof JsonObject result) {
      return new Message.Result(id, result);
    }
    return invalid(
        json, "A message needs a \"method\", or an id with a \"result\" or \"error\" object");
  }

  private static @Nullable Object id(JsonObject json) {
    Object id = json.get("id");
    if (id instanceof String || id instanceof Integer) {
      return id;
    }
    boolean fraction =
        id instanceof BigDecimal number
            && number.scale() > 0
            && number.stripTrailingZeros().scale() > 0;
    return id instanceof Number && !fraction ? id : null;
  }

  private static Message.Malformed invalid(JsonObject json, String cause) {
    return malformed(json, RpcException.INVALID_REQUEST, cause);
  }

  private static Message.Malformed malformed(JsonObject json, int code, String cause) {
    boolean isResponse =
        !json.containsKey("method") && (json.containsKey("result") || json.containsKey("error"));
    return new Message.Malformed(id(json), isResponse, new RpcException(code, cause));
  }
}
