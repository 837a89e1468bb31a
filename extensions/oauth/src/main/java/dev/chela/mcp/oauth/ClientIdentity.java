package dev.chela.mcp.oauth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.JWTAuthenticationClaimsSet;
import com.nimbusds.oauth2.sdk.auth.PrivateKeyJWT;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.Audience;
import com.nimbusds.oauth2.sdk.id.ClientID;
import dev.chela.mcp.protocol.JsonObject;
import java.security.PrivateKey;
import java.security.interfaces.ECKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A client as an authorization server knows it.
 *
 * @param method how it authenticates, or empty to choose from what the server supports
 */
record ClientIdentity(
    String id, String secret, String method, @Nullable PrivateKey key, @Nullable String keyId) {
  /** Reads a registration, in which an empty or null member counts as absent. */
  static ClientIdentity from(JsonObject registration) {
    return new ClientIdentity(
        registration.string("client_id", ""),
        registration.string("client_secret", ""),
        registration.string("token_endpoint_auth_method", ""),
        null,
        null);
  }

  ClientID clientId() {
    return new ClientID(id);
  }

  /** Returns null for a public client. */
  @Nullable ClientAuthentication authentication(JsonObject authority) {
    List<String> supported = authority.strings("token_endpoint_auth_methods_supported");
    if (key != null) {
      return signed(key, authority.string("issuer", ""));
    } else if (secret.isEmpty()
        || method.equals("none")
        || (method.isEmpty() && supported.equals(List.of("none")))) {
      return null;
    }
    boolean inBody =
        method.isEmpty()
            ? supported.contains("client_secret_post") && !supported.contains("client_secret_basic")
            : method.equals("client_secret_post");
    return inBody
        ? new ClientSecretPost(clientId(), new Secret(secret))
        : new ClientSecretBasic(clientId(), new Secret(secret));
  }

  @Override
  public String toString() {
    return id;
  }

  private ClientAuthentication signed(PrivateKey with, String issuer) {
    int curveBits =
        with instanceof ECKey curve ? curve.getParams().getCurve().getField().getFieldSize() : 0;
    JWSAlgorithm algorithm =
        curveBits == 0 ? JWSAlgorithm.RS256 : JWSAlgorithm.parse("ES" + Math.min(curveBits, 512));
    try {
      return new PrivateKeyJWT(
          new JWTAuthenticationClaimsSet(clientId(), new Audience(issuer)),
          algorithm,
          with,
          keyId,
          null);
    } catch (JOSEException | IllegalArgumentException e) {
      throw new OAuthException("The client's key cannot sign: " + e.getMessage());
    }
  }
}
