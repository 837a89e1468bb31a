package dev.chela.mcp.client;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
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

  private final Callbacks callbacks;
  private final ChangeStream stream = new ChangeStream(this::resume);

  /** The resources that a session has subscribed to, and the connection that it is on. */
  @GuardedBy("this")
  private final Set<String> subscribed = new HashSet<>();

  @GuardedBy("this")
  private @Nullable ServerConnection session;

  private volatile @Nullable ServerConnection latest;

  Subscriptions(Settings settings) {
    this.settings = settings;
    callbacks = new Callbacks(settings.executor);
  }

  /** Tells a listener of a URI. Equal ones that wait to be run are run once. */
  private record Update(Consumer<String> listener, String uri) implements Runnable {
    @Override
    public void run() {
      listener.accept(uri);
    }
  }

  /** Adds a listener to a {@link Topic} or a URI. No change made after this returns is missed. */
  Registration add(Object subject, Runnable listener, ServerConnection connection) {
    // Wrapped, so that a listener which is added twice is two registrations.
    return register(subject, () -> listener.run(), connection);
  }

  Registration addForParts(String uri, Consumer<String> listener, ServerConnection connection) {
    return register(uri, new Update(part -> listener.accept(part), uri), connection);
  }

  private Registration register(Object subject, Runnable registered, ServerConnection connection) {
    if (subject instanceof String
        && !connection.server().capabilities().object("resources").isTrue("subscribe")) {
      throw new McpException(settings.transport + " does not offer subscriptions to resources");
    }
    listeners.merge(
        subject,
        List.of(registered),
        (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
    try {
      if (!tellServer(connection, subject) && subject instanceof String uri) {
        throw RpcException.invalidParams(
            "The server did not grant a subscription to " + Json.describe(uri));
      }
    } catch (Throwable e) {
      remove(subject, registered);
      throw e;
    }
    return () -> {
      remove(subject, registered);
      ServerConnection current = latest;
      Threads.execute(() -> tellQuietly(requireNonNullElse(current, connection)));
    };
  }

  /**
   * Subscribes again after a break, and runs every listener, since changes may have been missed.
   */
  void resume(ServerConnection connection) {
    latest = connection;
    if (tellQuietly(connection)) {
      connection.lists.clear();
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

  private boolean tellQuietly(ServerConnection connection) {
    try {
      tellServer(connection, null);
      return true;
    } catch (McpException e) {
      if (connection.isAlive()) {
        Log.warn("Cannot follow the changes of " + settings.transport + ": " + e.getMessage());
      }
      if (!(e instanceof RpcException refusal) || refusal.code() == RpcException.OVERLOADED) {
        stream.retry(connection);
      }
      return false;
    }
  }

  /** Brings the server up to date, and returns whether it has granted the {@code added} URI. */
  private synchronized boolean tellServer(ServerConnection connection, @Nullable Object added) {
    ServerDescription server = connection.server();
    List<String> uris =
        listeners.keySet().stream()
            .filter(String.class::isInstance)
            .map(String.class::cast)
            .sorted()
            .toList();
    if (connection.rules.hasSession()) {
      tellSession(connection, uris, added);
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
    return stream.listen(connection, filter.build()).list("resourceSubscriptions").contains(added);
  }

  /** A session gets changes to lists unasked. */
  @GuardedBy("this")
  private void tellSession(ServerConnection connection, List<String> uris, @Nullable Object added) {
    if (connection != session) {
      session = connection;
      subscribed.clear();
      LogLevel level = settings.logLevel;
      if (level != null && connection.server().offers("logging")) {
        send(connection, "logging/setLevel", "level", level.id(), false);
      }
    }
    for (String uri : List.copyOf(subscribed)) {
      if (!listeners.containsKey(uri)) {
        subscribed.remove(uri);
        send(connection, "resources/unsubscribe", "uri", uri, false);
      }
    }
    for (String uri : uris) {
      if (!subscribed.contains(uri)
          && send(connection, "resources/subscribe", "uri", uri, uri.equals(added))) {
        subscribed.add(uri);
      }
    }
  }

  /** Returns whether the server agreed. One refusal must not stop the other subscriptions. */
  private boolean send(
      ServerConnection connection, String method, String name, String value, boolean required) {
    try {
      CallOptions options = new CallOptions().timeout(settings.connectTimeout);
      connection.exchange(connection.nextId(), method, JsonObject.of(name, value), options);
      return true;
    } catch (RpcException e) {
      if (required) {
        throw e;
      }
      Log.warn(settings.transport + " refused a subscription: " + e.getMessage());
      return false;
    }
  }
}
