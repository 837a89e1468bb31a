package dev.chela.mcp.protocol;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON-RPC message. An id is a {@link String} or a whole {@link Number}, and keeps its type. */
public sealed interface Message {
  /** Returns the message as a JSON value. */
  Object toJson();

  /** Returns the message as compact JSON in UTF-8, with no line break in it. */
  default byte[] encode() {
    ByteArrayOutputStream out = new ByteArrayOutputStream(128);
    Json.write(toJson(), out);
    return out.toByteArray();
  }

  /** Reads a message. Anything that is not one comes back as {@link Malformed}. */
  static Message decode(byte[] bytes, int offset, int length, Limits limits) {
    return MessageReader.read(bytes, offset, length, limits);
  }

  /**
   * Describes a message that is over the size limit. The stream is read in search of the message's
   * id, so that the one call concerned can fail.
   */
  static Malformed oversized(InputStream message, Limits limits) {
    return MessageReader.oversized(message, limits);
  }

  /**
   * A call that is answered under its id.
   *
   * @param id what the response will carry
   * @param method what is asked for
   * @param params empty if there are none
   */
  record Request(Object id, String method, JsonObject params) implements Message {
    @Override
    public JsonObject toJson() {
      return JsonObject.builder()
          .put("jsonrpc", "2.0")
          .put("id", id)
          .put("method", method)
          .putOptional("params", params.isEmpty() ? null : params)
          .build();
    }
  }

  /**
   * A call that is never answered.
   *
   * @param method what is announced
   * @param params empty if there are none
   */
  record Notification(String method, JsonObject params) implements Message {
    @Override
    public JsonObject toJson() {
      return JsonObject.of("jsonrpc", "2.0", "method", method)
          .withOptional("params", params.isEmpty() ? null : params);
    }
  }

  /**
   * The successful answer to a request.
   *
   * @param id the request's id
   * @param result what the method gave
   */
  record Result(Object id, JsonObject result) implements Message {
    @Override
    public JsonObject toJson() {
      return JsonObject.of("jsonrpc", "2.0", "id", id, "result", result);
    }
  }

  /**
   * The answer to a request that failed.
   *
   * @param id the request's id, or null if that could not be read
   * @param error what went wrong
   */
  record Failure(@Nullable Object id, RpcException error) implements Message {
    @Override
    public JsonObject toJson() {
      return JsonObject.of("jsonrpc", "2.0").withOptional("id", id).with("error", error.json());
    }
  }

  /**
   * Messages sent together, which only revision 2025-03-26 allows.
   *
   * @param messages at least one
   */
  record Batch(List<Message> messages) implements Message {
    /** Copies the list. */
    public Batch {
      messages = List.copyOf(messages);
    }

    @Override
    public List<Object> toJson() {
      return messages.stream().map(Message::toJson).toList();
    }
  }

  /**
   * Input that is not a message, or is beyond a limit. Its JSON is the error that answers it.
   *
   * @param id its id, if that could be read
   * @param isResponse whether it was meant as an answer, and so must not be answered
   * @param error what is wrong with it
   */
  record Malformed(@Nullable Object id, boolean isResponse, RpcException error) implements Message {
    @Override
    public JsonObject toJson() {
      return new Failure(id, error).toJson();
    }
  }
}
