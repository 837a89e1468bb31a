package dev.chela.conformance;

import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.oauth.OAuthClient;
import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;

/** The client's OAuth set-up in the suite's {@code auth/} scenarios. */
final class SigningIn {
  private SigningIn() {}

  static HttpTransport to(URI server, String scenario, JsonObject context) {
    OAuthClient.Builder oauth =
        OAuthClient.builder(server)
            // Only a name: the suite's authorization server does not fetch it.
            .clientMetadata(URI.create("https://conformance-test.local/client-metadata.json"))
            .onSignIn(SigningIn::browse);
    String id = context.string("client_id");
    if (id != null && context.containsKey("private_key_pem")) {
      oauth.client(id, key(context.string("private_key_pem", "")), null);
    } else if (id != null) {
      oauth.client(id, context.string("client_secret"));
    }
    return (scenario.contains("client-credentials") ? oauth.withoutUser() : oauth)
        .build()
        .transport();
  }

  /** The suite's page approves at once, and redirects to the callback. */
  private static void browse(URI page) {
    try {
      HttpURLConnection browser = (HttpURLConnection) page.toURL().openConnection();
      browser.getInputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static PrivateKey key(String pem) {
    try {
      byte[] der = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
      return KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(der));
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
