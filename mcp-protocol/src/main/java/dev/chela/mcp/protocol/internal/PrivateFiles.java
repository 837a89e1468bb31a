package dev.chela.mcp.protocol.internal;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.List;

/** Files that only their owner can read, and that a crash leaves either old or new. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Makes a folder, and any above it that is missing, for its owner alone. */
  public static void createFolder(Path folder) throws IOException {
    if (isPosix(folder)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else if (!Files.isDirectory(folder)) {
      restrict(Files.createDirectories(folder));
    }
  }

  /** Replaces a file's contents at one stroke. */
  public static void replace(Path file, byte[] contents) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    // A temporary file is owner-only from its first moment, where there are POSIX permissions.
    Path next = Files.createTempFile(folder, file.getFileName() + ".", ".tmp");
    try {
      restrict(next);
      // Unlike a channel, a stream is not closed by an interrupt.
      try (FileOutputStream out = new FileOutputStream(next.toFile())) {
        out.write(contents);
        out.getFD().sync();
      }
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(next);
    }
    try (FileChannel entries = FileChannel.open(folder, StandardOpenOption.READ)) {
      entries.force(true);
    } catch (IOException e) {
      // Windows cannot open a folder. The file is whole in any case.
    }
  }

  private static void restrict(Path path) throws IOException {
    AclFileAttributeView acl =
        isPosix(path) ? null : Files.getFileAttributeView(path, AclFileAttributeView.class);
    if (acl != null) {
      acl.setAcl(
          List.of(
              AclEntry.newBuilder()
                  .setType(AclEntryType.ALLOW)
                  .setPrincipal(acl.getOwner())
                  .setPermissions(EnumSet.allOf(AclEntryPermission.class))
                  .build()));
    }
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
