package dev.chela.mcp.server.internal.changes;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.transport.Sender;
import dev.chela.mcp.protocol.transport.Session;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.offerings.Uris;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A session, or a stateless client's stream, that is told of changes. */
final class Subscriber {
  /** Starts the name of a change to a resource, and that of a subscription in a session's state. */
  static final String RESOURCE = "subscribed ";

  /** The changes to resources that were refused to it when they last changed. */
  final Set<String> refused = ConcurrentHashMap.newKeySet(0);

  final Sender sender;
  private final Session session;

  /** The request that opened the stream, or null for a session. */
  private final @Nullable Call stream;

  /** The session's state when {@link #wishes} was read from it. */
  @GuardedBy("this")
  private JsonObject state = JsonObject.EMPTY;

  @GuardedBy("this")
  private Map<String, List<String>> wishes = Map.of();

  Subscriber(Session session) {
    this.session = session;
    sender = session;
    stream = null;
  }

  Subscriber(Call stream, Collection<String> wanted) {
    this.stream = stream;
    session = stream.session();
    sender = stream.exchange();
    wishes = byChange(wanted);
  }

  /** Returns the name of a change to a resource, which is one for all its spellings. */
  static String change(String uri) {
    return RESOURCE + Uris.normal(uri);
  }

  /** Returns the {@code _meta} that a stateless request from this client would have. */
  JsonObject meta() {
    return stream != null
        ? stream.meta()
        : JsonObject.of(Meta.CLIENT_INFO, session.state().object(Params.CLIENT_INFO));
  }

  /** Returns the changes that it has asked for, each with the URIs by which it did. */
  @SuppressWarnings("ReferenceEquality") // A state is replaced when it changes.
  synchronized Map<String, List<String>> wishes() {
    JsonObject current = stream == null ? session.state() : state;
    if (current != state) {
      state = current;
      wishes = byChange(state.keySet().stream().filter(name -> name.startsWith(RESOURCE)).toList());
    }
    return wishes;
  }

  void send(String method, JsonObject params) {
    if (stream == null) {
      session.send(new Message.Notification(method, params));
    } else {
      stream.notify(method, Meta.add(params, Changes.tag(stream).object("_meta")));
    }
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
