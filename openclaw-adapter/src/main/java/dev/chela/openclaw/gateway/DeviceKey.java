package dev.chela.openclaw.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.secrets.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/** The Ed25519 key by which a Gateway knows this installation, once it has been paired. */
final class DeviceKey {
  private static final int FORMAT = 1;
  private static final String ALGORITHM = "Ed25519";
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  final String id;
  final String publicKey;
  private final PrivateKey privateKey;

  private DeviceKey(JsonObject stored) throws GeneralSecurityException {
    publicKey = stored.string("publicKey", "");
    id = sha256(Base64.getUrlDecoder().decode(publicKey));
    privateKey =
        KeyFactory.getInstance(ALGORITHM)
            .generatePrivate(
                new PKCS8EncodedKeySpec(
                    Base64.getUrlDecoder().decode(stored.string("privateKey", ""))));
  }

  /** Reads the key in a folder, making it first if there is none. */
  static synchronized DeviceKey in(Path folder) {
    Path file = folder.resolve("device.json");
    try {
      if (!Files.exists(file)) {
        create(folder, file);
      }
      JsonObject stored = JsonObject.parse(TextFiles.read(file));
      if (!Integer.valueOf(FORMAT).equals(stored.get("format"))) {
        throw new ChelaException(file + " was written by a newer Chela");
      }
      return new DeviceKey(stored);
    } catch (IOException e) {
      throw new ChelaException("Cannot write " + file + ": " + e, e);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      // The cause is left out, because its message would quote the private key.
      throw new ChelaException(
          file + " is damaged. Delete it to get a new key, which has to be paired again.");
    }
  }

  String sign(String text) {
    try {
      Signature signature = Signature.getInstance(ALGORITHM);
      signature.initSign(privateKey);
      signature.update(text.getBytes(UTF_8));
      return BASE64.encodeToString(signature.sign());
    } catch (GeneralSecurityException e) {
      throw new ChelaException("Cannot sign with the device key: " + e, e);
    }
  }

  static String sha256(byte[] bytes) throws GeneralSecurityException {
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
  }

  /** Bridges that start together must agree on one key, or one's pairing would be lost. */
  private static void create(Path folder, Path file) throws IOException, GeneralSecurityException {
    PrivateFiles.createFolder(folder);
    try (FileChannel lockFile =
            FileChannel.open(
                folder.resolve("device.lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE);
        FileLock ignored = lockFile.lock()) {
      PrivateFiles.removeLeftovers(file);
      if (!Files.exists(file)) {
        KeyPair pair = KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
        byte[] x509 = pair.getPublic().getEncoded();
        JsonObject stored =
            JsonObject.of(
                "format",
                FORMAT,
                "publicKey",
                BASE64.encodeToString(Arrays.copyOfRange(x509, x509.length - 32, x509.length)),
                "privateKey",
                BASE64.encodeToString(pair.getPrivate().getEncoded()));
        PrivateFiles.replace(file, stored.toString().getBytes(UTF_8));
      }
    }
  }
}
