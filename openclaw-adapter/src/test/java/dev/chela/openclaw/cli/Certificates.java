package dev.chela.openclaw.cli;

import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for 127.0.0.1. */
public final class Certificates {
  private static final String PASSWORD = "changeit";
  private final KeyStore store;

  public Certificates(Path folder) throws Exception {
    Path keys = folder.resolve("keys.p12");
    new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-genkeypair",
            "-alias",
            "k",
            "-keyalg",
            "EC",
            "-dname",
            "CN=me",
            "-ext",
            "san=ip:127.0.0.1",
            "-storepass",
            PASSWORD,
            "-keystore",
            keys.toString())
        .start()
        .waitFor();
    store = KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray());
  }

  /** Returns a context that shows the certificate, and trusts it alone. */
  public SSLContext context() throws Exception {
    KeyManagerFactory identity = KeyManagerFactory.getInstance("PKIX");
    identity.init(store, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
    return tls;
  }

  public byte[] certificate() throws Exception {
    return store.getCertificate("k").getEncoded();
  }

  byte[] key() throws Exception {
    return store.getKey("k", PASSWORD.toCharArray()).getEncoded();
  }
}
