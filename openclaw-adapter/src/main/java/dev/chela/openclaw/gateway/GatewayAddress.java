package dev.chela.openclaw.gateway;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.config.Config;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.config.SecretReferences;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a Gateway is, and what it is to be shown.
 *
 * @param fingerprint the SHA-256 of the one certificate to accept, or null for the usual trust
 */
public record GatewayAddress(
    URI url, @Nullable String token, @Nullable String password, @Nullable String fingerprint) {
  private static final String FORM =
      "The Gateway's URL must be ws://HOST:PORT or wss://HOST:PORT, with no user name and a port up to 65535";

  /** Checks that the secret will not cross a public network in the clear. */
  public GatewayAddress {
    boolean isSecure = "wss".equals(url.getScheme());
    if (url.getHost() == null
        || !(isSecure || "ws".equals(url.getScheme()))
        || url.getUserInfo() != null
        || url.getPort() > 65_535) {
      throw new ChelaException(FORM);
    } else if (!isSecure && !isPrivate(url.getHost())) {
      throw new ChelaException(
          "Plain ws:// would show the Gateway's secret and messages to the network. Reach "
              + url.getHost()
              + " by wss://, or through an SSH tunnel.");
    }
    if (fingerprint != null) {
      fingerprint = fingerprint.strip().toLowerCase(Locale.ROOT).replaceAll("^sha256:|:", "");
      if (!isSecure || !fingerprint.matches("[0-9a-f]{64}")) {
        throw new ChelaException(
            "A TLS fingerprint is 64 hexadecimal digits, and needs a wss:// URL");
      }
    }
  }

  /** What the command line gave. It wins over the environment and the config. */
  public record Flags(
      @Nullable String url,
      @Nullable String token,
      @Nullable String password,
      @Nullable String fingerprint) {
    @Override
    public String toString() {
      return "Flags";
    }
  }

  /**
   * Finds the Gateway as OpenClaw does. An address that is not the config's never gets the config's
   * secrets, and one from the command line does not get the environment's either.
   */
  public static GatewayAddress find(Installation installation, Flags flags) {
    if (flags.url != null) {
      return new GatewayAddress(parse(flags.url), flags.token, flags.password, flags.fingerprint);
    }
    Config config = Config.read(installation);
    Sources sources = new Sources(config, new SecretReferences(installation, config), flags);
    JsonObject gateway = config.json().object("gateway");
    String fromEnvironment = config.variables().get("OPENCLAW_GATEWAY_URL");
    if (fromEnvironment != null) {
      return sources.address(fromEnvironment, JsonObject.EMPTY, JsonObject.EMPTY, () -> null);
    }
    JsonObject remote = gateway.object("remote");
    if ("remote".equals(gateway.get("mode")) && remote.get("url") instanceof String url) {
      return sources.address(
          config.variables().resolve(url),
          remote,
          gateway.object("auth"),
          () ->
              remote.get("tlsFingerprint") instanceof String pin
                  ? config.variables().resolve(pin)
                  : null);
    }
    Object port =
        Objects.requireNonNullElse(
            config.variables().get("OPENCLAW_GATEWAY_PORT"), gateway.getOrDefault("port", 18789));
    JsonObject tls = gateway.object("tls");
    return sources.address(
        (tls.isTrue("enabled") ? "wss" : "ws") + "://127.0.0.1:" + port,
        gateway.object("auth"),
        remote,
        () ->
            tls.isTrue("enabled")
                ? fingerprintOf(
                    installation, config.variables().resolve(tls.string("certPath", "")))
                : null);
  }

  /** Leaves out the secrets, and a query, which may be one. */
  @Override
  public String toString() {
    return url.getScheme() + "://" + url.getAuthority();
  }

  private record Sources(Config config, SecretReferences references, Flags flags) {
    GatewayAddress address(
        String url, JsonObject first, JsonObject second, Supplier<@Nullable String> pin) {
      boolean isGiven = flags.token != null || flags.password != null;
      String mode = first.string("mode", "");
      return new GatewayAddress(
          parse(url),
          isGiven || mode.equals("password") ? flags.token : secret("token", first, second),
          isGiven || mode.equals("token") ? flags.password : secret("password", first, second),
          flags.fingerprint != null ? flags.fingerprint : pin.get());
    }

    private @Nullable String secret(String kind, JsonObject first, JsonObject second) {
      Object variable = config.variables().get("OPENCLAW_GATEWAY_" + kind.toUpperCase(Locale.ROOT));
      boolean isRemotePassword = kind.equals("password") && first.containsKey("url");
      return Stream.of(
              isRemotePassword ? variable : null, first.get(kind), variable, second.get(kind))
          .filter(source -> source != null && !source.equals(""))
          .findFirst()
          .map(source -> references.resolve(source, "the Gateway's " + kind))
          .orElse(null);
    }
  }

  private static URI parse(String url) {
    try {
      return new URI(url.strip());
    } catch (URISyntaxException e) {
      throw new ChelaException(FORM);
    }
  }

  /** A local Gateway signs its own certificate, which is on this machine's disk. */
  private static String fingerprintOf(Installation installation, String certPath) {
    Path file =
        certPath.isEmpty()
            ? installation.stateFolder().resolve("gateway/tls/gateway-cert.pem")
            : installation.expand(certPath);
    try (InputStream pem = Files.newInputStream(file)) {
      return DeviceKey.sha256(
          CertificateFactory.getInstance("X.509").generateCertificate(pem).getEncoded());
    } catch (IOException e) {
      throw ChelaException.cannotRead(file, e);
    } catch (GeneralSecurityException e) {
      throw new ChelaException(file + " is not a certificate: " + e.getMessage(), e);
    }
  }

  private static boolean isPrivate(String host) {
    if (!host.matches("\\d+(\\.\\d+){3}|\\[.*")) {
      return host.matches("(?i)localhost|.*\\.(local|ts\\.net)\\.?");
    }
    try {
      // The host is an IP literal here, so this makes no DNS query.
      InetAddress address = InetAddress.getAllByName(host)[0];
      byte[] bytes = address.getAddress();
      boolean isOverlay =
          bytes.length == 4
              ? bytes[0] == 100 && (bytes[1] & 0xc0) == 64
              : (bytes[0] & 0xfe) == 0xfc;
      return isOverlay
          || address.isLoopbackAddress()
          || address.isSiteLocalAddress()
          || address.isLinkLocalAddress();
    } catch (UnknownHostException e) {
      return false;
    }
  }
}
