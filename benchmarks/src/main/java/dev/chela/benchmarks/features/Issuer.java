package dev.chela.benchmarks.features;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;

/** As much of an OAuth provider as a server needs to check tokens. */
final class Issuer implements AutoCloseable {
  private final RSAKey key = new RSAKeyGenerator(2048).keyID("1").generate();
  private final HttpServer http =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  final URI url = URI.create("http://127.0.0.1:" + http.getAddress().getPort());

  Issuer() throws IOException, JOSEException {
    // One document is both the metadata and the key set.
    byte[] document =
        JsonObject.parse(new JWKSet(key.toPublicJWK()).toString())
            .with("issuer", url.toString())
            .with("jwks_uri", url + "/keys")
            .toString()
            .getBytes(UTF_8);
    http.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().set("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, document.length);
          exchange.getResponseBody().write(document);
          exchange.close();
        });
    http.start();
  }

  String token(URI audience) throws JOSEException {
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(),
            new JWTClaimsSet.Builder()
                .issuer(url.toString())
                .audience(audience.toString())
                .subject("user")
                .claim("exp", Instant.now().getEpochSecond() + 3600)
                .build());
    jwt.sign(new RSASSASigner(key));
    return jwt.serialize();
  }

  @Override
  public void close() {
    http.stop(0);
  }
}
