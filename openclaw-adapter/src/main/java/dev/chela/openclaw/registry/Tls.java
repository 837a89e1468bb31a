package dev.chela.openclaw.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.mcp.protocol.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;

/** An entry's {@code clientCert}, {@code clientKey} and {@code sslVerify}. */
final class Tls {
  private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)");

  private Tls() {}

  static SSLContext context(JsonObject entry) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          entry.containsKey("clientCert") || entry.containsKey("clientKey")
              ? identity(entry)
              : null,
          Boolean.FALSE.equals(entry.get("sslVerify")) ? new TrustManager[] {new TrustAll()} : null,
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

  /** The extended kind, to which the JDK also leaves the check of the host's name. */
  private static final class TrustAll extends X509ExtendedTrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
