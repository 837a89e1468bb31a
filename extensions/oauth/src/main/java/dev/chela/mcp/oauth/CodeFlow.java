package dev.chela.mcp.oauth;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.MultivaluedMapUtils;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.nimbusds.openid.connect.sdk.Prompt;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.web.WebUrls;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** The authorization code flow with PKCE. Between its halves, all that it needs is in the store. */
final class CodeFlow {
  private static final long LIFETIME_MILLIS = 30 * 60_000;
  private static final String OFFLINE = "offline_access";

  private final Grants grants;
  private final ClientSettings settings;

  CodeFlow(Grants grants) {
    this.grants = grants;
    settings = grants.settings;
  }

  SignIn start(Discovery.Found found, List<String> needed) {
    Authority authority = grants.authority(found.authority());
    if (!found.authority().strings("code_challenge_methods_supported").contains("S256")) {
      throw new OAuthException(
          found.issuer() + " does not say that it supports PKCE with S256, which MCP requires");
    }
    URI endpoint = authority.endpoint("authorization_endpoint");
    // Asked for alone, it would displace the scopes that the server gives by default.
    boolean offline =
        !needed.isEmpty() && found.authority().strings("scopes_supported").contains(OFFLINE);
    List<String> scopes =
        offline ? Stream.concat(needed.stream(), Stream.of(OFFLINE)).distinct().toList() : needed;
    Grant before = grants.read(Grant.CURRENT);
    // Asked for once only, or one scope that the provider refuses would spoil every later sign-in.
    grants.update(
        entry ->
            new Grant(Grant.in(entry, Grant.CURRENT).json().without("wanted"))
                .into(entry, Grant.CURRENT));
    Callback callback = Callback.listen(settings.redirect, before.json().string("redirect"));
    try {
      JsonObject pending =
          client(authority, before, callback.uri, scopes)
              .withAll(found.newGrant(scopes))
              .with("redirect", callback.uri.toString())
              .with("state", new State().getValue())
              .with("verifier", new CodeVerifier().getValue())
              .with("expiresAt", System.currentTimeMillis() + LIFETIME_MILLIS);
      grants.update(entry -> new Grant(pending).into(entry, Grant.PENDING));
      return new SignIn(
          url(endpoint, new Grant(pending)), pending.string("state", ""), callback, this, grants);
    } catch (RuntimeException e) {
      callback.close();
      throw e;
    }
  }

  /** Returns the parameters of a redirect's URL or query. */
  static Map<String, String> parameters(String url) {
    return MultivaluedMapUtils.toSingleValuedMap(
        URLUtils.parseParameters(url.substring(url.indexOf('?') + 1).replaceFirst("#.*", "")));
  }

  /** Finishes with what the user pasted. A bare code will do only if the provider sends no iss. */
  void finish(String pasted) {
    // A code copied from the address bar is still encoded, and other parameters may follow it.
    String text =
        pasted
            .strip()
            .replaceAll("^[\"'<]|[\"'>]$", "")
            .replaceFirst("^(?=[^?=]*(%\\p{XDigit}{2}|&))", "code=");
    boolean isRedirect = text.matches("(?s)(.*[?&])?(code|error)=.*");
    if (text.isEmpty() || (!isRedirect && text.contains("://"))) {
      throw new OAuthException(
          "That has no code. Paste the whole URL that the browser was sent to at the end");
    }
    finish(
        isRedirect ? parameters(text) : Map.of("code", text),
        isRedirect && !text.matches("code=[^&]*"));
  }

  void finish(Map<String, String> response, boolean isRedirect) {
    AtomicReference<Grant> replaced = new AtomicReference<>();
    Grant current =
        grants.update(
            entry -> {
              replaced.set(Grant.in(entry, Grant.CURRENT));
              Grant pending = Grant.in(entry, Grant.PENDING);
              if (requireNonNullElse(pending.json().number("expiresAt"), 0).longValue()
                  < System.currentTimeMillis()) {
                throw new OAuthException("No sign-in is under way, or it has expired. Start again");
              } else if (isRedirect) {
                check(response, pending);
              } else if (sendsIssuer(pending)) {
                throw new OAuthException(
                    "A bare code does not show that it comes from "
                        + pending.issuer()
                        + ". Paste the whole URL that the browser was sent to at the end");
              }
              Grant granted = redeem(response.getOrDefault("code", ""), pending);
              return new Grant(JsonObject.EMPTY)
                  .into(granted.into(entry, Grant.CURRENT), Grant.PENDING);
            });
    // Under another registration the old tokens would live on, and outlast signing out.
    Grant old = requireNonNull(replaced.get());
    if (!old.client().equals(current.client())) {
      grants.revoke(old);
    }
  }

  private static boolean sendsIssuer(Grant pending) {
    return pending.authority().isTrue("authorization_response_iss_parameter_supported");
  }

  private static void check(Map<String, String> response, Grant pending) {
    String issuer = response.get("iss");
    if (!pending.json().string("state", "").equals(response.get("state"))) {
      throw new OAuthException(
          "That answer belongs to another sign-in: its state differs. Use the newest URL");
    } else if (issuer == null ? sendsIssuer(pending) : !issuer.equals(pending.issuer())) {
      // Not even its error text is shown, since anyone may have written that.
      throw new OAuthException(
          "The answer does not come from "
              + pending.issuer()
              + ": its iss is "
              + (issuer == null ? "missing" : Json.describe(issuer)));
    } else if (response.containsKey("error")) {
      String error = response.get("error");
      throw new OAuthException(
          pending.issuer()
              + " refused the sign-in: "
              + (error + " " + response.getOrDefault("error_description", ""))
                  .replaceAll("\\p{Cntrl}", " ")
                  .strip(),
          error);
    }
  }

  private Grant redeem(String code, Grant pending) {
    if (code.isBlank()) {
      throw new OAuthException("The answer has no code");
    }
    AuthorizationCodeGrant grant =
        new AuthorizationCodeGrant(
            new AuthorizationCode(code),
            URI.create(pending.json().string("redirect", "")),
            new CodeVerifier(pending.json().string("verifier", "")));
    JsonObject tokens =
        grants
            .authority(pending.authority())
            .tokens(grant, grants.identity(pending), pending.resource(), List.of());
    return new Grant(pending.json().without("state").without("verifier").without("expiresAt"))
        .withTokens(tokens);
  }

  private JsonObject client(Authority authority, Grant before, URI redirect, List<String> scopes) {
    if (settings.client != null) {
      return JsonObject.of("client", JsonObject.of("client_id", settings.client.id()));
    } else if (settings.metadataDocument != null
        && authority.metadata().isTrue("client_id_metadata_document_supported")) {
      return JsonObject.of(
          "client", JsonObject.of("client_id", settings.metadataDocument.toString()));
    } else if (!authority.has("registration_endpoint")) {
      throw new OAuthException(
          authority.issuer()
              + " does not register clients by itself. Register one there, and give its client ID");
    }
    // A provider that has forgotten a client shows an error page and never calls back. So a
    // registration is trusted only while its tokens work and no sign-in has been abandoned. It may
    // also be held to the scopes that it was made with.
    boolean reusable =
        before.json().isTrue("registered")
            && before.issuer().equals(authority.issuer())
            && redirect.toString().equals(before.json().get("redirect"))
            && before.askedScopes().containsAll(scopes)
            && !before.tokens().isEmpty()
            && grants.read(Grant.PENDING).json().isEmpty();
    return JsonObject.of(
        "registered",
        true,
        "client",
        reusable ? before.client() : authority.register(settings.clientName, redirect, scopes));
  }

  private static URI url(URI endpoint, Grant pending) {
    List<String> scopes = pending.askedScopes();
    return new AuthorizationRequest.Builder(
            ResponseType.CODE, new ClientID(pending.client().string("client_id", "")))
        .endpointURI(endpoint)
        .redirectionURI(URI.create(pending.json().string("redirect", "")))
        .state(new State(pending.json().string("state", "")))
        .codeChallenge(
            new CodeVerifier(pending.json().string("verifier", "")), CodeChallengeMethod.S256)
        .resource(WebUrls.parse(pending.resource()))
        .scope(scopes.isEmpty() ? null : Scope.parse(scopes))
        // OpenID Connect ignores offline_access without this.
        .prompt(scopes.contains(OFFLINE) ? new Prompt(Prompt.Type.CONSENT) : null)
        .build()
        .toURI();
  }
}
