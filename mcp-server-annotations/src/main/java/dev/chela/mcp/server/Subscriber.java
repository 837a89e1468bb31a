package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.transport.Sender;
import dev.chela.mcp.protocol.transport.Session;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A session, or a stateless client's stream, that is told of changes. */
abstract class Subscriber {
  /** Starts the name of a change to a resource, and that of a subscription in a session's state. */
  static final String RESOURCE = "subscribed ";

  /** The changes to resources that were refused to it when they last changed. */
  final Set<String> refused = ConcurrentHashMap.newKeySet(0);

  /** Returns who it is. */
  abstract Sender sender();

  /** Returns the {@code _meta} that a stateless request of its would have. */
  abstract JsonObject meta();

  /** Returns the changes that it has asked for, each with the URIs by which it did. */
  abstract Map<String, List<String>> wishes();

  abstract void send(String method, JsonObject params);

  /** Returns the name of a change to a resource, which is one for all its spellings. */
  static String change(String uri) {
    return RESOURCE + Uris.normal(uri);
  }

  static Subscriber of(Session session) {
    return new Subscriber() {
      private JsonObject state = JsonObject.EMPTY;
      private Map<String, List<String>> wishes = Map.of();

      @Override
      Sender sender() {
        return session;
      }

      @Override
      JsonObject meta() {
        return JsonObject.of(Meta.CLIENT_INFO, session.state().object(Negotiation.CLIENT_INFO));
      }

      @Override
      @SuppressWarnings("ReferenceEquality") // A state is replaced when it changes.
      synchronized Map<String, List<String>> wishes() {
        JsonObject current = session.state();
        if (current != state) {
          state = current;
          wishes =
              byChange(
                  current.keySet().stream().filter(name -> name.startsWith(RESOURCE)).toList());
        }
        return wishes;
      }

      @Override
      void send(String method, JsonObject params) {
        session.send(new Message.Notification(method, params));
      }
    };
  }

  static Subscriber of(Call listen, Collection<String> wanted) {
    Map<String, List<String>> wishes = byChange(wanted);
    return new Subscriber() {
      @Override
      Sender sender() {
        return listen.exchange;
      }

      @Override
      JsonObject meta() {
        return listen.params().object("_meta");
      }

      @Override
      Map<String, List<String>> wishes() {
        return wishes;
      }

      @Override
      void send(String method, JsonObject params) {
        listen.notify(method, Meta.add(params, Changes.tag(listen).object("_meta")));
      }
    };
  }

  private static Map<String, List<String>> byChange(Collection<String> wanted) {
    Map<String, List<String>> wishes = new HashMap<>();
    for (String name : wanted) {
      if (name.startsWith(RESOURCE)) {
        String uri = name.substring(RESOURCE.length());
        wishes.computeIfAbsent(change(uri), unused -> new ArrayList<>(1)).add(uri);
      } else {
        wishes.put(name, List.of());
      }
    }
    return wishes;
  }
}
