package dev.chela.cli.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.secrets.PrivateFiles;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Keeps jars by key. An entry is one file, put in place by renaming, so processes need no lock, and
 * a running server loses nothing when its entry is replaced or pruned.
 */
final class JarCache {
  private static final Duration KEPT_UNUSED = Duration.ofDays(30);
  private static final String TEMPORARY = "chela-\\d+\\.tmp";

  /** A jar's comment, which is its last bytes, holds the checksum of the rest. */
  private static final int CHECKSUM_LENGTH = 8;

  private final Path folder;

  JarCache(Path folder) {
    this.folder = folder;
  }

  /**
   * Returns the key's jar, making it of {@code contents} if it is missing or damaged, or if another
   * user could have written it.
   */
  Path get(String key, Supplier<Map<String, byte[]>> contents) {
    byte[] jar = null;
    try {
      // A user with no home folder has "?" for one.
      if (!folder.isAbsolute()) {
        throw new IOException("There is no cache folder");
      }
      PrivateFiles.createFolder(folder);
      // A link on the way could be changed between the check and the use.
      Path real = folder.toRealPath();
      Ownership ownership = new Ownership(real);
      if (!ownership.isPrivate(real) || !ownership.staysInPlace(real)) {
        Log.warn(
            "Other users can change "
                + real
                + ", so each start compiles anew. Set CHELA_CACHE to a folder of your own.");
        throw new IOException("The cache is shared");
      }
      Path entry = real.resolve(hash(key) + ".jar");
      if (isIntact(entry) && ownership.isPrivate(entry)) {
        entry.toFile().setLastModified(System.currentTimeMillis());
        return entry;
      }
      jar = pack(contents.get());
      // Clean up first, to free space. Delete only our files: the folder may hold others.
      prune(real, "[0-9a-f]{64}\\.jar", KEPT_UNUSED);
      prune(real, "[0-9a-f]{64}\\.jar\\.\\d+\\.tmp|" + TEMPORARY, PrivateFiles.ABANDONED);
      PrivateFiles.replace(entry, jar);
      return entry;
    } catch (IOException unusable) {
      return temporary(jar != null ? jar : pack(contents.get()));
    }
  }

  private Path temporary(byte[] jar) {
    try {
      Path file = Files.createTempFile("chela-", ".tmp");
      file.toFile().deleteOnExit();
      // A server that was killed has left its file.
      prune(requireNonNull(file.getParent()), TEMPORARY, KEPT_UNUSED);
      return Files.write(file, jar);
    } catch (IOException e) {
      throw new ChelaException(
          "Cannot write to "
              + folder
              + ", nor to the temporary folder. Set CHELA_CACHE to a folder that you can write to.",
          e);
    }
  }

  private static void prune(Path folder, String names, Duration age) {
    long oldest = System.currentTimeMillis() - age.toMillis();
    Pattern ours = Pattern.compile(names);
    File[] files = folder.toFile().listFiles((parent, name) -> ours.matcher(name).matches());
    for (File file : requireNonNullElse(files, new File[0])) {
      if (file.lastModified() < oldest) {
        file.delete();
      }
    }
  }

  private static byte[] pack(Map<String, byte[]> contents) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setComment("0".repeat(CHECKSUM_LENGTH));
      for (Map.Entry<String, byte[]> file : contents.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] jar = bytes.toByteArray();
    System.arraycopy(checksum(jar), 0, jar, jar.length - CHECKSUM_LENGTH, CHECKSUM_LENGTH);
    return jar;
  }

  private static boolean isIntact(Path entry) {
    try {
      byte[] jar = Files.readAllBytes(entry);
      int end = jar.length - CHECKSUM_LENGTH;
      return end > 0 && Arrays.equals(Arrays.copyOfRange(jar, end, jar.length), checksum(jar));
    } catch (IOException e) {
      return false;
    }
  }

  private static byte[] checksum(byte[] jar) {
    CRC32 crc = new CRC32();
    crc.update(jar, 0, jar.length - CHECKSUM_LENGTH);
    return HexFormat.of().toHexDigits((int) crc.getValue()).getBytes(US_ASCII);
  }

  private static String hash(String key) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JVM has SHA-256", e);
    }
  }
}
