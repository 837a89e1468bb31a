package dev.chela.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenIntrospectionRequest;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenRevocationRequest;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import com.nimbusds.oauth2.sdk.token.Token;
import dev.chela.mcp.http.internal.connecting.PlainHttp;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.web.WebUrls;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The requests that are made to an authorization server. Nimbus writes them. Their responses are
 * read as plain JSON, because real servers send nulls and blanks that a strict reader refuses.
 */
record Authority(JsonObject metadata, PlainHttp http, UrlGuard guard) {
  private static final int MAX_QUOTED = 300;

  /** Returns a response's JSON object, or an empty one. */
  static JsonObject json(PlainHttp.Reply reply) {
    try {
      return JsonObject.parse(reply.body());
    } catch (JsonException e) {
      return JsonObject.EMPTY;
    }
  }

  String issuer() {
    return metadata.string("issuer", "");
  }

  boolean has(String endpoint) {
    return !metadata.string(endpoint, "").isEmpty();
  }

  URI endpoint(String name) {
    return guard.check(metadata.string(name), name.replace('_', ' ') + " of " + issuer());
  }

  /** Registers a client (RFC 7591), and returns what has to be kept of it. */
  JsonObject register(String name, URI redirect, List<String> scopes) {
    List<String> methods = metadata.strings("token_endpoint_auth_methods_supported");
    // Metadata with no method means Basic (RFC 8414). With no metadata, be a public client.
    boolean isBasicOnly = methods.isEmpty() && !metadata.isTrue("guessed");
    String method =
        Stream.of("none", "client_secret_basic", "client_secret_post")
            .filter(methods::contains)
            .findFirst()
            .orElse(isBasicOnly ? "client_secret_basic" : "none");
    JsonObject request =
        JsonObject.of("client_name", name)
            .with("application_type", redirect.getScheme().equals("https") ? "web" : "native")
            .with("redirect_uris", List.of(redirect.toString()))
            .with("grant_types", List.of("authorization_code", "refresh_token"))
            .with("response_types", List.of("code"))
            .with("token_endpoint_auth_method", method)
            .withOptional("scope", scopes.isEmpty() ? null : String.join(" ", scopes));
    Map<String, String> headers =
        Map.of("Content-Type", "application/json", "Accept", "application/json");
    JsonObject answer =
        checked(
            http.send(endpoint("registration_endpoint"), headers, request.toString()),
            "to register this client"
                + (scopes.isEmpty() ? "" : " for " + Json.describe(String.join(" ", scopes))),
            List.of());
    if (answer.string("client_id", "").isEmpty()) {
      throw new OAuthException(issuer() + " answered the registration with no client_id");
    }
    JsonObject.Builder kept = JsonObject.builder();
    Stream.of("client_id", "client_secret", "token_endpoint_auth_method")
        .forEach(member -> kept.putOptional(member, answer.get(member)));
    return kept.build();
  }

  /** Asks for tokens, and returns them with their expiry as a point in time. */
  JsonObject tokens(
      AuthorizationGrant grant, ClientIdentity client, String resource, List<String> scopes) {
    URI endpoint = endpoint("token_endpoint");
    ClientAuthentication authentication = client.authentication(metadata);
    TokenRequest.Builder request =
        authentication == null
            ? new TokenRequest.Builder(endpoint, client.clientId(), grant)
            : new TokenRequest.Builder(endpoint, authentication, grant);
    request.resource(WebUrls.parse(resource)).scope(scopes.isEmpty() ? null : Scope.parse(scopes));
    long asked = System.currentTimeMillis();
    JsonObject answer = post(request.build().toHTTPRequest(), client, "to give a token");
    String access = answer.string("access_token", "");
    if (!access.matches("[!-~]+")
        || !answer.string("token_type", "bearer").equalsIgnoreCase("bearer")) {
      throw new OAuthException(issuer() + " answered with no bearer token");
    }
    String seconds = String.valueOf(answer.get("expires_in"));
    return JsonObject.builder()
        .put("access", access)
        .putOptional(
            "refresh",
            answer.string("refresh_token", "").isEmpty() ? null : answer.get("refresh_token"))
        .put("issuedAt", asked)
        .putOptional(
            "expiresAt",
            seconds.matches("\\d{1,10}(\\.\\d*)?")
                ? asked + (long) (1000 * Double.parseDouble(seconds))
                : null)
        .putOptional(
            "scopes", answer.get("scope") == null ? null : Challenge.words(answer.get("scope")))
        .build();
  }

  /** Revokes a token (RFC 7009). */
  void revoke(Token token, ClientIdentity client) {
    URI endpoint = endpoint("revocation_endpoint");
    ClientAuthentication authentication = client.authentication(metadata);
    TokenRevocationRequest request =
        authentication == null
            ? new TokenRevocationRequest(endpoint, client.clientId(), token)
            : new TokenRevocationRequest(endpoint, authentication, token);
    post(request.toHTTPRequest(), client, "to revoke the token");
  }

  /** Asks what a token stands for (RFC 7662). */
  JsonObject introspect(String token, ClientIdentity client) {
    TokenIntrospectionRequest request =
        new TokenIntrospectionRequest(
            endpoint("introspection_endpoint"),
            requireNonNull(client.authentication(metadata)),
            new BearerAccessToken(token));
    return post(request.toHTTPRequest(), client, "to inspect a token");
  }

  private JsonObject post(HTTPRequest request, ClientIdentity client, String purpose) {
    Map<String, String> headers = new HashMap<>(Map.of("Accept", "application/json"));
    request.getHeaderMap().forEach((name, values) -> headers.put(name, values.get(0)));
    List<String> secrets = new ArrayList<>(List.of(client.secret()));
    secrets.add(headers.getOrDefault("Authorization", "").replaceFirst("^Basic ", ""));
    for (String pair : request.getBody().split("&", -1)) {
      if (pair.matches(
          "(code|code_verifier|refresh_token|token|client_assertion|client_secret)=.*")) {
        String value = pair.substring(pair.indexOf('=') + 1);
        secrets.addAll(List.of(value, URLDecoder.decode(value, UTF_8)));
      }
    }
    return checked(http.send(request.getURI(), headers, request.getBody()), purpose, secrets);
  }

  /** Some servers report an error with status 200, and some quote what they were sent. */
  private JsonObject checked(PlainHttp.Reply reply, String purpose, List<String> secrets) {
    JsonObject json = json(reply);
    if (reply.status() / 100 == 2 && json.get("error") == null) {
      return json;
    }
    if (reply.status() == 404 && metadata.isTrue("guessed")) {
      throw new OAuthException(
          issuer() + " offers no OAuth sign-in. It may want a fixed token in a header");
    }
    String error = json.string("error", "");
    String text =
        error.isEmpty()
            ? reply.body().replaceAll("<[^<>]*+>", " ")
            : error + " " + json.string("error_description", "");
    for (String secret : secrets) {
      text = secret.isEmpty() ? text : text.replace(secret, Secrets.MASK);
    }
    text = text.replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    String message =
        "%s refused %s (HTTP %s): %s"
            .formatted(
                issuer(),
                purpose,
                reply.status(),
                text.substring(0, Math.min(text.length(), MAX_QUOTED)));
    if (reply.status() >= 500 || reply.status() == 429) {
      throw new HttpStatusException(reply.status(), message);
    }
    throw new OAuthException(message, error);
  }
}
