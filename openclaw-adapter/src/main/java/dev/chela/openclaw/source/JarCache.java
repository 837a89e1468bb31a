package dev.chela.openclaw.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.openclaw.ChelaException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Keeps jars by key. An entry is one file, put in place by renaming, so processes need no lock, and
 * a running server loses nothing when its entry is replaced or pruned.
 */
final class JarCache {
  private static final Duration KEPT_UNUSED = Duration.ofDays(30);

  /** A jar's comment, which is its last bytes, holds the checksum of the rest. */
  private static final int CHECKSUM_LENGTH = 8;

  private final Path folder;

  JarCache(Path folder) {
    this.folder = folder;
  }

  /** Returns the key's jar, making it of {@code contents} if it is missing or damaged. */
  Path get(String key, Supplier<Map<String, byte[]>> contents) {
    Path entry = folder.resolve(hash(key) + ".jar");
    if (isIntact(entry)) {
      entry.toFile().setLastModified(System.currentTimeMillis());
      return entry;
    }
    byte[] jar = pack(contents.get());
    try {
      store(jar, entry);
      return entry;
    } catch (IOException unwritable) {
      try {
        return temporary(Path.of(System.getProperty("java.io.tmpdir")), jar);
      } catch (IOException e) {
        throw new ChelaException(
            "Cannot write to "
                + folder
                + ", nor to the temporary folder. Set CHELA_CACHE to a folder that you can write to.",
            e);
      }
    }
  }

  private void store(byte[] jar, Path entry) throws IOException {
    // A user with no home folder has "?" for one.
    if (!folder.isAbsolute()) {
      throw new IOException("There is no cache folder");
    }
    Files.createDirectories(folder);
    Files.move(temporary(folder, jar), entry, StandardCopyOption.ATOMIC_MOVE);
    long oldest = System.currentTimeMillis() - KEPT_UNUSED.toMillis();
    // The user may have chosen a folder that holds other things, so only our own names match.
    String ours = "{" + "[0-9a-f]".repeat(64) + ".jar,chela-*.tmp}";
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, ours)) {
      for (Path other : entries) {
        if (other.toFile().lastModified() < oldest) {
          other.toFile().delete();
        }
      }
    }
  }

  private static Path temporary(Path folder, byte[] jar) throws IOException {
    Path file = Files.createTempFile(folder, "chela-", ".tmp");
    file.toFile().deleteOnExit();
    return Files.write(file, jar);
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
