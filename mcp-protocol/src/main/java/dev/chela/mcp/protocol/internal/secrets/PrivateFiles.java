package dev.chela.mcp.protocol.internal.secrets;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;

/** Files that only their owner can read, and that a crash leaves either old or new. */
public final class PrivateFiles {
  /** A temporary file of this age has no writer any more. */
  public static final Duration ABANDONED = Duration.ofMinutes(5);

  private PrivateFiles() {}

  /** A file's next contents, whole on the disk. Closing discards them, unless they are in place. */
  public static final class Draft implements Closeable {
    private final Path file;
    private final Path next;

    private Draft(Path file, Path next) {
      this.file = file;
      this.next = next;
    }

    /** Puts the contents in place at one stroke, which takes no more room. */
    public void commit() throws IOException {
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
      try (FileChannel entries = FileChannel.open(folderOf(file), StandardOpenOption.READ)) {
        entries.force(true);
      } catch (IOException e) {
        // Windows cannot open a folder. The file is whole in any case.
      }
    }

    @Override
    public void close() {
      // If this fails, a later writer removes it.
      next.toFile().delete();
    }
  }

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
    try (Draft draft = draft(file, contents)) {
      draft.commit();
    }
  }

  /** Writes a file's next contents beside it. */
  public static Draft draft(Path file, byte[] contents) throws IOException {
    removeLeftovers(file, System.currentTimeMillis() - ABANDONED.toMillis());
    // A temporary file is owner-only from its first moment, where there are POSIX permissions.
    Path next = Files.createTempFile(folderOf(file), file.getFileName() + ".", ".tmp");
    Draft draft = new Draft(file, next);
    try {
      restrict(next);
      // Unlike a channel, a stream is not closed by an interrupt.
      try (FileOutputStream out = new FileOutputStream(next.toFile())) {
        out.write(contents);
        out.getFD().sync();
      }
      return draft;
    } catch (IOException | RuntimeException e) {
      draft.close();
      throw e;
    }
  }

  /** Removes the drafts of writers that were killed. The caller's lock must keep out live ones. */
  public static void removeLeftovers(Path file) throws IOException {
    removeLeftovers(file, Long.MAX_VALUE);
  }

  private static void removeLeftovers(Path file, long writtenBefore) throws IOException {
    // The random number is long, unlike one in a name that a person chose.
    Pattern ours = Pattern.compile(Pattern.quote(file.getFileName() + ".") + "\\d{10,}\\.tmp");
    try (DirectoryStream<Path> siblings = Files.newDirectoryStream(folderOf(file))) {
      for (Path sibling : siblings) {
        if (ours.matcher(sibling.getFileName().toString()).matches()
            && sibling.toFile().lastModified() < writtenBefore) {
          sibling.toFile().delete();
        }
      }
    }
  }

  private static Path folderOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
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
