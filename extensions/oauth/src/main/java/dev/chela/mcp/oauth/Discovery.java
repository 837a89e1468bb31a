package dev.chela.mcp.oauth;

import dev.chela.mcp.http.internal.connecting.PlainHttp;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.web.WebUrls;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a server's authorization server, and that one's endpoints. */
final class Discovery {
  static final String RESOURCE_METADATA = "/.well-known/oauth-protected-resource";

  private static final int MAX_REDIRECTS = 3;

  /**
   * What was found.
   *
   * @param resource what tokens are asked for, exactly as the server spells it
   * @param scopes the scopes that the server says it supports
   * @param authority the authorization server's metadata
   */
  record Found(String resource, List<String> scopes, JsonObject authority) {
    /** Returns what every grant for this server starts with. */
    JsonObject newGrant(List<String> asked) {
      return JsonObject.builder()
          .put("id", UUID.randomUUID().toString())
          .put("authority", authority)
          .put("resource", resource)
          .put("scopes", asked)
          .build();
    }

    String issuer() {
      return authority.string("issuer", "");
    }
  }

  private final PlainHttp http;
  private final UrlGuard guard;

  Discovery(PlainHttp http, UrlGuard guard) {
    this.http = http;
    this.guard = guard;
  }

  /** Returns the well-known URL that RFC 8414 and RFC 9728 derive from an identifier. */
  static String wellKnown(URI identifier, String name) {
    return UrlGuard.origin(identifier) + name + path(identifier);
  }

  /** Takes the issuer that the user has named, if any, and the one that was used before. */
  Found find(
      URI server, Challenge challenge, @Nullable String pinned, @Nullable String usedBefore) {
    // The token will go there, wherever the metadata is.
    guard.check(UrlGuard.origin(server), "server");
    List<String> foreign = new ArrayList<>();
    String named = challenge.parameters().get("resource_metadata");
    JsonObject metadata =
        first(
            Stream.of(
                // Behind a TLS proxy, a server often names its own URL with http.
                named != null && "https".equals(server.getScheme())
                    ? named.replace(
                        "http://" + server.getRawAuthority() + "/",
                        "https://" + server.getRawAuthority() + "/")
                    : named,
                wellKnown(server, RESOURCE_METADATA),
                UrlGuard.origin(server) + RESOURCE_METADATA),
            (url, json) -> {
              if (json.strings("authorization_servers").isEmpty()) {
                return false;
              } else if (!identifies(json.string("resource", ""), server, url)) {
                foreign.add(json.string("resource", ""));
                return false;
              }
              return true;
            });
    String canonical = UrlGuard.origin(server) + server.getRawPath().replaceFirst("^/$", "");
    if (metadata == null && !foreign.isEmpty()) {
      throw new OAuthException(
          foreign.get(0).isEmpty()
              ? "The server's metadata names no resource, so it is not used. It must name "
                  + canonical
              : "The server's metadata is for "
                  + Json.describe(foreign.get(0))
                  + ", not for "
                  + canonical
                  + ", so it is not used. If that is the same server, connect by that URL");
    } else if (metadata == null && named != null && pinned == null) {
      throw new OAuthException(
          "The server's metadata at "
              + Json.describe(Secrets.mask(named))
              + " cannot be read, or names no authorization server");
    } else if (metadata == null) {
      return new Found(
          canonical, List.of(), pinned != null ? authority(pinned) : authorityBeside(server));
    }
    List<String> issuers = metadata.strings("authorization_servers");
    if (pinned != null && !issuers.contains(pinned)) {
      throw new OAuthException(
          "The server now trusts %s, but this client is set up for %s"
              .formatted(Json.describe(issuers), pinned));
    }
    String issuer =
        pinned != null
            ? pinned
            : usedBefore != null && issuers.contains(usedBefore) ? usedBefore : issuers.get(0);
    return new Found(
        metadata.string("resource", ""), metadata.strings("scopes_supported"), authority(issuer));
  }

  /** Returns an authorization server's metadata. */
  JsonObject authority(String issuer) {
    JsonObject metadata = authorityOrNull(guard.check(issuer, "authorization server"));
    if (metadata == null) {
      throw new OAuthException(
          "The authorization server " + issuer + " publishes no metadata at its well-known URLs");
    }
    return requireIssuer(metadata, issuer);
  }

  private static JsonObject requireIssuer(JsonObject metadata, String issuer) {
    // An identifier with no path is written with and without its slash alike.
    String claimed = metadata.string("issuer", "");
    if (!claimed.equals(issuer)
        && !(path(WebUrls.parse(issuer)).isEmpty()
            && claimed.replaceFirst("/$", "").equals(issuer.replaceFirst("/$", "")))) {
      throw new OAuthException(
          "The metadata of %s names another issuer, %s, so it is not used"
              .formatted(issuer, Json.describe(claimed)));
    }
    return metadata;
  }

  /** In 2025-03-26 the authorization server is at the server's origin, with or without metadata. */
  private JsonObject authorityBeside(URI server) {
    String origin = UrlGuard.origin(server);
    JsonObject metadata = authorityOrNull(URI.create(origin));
    if (metadata != null) {
      return requireIssuer(metadata, origin);
    }
    // That revision fixes these paths and requires PKCE, but leaves nowhere to declare it.
    return JsonObject.of("guessed", true, "issuer", origin)
        .with("authorization_endpoint", origin + "/authorize")
        .with("token_endpoint", origin + "/token")
        .with("registration_endpoint", origin + "/register")
        .with("code_challenge_methods_supported", List.of("S256"));
  }

  private @Nullable JsonObject authorityOrNull(URI issuer) {
    String openId = "/.well-known/openid-configuration";
    return first(
        Stream.of(
            wellKnown(issuer, "/.well-known/oauth-authorization-server"),
            wellKnown(issuer, openId),
            UrlGuard.origin(issuer) + path(issuer) + openId),
        (url, json) -> json.containsKey("token_endpoint") || json.containsKey("jwks_uri"));
  }

  /** Any refusal is a miss. An outage is not, or it would pass for a server with no metadata. */
  private @Nullable JsonObject first(
      Stream<@Nullable String> candidates, BiPredicate<String, JsonObject> usable) {
    String outage = null;
    for (String url : candidates.filter(Objects::nonNull).distinct().toList()) {
      PlainHttp.Reply reply = get(url);
      JsonObject json = Authority.json(reply);
      if (reply.status() == 200 && usable.test(url, json)) {
        return json;
      } else if (reply.status() > 501 || reply.status() == 429) {
        outage = url + " answered HTTP " + reply.status();
      } else if (reply.status() / 100 == 3 && reply.headers().containsKey("Location")) {
        outage = url + " redirects more than " + MAX_REDIRECTS + " times, or to what is not a URL";
      }
    }
    if (outage != null) {
      throw new TransportException(outage);
    }
    return null;
  }

  PlainHttp.Reply get(String url) {
    URI uri = guard.check(url, "metadata URL");
    for (int redirects = 0; ; redirects++) {
      PlainHttp.Reply reply = http.send(uri, Map.of("Accept", "application/json"), null);
      String location = reply.headers().get("Location");
      if (reply.status() / 100 != 3 || location == null || redirects == MAX_REDIRECTS) {
        return reply;
      }
      try {
        uri = guard.check(uri.resolve(WebUrls.parse(location)).toString(), "metadata URL");
      } catch (IllegalArgumentException notAUrl) {
        return reply;
      }
    }
  }

  /** Only the root well-known URL, which MCP falls back on, may speak for the whole origin. */
  private static boolean identifies(String resource, URI server, String readAt) {
    try {
      URI uri = WebUrls.parse(resource);
      return uri.isAbsolute()
          && uri.getRawAuthority() != null
          && UrlGuard.origin(uri).equals(UrlGuard.origin(server))
          && uri.getRawFragment() == null
          && (uri.getRawQuery() == null || uri.getRawQuery().equals(server.getRawQuery()))
          && (path(uri).equals(path(server))
              || (path(uri).isEmpty()
                  && readAt.equals(UrlGuard.origin(server) + RESOURCE_METADATA)));
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static String path(URI uri) {
    return uri.getRawPath().replaceFirst("/+$", "");
  }
}
