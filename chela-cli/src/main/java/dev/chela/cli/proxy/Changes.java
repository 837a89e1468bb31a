package dev.chela.cli.proxy;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.server.RelayedRequest;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Follows the target's lists and resources for a session, or for stateless clients' streams. */
final class Changes {
  private static final String UPDATED = "notifications/resources/updated";

  private volatile McpClient target;
  private final Predicate<String> permitted;
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean followsLists = new AtomicBoolean();

  /** By the URI that a session subscribed to, or by a stream's request. */
  private final Map<Object, Registration> subscriptions = new ConcurrentHashMap<>();

  private record Watch(
      Function<McpClient, Registration> start,
      Runnable tell,
      AtomicReference<Registration> current) {}

  Changes(McpClient target, Predicate<String> permitted) {
    this.permitted = permitted;
    this.target = target;
  }

  boolean hasSubscribers() {
    return !subscriptions.isEmpty();
  }

  /** A session gets list changes without subscribing. Only the first call has an effect. */
  void followLists(BiConsumer<String, JsonObject> session) {
    if (!followsLists.getAndSet(true)) {
      for (Topic topic : Topic.values()) {
        try {
          var unused = follow(topic, session);
        } catch (McpException e) {
          Log.warn("Cannot follow the target's " + topic.capability() + ": " + e.getMessage());
        }
      }
    }
  }

  /** Answers {@code resources/subscribe} and {@code resources/unsubscribe}. */
  synchronized JsonObject subscribe(RelayedRequest request, boolean wanted) {
    String uri = request.context().params().string("uri");
    if (uri == null) {
      throw RpcException.invalidParams(request.method() + " needs a \"uri\" that is a string");
    } else if (!wanted && subscriptions.containsKey(uri)) {
      end(uri);
    } else if (!offersSubscriptions()) {
      throw RpcException.methodNotFound(request.method());
    } else if (wanted && !subscriptions.containsKey(uri)) {
      subscriptions.put(uri, follow(uri, request::tell));
    }
    return JsonObject.EMPTY;
  }

  /** Answers {@code subscriptions/listen}, with the result that is sent when the stream ends. */
  JsonObject listen(RelayedRequest request) {
    if (!(request.context().params().get("notifications") instanceof JsonObject asked)) {
      throw RpcException.invalidParams(request.method() + " needs \"notifications\", an object");
    }
    // Subscribe first, so that no change is missed, but hold changes until the acknowledgement.
    CompletableFuture<JsonObject> acknowledged = new CompletableFuture<>();
    BiConsumer<String, JsonObject> stream =
        (method, params) -> {
          var unused = acknowledged.thenAccept(tag -> request.tell(method, tag.withAll(params)));
        };
    List<Registration> held = new ArrayList<>();
    JsonObject granted;
    try {
      granted = grant(asked, stream, held);
    } catch (RuntimeException e) {
      held.forEach(Registration::close);
      throw e;
    }
    subscriptions.put(request, () -> held.forEach(Registration::close));
    var unused = request.context().cancellation().onCancel(() -> end(request));
    JsonObject tag = request.holdOpen();
    request.tell("notifications/subscriptions/acknowledged", tag.with("notifications", granted));
    acknowledged.complete(tag);
    return tag;
  }

  private JsonObject grant(
      JsonObject asked, BiConsumer<String, JsonObject> stream, List<Registration> held) {
    JsonObject.Builder granted = JsonObject.builder();
    for (Topic topic : Topic.values()) {
      if (asked.isTrue(topic.filter())
          && target.server().capabilities().object(topic.capability()).isTrue("listChanged")) {
        held.add(follow(topic, stream));
        granted.put(topic.filter(), true);
      }
    }
    List<String> uris = new ArrayList<>();
    if (offersSubscriptions()) {
      for (String uri : new LinkedHashSet<>(asked.strings("resourceSubscriptions"))) {
        try {
          held.add(follow(uri, stream));
          uris.add(uri);
        } catch (RpcException refused) {
          // Its absence from the acknowledgement tells the client.
        }
      }
    }
    return granted.putOptional("resourceSubscriptions", uris.isEmpty() ? null : uris).build();
  }

  private boolean offersSubscriptions() {
    return target.server().capabilities().object("resources").isTrue("subscribe")
        && permitted.test("resources/subscribe");
  }

  private Registration follow(Topic topic, BiConsumer<String, JsonObject> client) {
    Runnable tell =
        () -> {
          if (topic == Topic.TOOLS || permitted.test(topic.capability() + "/list")) {
            client.accept(topic.notification(), JsonObject.EMPTY);
          }
        };
    return watch(
        server ->
            switch (topic) {
              case TOOLS -> server.onToolsChanged(tell);
              case PROMPTS -> server.onPromptsChanged(tell);
              case RESOURCES -> server.onResourcesChanged(tell);
            },
        tell);
  }

  private Registration follow(String uri, BiConsumer<String, JsonObject> client) {
    Consumer<String> tell =
        part -> {
          if (permitted.test("resources/subscribe")) {
            client.accept(UPDATED, JsonObject.of("uri", part));
          }
        };
    return watch(server -> server.subscribeToParts(uri, tell), () -> tell.accept(uri));
  }

  private Registration watch(Function<McpClient, Registration> start, Runnable tell) {
    Watch watch = new Watch(start, tell, new AtomicReference<>(start.apply(target)));
    watches.add(watch);
    return () -> {
      watches.remove(watch);
      requireNonNull(watch.current.get()).close();
    };
  }

  /** Moves every subscription to a new target, and reports each as changed. */
  void moveTo(McpClient next) {
    target = next;
    for (Watch watch : watches) {
      Log.guard(
          "Cannot follow the new target",
          () -> requireNonNull(watch.current.getAndSet(watch.start.apply(next))).close());
      watch.tell.run();
    }
  }

  private void end(Object key) {
    Registration subscription = subscriptions.remove(key);
    if (subscription != null) {
      subscription.close();
    }
  }
}
