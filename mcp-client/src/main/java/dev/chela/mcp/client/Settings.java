package dev.chela.mcp.client;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.schema.JsonTypes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the builder has been told. A client works from a copy, which nothing changes. */
final class Settings implements Cloneable {
  final ClientTransport transport;
  Implementation info =
      Implementation.of(
          "chela", requireNonNullElse(Settings.class.getPackage().getImplementationVersion(), "0"));
  @Nullable Revision pinned;
  Duration connectTimeout = Duration.ofSeconds(30);
  Limits limits = Limits.DEFAULT;
  int maxPages = 10_000;
  List<Interceptor> interceptors = new ArrayList<>();
  JsonTypes types = JsonTypes.standard();

  Settings(ClientTransport transport) {
    this.transport = transport;
  }

  JsonObject capabilities(Revision revision) {
    return JsonObject.EMPTY;
  }

  Settings copy() {
    try {
      Settings copy = (Settings) clone();
      copy.interceptors = List.copyOf(interceptors);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
