package dev.chela.cli.source;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;

/** Says whether another user could have put code in a place. bin/chela has the same rules. */
final class Ownership {
  private static final int STICKY = 01000;

  private final UserPrincipal user;
  private final boolean hasModes;

  /** Finds who this process is, if need be by making a file in {@code folder}. */
  Ownership(Path folder) throws IOException {
    hasModes = folder.getFileSystem().supportedFileAttributeViews().contains("unix");
    // The property user.name does not say: a container's user often has no name.
    Path process = Path.of("/proc/self");
    if (hasModes && Files.exists(process)) {
      user = Files.getOwner(process);
    } else {
      Path probe = Files.createTempFile(folder, "chela-", ".tmp");
      user = Files.getOwner(probe);
      Files.delete(probe);
    }
  }

  /** Returns whether a file is this user's, is no link, and can be written by nobody else. */
  boolean isPrivate(Path path) throws IOException {
    return !Files.isSymbolicLink(path)
        && user.equals(Files.getOwner(path, NOFOLLOW_LINKS))
        && !(hasModes && othersCanWrite(path));
  }

  /** Returns whether nobody else can move a real path away, and put another in its place. */
  boolean staysInPlace(Path path) throws IOException {
    for (Path above = path.getParent(); hasModes && above != null; above = above.getParent()) {
      boolean isOurs =
          user.equals(Files.getOwner(above)) || Files.getAttribute(above, "unix:uid").equals(0);
      // In a sticky folder, such as /tmp, only a file's owner can move it.
      boolean isSticky = ((int) Files.getAttribute(above, "unix:mode") & STICKY) != 0;
      if (!isOurs || (!isSticky && othersCanWrite(above))) {
        return false;
      }
    }
    return true;
  }

  /** Many systems give each user a group of the same name, and let it write every new file. */
  private boolean othersCanWrite(Path path) throws IOException {
    PosixFileAttributes found = Files.readAttributes(path, PosixFileAttributes.class);
    return found.permissions().contains(PosixFilePermission.OTHERS_WRITE)
        || (found.permissions().contains(PosixFilePermission.GROUP_WRITE)
            && !found.group().getName().equals(user.getName()));
  }
}
