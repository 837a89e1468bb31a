package dev.chela.mcp.protocol.internal.secrets;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Masks the secrets that a client gave a server, where the server's errors repeat them. */
public final class SentSecrets {
  /** Values such as "1" or "true" are switches, and masking them would garble the text. */
  private static final int MIN_LENGTH = 6;

  private final List<String> secrets;

  public SentSecrets(List<String> values) {
    secrets =
        values.stream()
            .filter(value -> value.length() >= MIN_LENGTH)
            .sorted(Comparator.comparing(String::length).reversed())
            .toList();
  }

  /** Masks the error of a request or a task. Only an error makes this ask for the secrets. */
  public static Message maskError(Message message, Supplier<SentSecrets> sent) {
    if (message instanceof Message.Failure failure) {
      return new Message.Failure(
          failure.id(), new RpcException(sent.get().mask(failure.error().json())));
    } else if (message instanceof Message.Malformed bad) {
      return new Message.Malformed(
          bad.id(), bad.isResponse(), new RpcException(sent.get().mask(bad.error().json())));
    } else if (message instanceof Message.Batch batch) {
      return new Message.Batch(
          batch.messages().stream().map(each -> maskError(each, sent)).toList());
    } else if (message instanceof Message.Result task
        && "failed".equals(task.result().get("status"))
        && task.result().get("error") instanceof JsonObject error) {
      return new Message.Result(task.id(), task.result().with("error", sent.get().mask(error)));
    }
    return message;
  }

  public String mask(String text) {
    String masked = text;
    for (String secret : secrets) {
      masked = masked.replace(secret, Secrets.MASK);
    }
    return masked;
  }

  private JsonObject mask(JsonObject json) {
    JsonObject.Builder masked = JsonObject.builder();
    json.forEach((name, value) -> masked.put(mask(name), maskValue(value)));
    return masked.build();
  }

  private @Nullable Object maskValue(@Nullable Object value) {
    if (value instanceof String text) {
      return mask(text);
    } else if (value instanceof JsonObject json) {
      return mask(json);
    }
    return value instanceof List<?> list ? list.stream().map(this::maskValue).toList() : value;
  }
}
