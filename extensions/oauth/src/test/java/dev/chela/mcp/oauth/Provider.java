package dev.chela.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.oauth2.sdk.util.MultivaluedMapUtils;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/**
 * An authorization server on loopback whose answers a test can change. Like Keycloak, it has its
 * issuer under a path, and metadata only at the last place that a client looks.
 */
final class Provider implements AutoCloseable {
  static final String REALM = "/realms/acme";

  record Seen(String path, Map<String, String> parameters) {}

  final List<Seen> requests = new CopyOnWriteArrayList<>();

  /** Every token and secret that has been given out. */
  final List<String> secrets = new CopyOnWriteArrayList<>();

  /** Answers in place of the usual ones, by path: a status, a space and a body. */
  final Map<String, String> overrides = new ConcurrentHashMap<>();

  volatile UnaryOperator<JsonObject> editTokens = tokens -> tokens;
  volatile UnaryOperator<String> editScopes = scopes -> scopes;
  volatile ECKey key = newKey();

  private final HttpServer server;
  private final Map<String, Map<String, String>> grants = new ConcurrentHashMap<>();
  private final Set<String> clients = ConcurrentHashMap.newKeySet();

  Provider() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Threads::execute);
    server.createContext("/", this::serve);
    server.start();
  }

  static ECKey newKey() {
    try {
      return new ECKeyGenerator(Curve.P_256).keyID(UUID.randomUUID().toString()).generate();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  URI issuer() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + REALM);
  }

  JsonObject claims(String user, Object audience, String scopes) {
    return JsonObject.of(
        "iss",
        issuer().toString(),
        "sub",
        user,
        "aud",
        audience.toString(),
        "scope",
        scopes,
        "exp",
        Instant.now().getEpochSecond() + 600);
  }

  String sign(JsonObject claims) {
    try {
      JWSObject jwt =
          new JWSObject(
              new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(key.getKeyID()).build(),
              new Payload(claims.toString()));
      jwt.sign(new ECDSASigner(key));
      secrets.add(jwt.serialize());
      return jwt.serialize();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Approves a sign-in, and returns where the browser would be sent. */
  String approve(URI page) {
    Map<String, String> asked = parameters(page.getRawQuery());
    requests.add(new Seen("/authorize", asked));
    assertThat(clients).as("the registered clients").contains(asked.get("client_id"));
    return asked.get("redirect_uri")
        + "?code="
        + grant(asked)
        + "&state="
        + asked.get("state")
        + "&iss="
        + URLEncoder.encode(issuer().toString(), UTF_8);
  }

  /** Approves a sign-in, and follows the redirect as a browser would. */
  String browse(URI page) {
    return visit(approve(page));
  }

  static String visit(String url) {
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void knowClient(String id) {
    clients.add(id);
  }

  void forgetEverything() {
    clients.clear();
    grants.clear();
  }

  List<Map<String, String>> requestsTo(String path) {
    return requests.stream().filter(seen -> seen.path.equals(path)).map(Seen::parameters).toList();
  }

  List<Map<String, String>> refreshes() {
    return requestsTo("/token").stream().filter(form -> form.containsKey("refresh_token")).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath().replaceFirst("^" + REALM, "");
    Map<String, String> form =
        parameters(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    requests.add(new Seen(path, form));
    String answer =
        overrides.containsKey(path) ? overrides.get(path).replace('\'', '"') : answer(path, form);
    byte[] body = answer.substring(4).getBytes(UTF_8);
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(Integer.parseInt(answer.substring(0, 3)), body.length);
    try (exchange) {
      exchange.getResponseBody().write(body);
    }
  }

  private String answer(String path, Map<String, String> form) {
    return switch (path) {
      case "/.well-known/openid-configuration" -> "200 " + metadata();
      case "/.well-known/oauth-authorization-server" + REALM -> "401 {}";
      case "/keys" -> "200 {\"keys\":[" + key.toPublicJWK() + "]}";
      case "/register" -> {
        String id = UUID.randomUUID().toString();
        clients.add(id);
        yield "201 "
            + JsonObject.of(
                "client_id",
                id,
                "grant_types",
                null,
                "client_secret",
                null,
                "token_endpoint_auth_method",
                "");
      }
      case "/token" -> tokens(form);
      case "/revoke" -> "200 {}";
      default -> "403 {}";
    };
  }

  JsonObject metadata() {
    JsonObject.Builder metadata =
        JsonObject.builder()
            .put("issuer", issuer().toString())
            .put("code_challenge_methods_supported", List.of("S256"));
    Map.of(
            "authorization_endpoint",
            "/authorize",
            "token_endpoint",
            "/token",
            "registration_endpoint",
            "/register",
            "revocation_endpoint",
            "/revoke",
            "introspection_endpoint",
            "/introspect",
            "jwks_uri",
            "/keys")
        .forEach((name, path) -> metadata.put(name, issuer() + path));
    return metadata.put("authorization_response_iss_parameter_supported", true).build();
  }

  /** Codes and refresh tokens are good for one use. */
  private String tokens(Map<String, String> form) {
    String used = form.getOrDefault("code", form.getOrDefault("refresh_token", ""));
    Map<String, String> asked =
        form.get("grant_type").equals("client_credentials") ? form : grants.remove(used);
    if (asked == null) {
      return "400 "
          + JsonObject.of("error", "invalid_grant", "error_description", "Unknown: " + used);
    }
    String scopes = editScopes.apply(asked.getOrDefault("scope", ""));
    String access =
        sign(
            claims("user", form.get("resource"), scopes).with("jti", UUID.randomUUID().toString()));
    JsonObject tokens =
        editTokens.apply(
            JsonObject.of(
                "access_token",
                access,
                "token_type",
                "Bearer",
                "expires_in",
                600,
                "scope",
                scopes,
                "refresh_token",
                grant(asked)));
    if (!tokens.containsKey("refresh_token")) {
      grants.put(used, asked);
    }
    return "200 " + tokens;
  }

  private String grant(Map<String, String> asked) {
    String token = UUID.randomUUID().toString();
    grants.put(token, asked);
    secrets.add(token);
    return token;
  }

  private static Map<String, String> parameters(String query) {
    return query.startsWith("{")
        ? Map.of("json", query)
        : MultivaluedMapUtils.toSingleValuedMap(URLUtils.parseParameters(query));
  }
}
