package dev.chela.mcp.http.internal.connecting;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Credentials;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.web.MirroredHeaders;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A server's URL and how to reach it. Only a fresh {@link #copy} is ever changed. */
public final class Target implements Cloneable {
  public enum Kind {
    AUTOMATIC,
    STREAMABLE,
    OLDER_SSE
  }

  /** Finds the addresses of a URL's host. */
  public interface Lookup {
    List<InetAddress> resolve(URI url) throws UnknownHostException;
  }

  public final URI uri;
  public Kind kind = Kind.AUTOMATIC;
  public Map<String, String> headers = Map.of();
  public Supplier<Map<String, String>> changingHeaders = Map::of;
  public @Nullable String displayName;
  public @Nullable URI proxy;
  public @Nullable SSLContext tls;
  public @Nullable Credentials credentials;

  public Target(URI uri) {
    this.uri = uri;
  }

  public Target copy() {
    try {
      return (Target) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  public ClientTransport.Channel open(
      Lookup lookup, ClientTransport.Receiver receiver, Limits limits) {
    Fetcher fetcher = new Fetcher(this, lookup, limits, receiver::pauseTimeouts);
    return kind == Kind.OLDER_SSE
        ? new OlderSseChannel(fetcher, receiver, null)
        : new StreamableChannel(fetcher, receiver);
  }

  @Override
  public String toString() {
    return displayName != null ? displayName : Address.masked(uri.toString());
  }

  /** The value is never quoted, since it is often a secret. */
  public static String checkedHeader(String name, String value) {
    if (!MirroredHeaders.isHeaderName(name)) {
      throw new IllegalArgumentException(
          Json.describe(Secrets.mask(name)) + " is not a header name");
    } else if (!value.chars().allMatch(c -> c == '\t' || (c >= ' ' && c <= 0xff && c != 0x7f))) {
      throw new IllegalArgumentException(
          "The value of the "
              + name
              + " header has a line break, or another character that a header cannot hold");
    }
    return value;
  }

  public static String basic(String nameAndPassword) {
    return "Basic "
        + Base64.getEncoder()
            .encodeToString(
                (nameAndPassword.contains(":") ? nameAndPassword : nameAndPassword + ":")
                    .getBytes(UTF_8));
  }
}
