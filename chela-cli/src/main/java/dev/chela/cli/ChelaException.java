package dev.chela.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose message tells the user all they need: the cause and, if there is one, the fix.
 */
public class ChelaException extends RuntimeException {
  /** Makes an exception with a message for the user. */
  public ChelaException(String message) {
    super(message);
  }

  /** Makes an exception with a message for the user, and a cause that {@code --verbose} shows. */
  public ChelaException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Says why a file could not be read. */
  public static ChelaException cannotRead(Object file, IOException cause) {
    return new ChelaException("Cannot read " + file + ": " + reason(cause), cause);
  }

  /** Says why a file could not be written. */
  public static ChelaException cannotWrite(Object file, IOException cause) {
    return new ChelaException("Cannot write " + file + ": " + reason(cause), cause);
  }

  /** The JDK's messages often give only the file's name. */
  private static @Nullable String reason(IOException cause) {
    return cause instanceof NoSuchFileException
        ? "no such file"
        : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
  }
}
