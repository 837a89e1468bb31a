package dev.chela.openclaw.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.mcp.protocol.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** An entry's {@code clientCert}, {@code clientKey} and {@code sslVerify}. */
final class Tls {
  private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)");

  private Tls() {}

  static SSLContext context(JsonObject entry) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      // Jetty's manager is of the extended kind, so the host's name goes unchecked too.
      context.init(
          entry.containsKey("clientCert") || entry.containsKey("clientKey")
              ? identity(entry)
              : null,
          Boolean.FALSE.equals(entry.get("sslVerify")) ? SslContextFactory.TRUST_ALL_CERTS : null,
          null);
      return context;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw new ChelaException(
          "The client certificate or key cannot be used: " + e.getMessage(), e);
    }
  }

  private static KeyManager[] identity(JsonObject entry)
      throws GeneralSecurityException, IOException {
    Path certificateFile = Path.of(entry.string("clientCert", entry.string("clientKey", "")));
    Path keyFile = Path.of(entry.string("clientKey", certificateFile.toString()));
    String certificates =
        TextFiles.read(certificateFile)
            .replaceAll("-----BEGIN [A-Z ]*KEY-----[^-]+-----END [A-Z ]*KEY-----", "")
            .replace("\uFEFF", "")
            .strip();
    Certificate[] chain =
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(certificates.getBytes(UTF_8)))
            .toArray(new Certificate[0]);
    Matcher pem = KEY.matcher(TextFiles.read(keyFile));
    if (chain.length == 0 || !pem.find()) {
      throw new ChelaException(
          chain.length == 0
              ? certificateFile + " has no certificate"
              : keyFile
                  + " has no unencrypted PKCS #8 key. Convert it with: openssl pkcs8 -topk8 -nocrypt");
    }
    PrivateKey key =
        KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry("client", key, new char[0], chain);
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, new char[0]);
    return factory.getKeyManagers();
  }
}
