package dev.chela.mcp.client;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Elicitation;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.SamplingRequest;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers a server's questions with the user's handlers, however the revision carries them. */
final class Answers {
  private static final int URL_ELICITATION_REQUIRED = -32042;
  private static final int MAX_OPEN = 1000;

  private final Settings settings;

  /** The server's requests that are being answered, and how to withdraw each. */
  private final Map<Object, Cancellation> open = new ConcurrentHashMap<>();

  Answers(Settings settings) {
    this.settings = settings;
  }

  /** Answers the questions in a result. A handler's exception goes to whoever made the call. */
  JsonObject toAll(JsonObject requests, @Nullable Cancellation cancellation) {
    JsonObject.Builder responses = JsonObject.builder();
    for (String key : requests.keySet()) {
      JsonObject request = requests.object(key);
      responses.put(
          key, interruptibly(request.string("method", ""), request.object("params"), cancellation));
    }
    return responses.build();
  }

  /**
   * Returns whether an error of 2025-11-25 asked for visits to pages, and the user made them all. A
   * page that is asked for again ends the matter, since the visit did not help.
   */
  boolean visitsRequiredPages(
      RpcException error, Set<Object> visited, @Nullable Cancellation cancellation) {
    if (error.code() != URL_ELICITATION_REQUIRED || settings.urls == null) {
      return false;
    }
    List<JsonObject> pages = error.json().object("data").objects("elicitations", page -> page);
    // A server may mint a new id and address each time, but its message stays.
    List<String> messages = pages.stream().map(page -> page.string("message", "")).toList();
    return visited.addAll(messages)
        && pages.stream()
            .allMatch(
                page ->
                    new ElicitationResult(interruptibly("elicitation/create", page, cancellation))
                        .isAccepted());
  }

  /**
   * Registers a server's request. Call it before the next message, which may cancel it, is read.
   */
  Cancellation open(Object id) {
    return open.computeIfAbsent(id, unused -> new Cancellation());
  }

  /** Returns the reply to a request of the server's, or null if that was withdrawn. */
  @Nullable Message reply(Message.Request request, Revision revision, Cancellation withdrawn) {
    Message reply;
    try {
      if (open.size() > MAX_OPEN) {
        throw new RpcException(
            RpcException.OVERLOADED, "The client has " + MAX_OPEN + " questions open already");
      }
      JsonObject result = interruptibly(request.method(), request.params(), withdrawn);
      reply = new Message.Result(request.id(), Dialect.result(request.method(), result, revision));
    } catch (RpcException e) {
      reply = new Message.Failure(request.id(), e);
    } catch (Throwable e) {
      if (!withdrawn.isCancelled()) {
        Log.error("The handler of " + request.method() + " failed", e);
      }
      String cause = "The client failed with " + e.getClass().getName();
      reply =
          new Message.Failure(request.id(), new RpcException(RpcException.INTERNAL_ERROR, cause));
    } finally {
      open.remove(request.id());
    }
    return withdrawn.isCancelled() ? null : reply;
  }

  /** Returns the reply to a request that the executor would not take. */
  Message refuse(Message.Request request) {
    open.remove(request.id());
    return new Message.Failure(
        request.id(),
        new RpcException(RpcException.OVERLOADED, "The client is too busy to answer"));
  }

  void withdraw(Object id) {
    Cancellation question = open.get(id);
    if (question != null) {
      question.cancel();
    }
  }

  void withdrawAll() {
    open.values().forEach(Cancellation::cancel);
  }

  private JsonObject interruptibly(
      String method, JsonObject params, @Nullable Cancellation cancellation) {
    if (cancellation == null) {
      return answer(method, params);
    }
    AtomicReference<@Nullable Thread> asking = new AtomicReference<>(Thread.currentThread());
    Runnable interrupt =
        () -> {
          synchronized (asking) {
            Optional.ofNullable(asking.get()).ifPresent(Thread::interrupt);
          }
        };
    try (Registration ignored = cancellation.onCancel(interrupt)) {
      if (cancellation.isCancelled()) {
        throw new CancellationException(method + " was cancelled");
      }
      return answer(method, params);
    } finally {
      synchronized (asking) {
        asking.set(null);
      }
      if (cancellation.isCancelled()) {
        // Clear our own interrupt, so that it does not hit the thread's next work.
        Thread.interrupted();
      }
    }
  }

  private JsonObject answer(String method, JsonObject params) {
    if (method.equals("ping")) {
      return JsonObject.EMPTY;
    } else if (settings.forwarder != null) {
      return settings.forwarder.ask(method, params);
    } else if (method.equals("roots/list") && settings.roots != null) {
      return JsonObject.of("roots", settings.roots.get());
    } else if (method.equals("sampling/createMessage") && settings.sampling != null) {
      if ((params.containsKey("tools") || params.containsKey("toolChoice"))
          && !settings.declared.object("sampling").containsKey("tools")) {
        throw RpcException.invalidParams(
            "The client has not declared the capability sampling.tools");
      }
      return settings.sampling.apply(new SamplingRequest(params)).json();
    } else if (method.equals("elicitation/create")
        && (settings.forms != null || settings.urls != null)) {
      return elicit(new Elicitation(params));
    }
    throw new RpcException(
        RpcException.METHOD_NOT_FOUND,
        "The client has no handler for %s; its builder sets them, as with onElicitation"
            .formatted(method));
  }

  private JsonObject elicit(Elicitation question) {
    String mode = question.json().string("mode", "form");
    boolean isForm = mode.equals("form");
    Function<Elicitation, ElicitationResult> handler =
        isForm ? settings.forms : mode.equals("url") ? settings.urls : null;
    if (handler == null) {
      throw RpcException.invalidParams(
          "The client does not take elicitation in the mode " + Json.describe(mode));
    }
    ElicitationResult result = handler.apply(question);
    if (!isForm || !result.isAccepted()) {
      return result.json().without("content");
    }
    JsonObject fields = question.schema().object("properties");
    JsonObject.Builder content = JsonObject.builder();
    fields.keySet().forEach(name -> content.putOptional(name, fields.object(name).get("default")));
    result.content().forEach(content::putOptional);
    return result.json().with("content", content.build());
  }
}
