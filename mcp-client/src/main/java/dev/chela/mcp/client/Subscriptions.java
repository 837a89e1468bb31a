package dev.chela.mcp.client;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.client.internal.Callbacks;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.LogMessage;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's listeners, and keeping the server told of what they listen for. */
final class Subscriptions {
  private final Settings settings;

  /** By {@link Topic}, or by a resource's URI. */
  private final Map<Object, List<Runnable>> listeners = new ConcurrentHashMap<>();

  private final Callbacks callbacks = new Callbacks();
  private final ChangeStream stream = new ChangeStream(this::resume);

  /** The resources that a session has subscribed to, and the link that it is on. */
  private final Set<String> subscribed = new HashSet<>();

  private @Nullable Link sessionLink;
  private volatile @Nullable Link lastLink;

  Subscriptions(Settings settings) {
    this.settings = settings;
  }

  /** Tells a listener of a URI. Equal ones that wait to be run are run once. */
  private record Update(Consumer<String> listener, String uri) implements Runnable {
    @Override
    public void run() {
      listener.accept(uri);
    }
  }

  /** Adds a listener to a {@link Topic} or a URI. No change made after this returns is missed. */
  Registration add(Object subject, Runnable listener, Link link) {
    // Wrapped, so that a listener which is added twice is two registrations.
    return register(subject, () -> listener.run(), link);
  }

  Registration addForParts(String uri, Consumer<String> listener, Link link) {
    return register(uri, new Update(part -> listener.accept(part), uri), link);
  }

  private Registration register(Object subject, Runnable registered, Link link) {
    if (subject instanceof String
        && !link.server().capabilities().object("resources").isTrue("subscribe")) {
      throw new McpException(settings.transport + " does not offer subscriptions to resources");
    }
    listeners.merge(
        subject,
        List.of(registered),
        (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
    try {
      if (!tellServer(link, subject) && subject instanceof String uri) {
        throw RpcException.invalidParams(
            "The server did not grant a subscription to " + Json.describe(uri));
      }
    } catch (RuntimeException e) {
      remove(subject, registered);
      throw e;
    }
    return () -> {
      remove(subject, registered);
      Link current = lastLink;
      Threads.execute(() -> tellQuietly(requireNonNullElse(current, link)));
    };
  }

  /**
   * Subscribes again after a break, and runs every listener, since changes may have been missed.
   */
  void resume(Link link) {
    lastLink = link;
    if (tellQuietly(link)) {
      link.lists.clear();
      listeners.values().forEach(list -> list.forEach(callbacks::runOnce));
    }
  }

  void notified(Message.Notification notification) {
    JsonObject params = notification.params();
    Consumer<LogMessage> log = settings.log;
    switch (notification.method()) {
      case "notifications/subscriptions/acknowledged" -> stream.acknowledged(params);
      case "notifications/resources/updated" ->
          stream.changed(notification, () -> updated(params.string("uri", "")));
      case "notifications/message" -> {
        if (log != null) {
          callbacks.runOnce(() -> log.accept(new LogMessage(params)));
        }
      }
      default ->
          Stream.of(Topic.values())
              .filter(topic -> topic.notification().equals(notification.method()))
              .forEach(topic -> stream.changed(notification, () -> run(topic)));
    }
  }

  /** An update may name a part of the resource that was subscribed to. */
  private void updated(String uri) {
    for (Object subject : listeners.keySet()) {
      if (subject instanceof String whole
          && uri.startsWith(whole)
          && (uri.length() == whole.length()
              || whole.endsWith("/")
              || "/?#".indexOf(uri.charAt(whole.length())) >= 0)) {
        for (Runnable each : listeners.getOrDefault(subject, List.of())) {
          callbacks.runOnce(
              each instanceof Update update ? new Update(update.listener, uri) : each);
        }
      }
    }
  }

  boolean hasListeners() {
    return !listeners.isEmpty();
  }

  private void run(Object subject) {
    listeners.getOrDefault(subject, List.of()).forEach(callbacks::runOnce);
  }

  private void remove(Object subject, Runnable registered) {
    listeners.computeIfPresent(
        subject,
        (unused, list) -> {
          List<Runnable> rest = list.stream().filter(listener -> listener != registered).toList();
          return rest.isEmpty() ? null : rest;
        });
  }

  private boolean tellQuietly(Link link) {
    try {
      tellServer(link, null);
      return true;
    } catch (McpException e) {
      if (link.isAlive()) {
        Log.warn("Cannot follow the changes of " + settings.transport + ": " + e.getMessage());
      }
      if (!(e instanceof RpcException refusal) || refusal.code() == RpcException.OVERLOADED) {
        stream.retry(link);
      }
      return false;
    }
  }

  /** Brings the server up to date, and returns whether it has granted the {@code added} URI. */
  private synchronized boolean tellServer(Link link, @Nullable Object added) {
    ServerDescription server = link.server();
    List<String> uris =
        listeners.keySet().stream()
            .filter(String.class::isInstance)
            .map(String.class::cast)
            .sorted()
            .toList();
    if (!server.revision().isStateless()) {
      tellSession(link, uris, added);
      return true;
    }
    JsonObject.Builder filter =
        JsonObject.builder().putOptional("resourceSubscriptions", uris.isEmpty() ? null : uris);
    for (Topic topic : Topic.values()) {
      if (listeners.containsKey(topic)
          && server.capabilities().object(topic.capability()).isTrue("listChanged")) {
        filter.put(topic.filter(), true);
      }
    }
    return stream.listen(link, filter.build()).list("resourceSubscriptions").contains(added);
  }

  /** A session gets changes to lists unasked. */
  private void tellSession(Link link, List<String> uris, @Nullable Object added) {
    CallOptions options = new CallOptions().timeout(settings.connectTimeout);
    if (link != sessionLink) {
      sessionLink = link;
      subscribed.clear();
      LogLevel level = settings.logLevel;
      if (level != null && link.server().offers("logging")) {
        tolerate(
            () -> link.exchange("logging/setLevel", JsonObject.of("level", level.id()), options));
      }
    }
    for (String uri : List.copyOf(subscribed)) {
      if (!listeners.containsKey(uri)) {
        subscribed.remove(uri);
        tolerate(() -> link.exchange("resources/unsubscribe", JsonObject.of("uri", uri), options));
      }
    }
    for (String uri : uris) {
      if (!subscribed.contains(uri)) {
        Runnable subscribe =
            () -> {
              link.exchange("resources/subscribe", JsonObject.of("uri", uri), options);
              subscribed.add(uri);
            };
        if (uri.equals(added)) {
          subscribe.run();
        } else {
          tolerate(subscribe);
        }
      }
    }
  }

  /** One resource that has gone must not cost the other subscriptions. */
  private void tolerate(Runnable request) {
    try {
      request.run();
    } catch (RpcException e) {
      Log.warn(settings.transport + " refused a subscription: " + e.getMessage());
    }
  }
}
