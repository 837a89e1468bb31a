package dev.chela.cli;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the text files that a user names. */
public final class TextFiles {
  private TextFiles() {}

  /** Reads a UTF-8 file. Other bytes are refused, since writing them back would garble them. */
  public static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (CharacterCodingException e) {
      throw new ChelaException(file + " is not UTF-8 text. Save it again as UTF-8.", e);
    } catch (IOException e) {
      throw ChelaException.cannotRead(file, e);
    }
  }

  /** Returns the secret in a file of its own, without the line break that an editor adds. */
  public static String secret(Path file) {
    String secret = read(file).replace("\uFEFF", "").strip();
    if (secret.isEmpty()) {
      throw new ChelaException("The file " + file + " should hold a secret, but is empty");
    }
    return secret;
  }

  /** Reads the secret in a flag's file. A wrong name may be the secret, so it is not shown. */
  public static String secret(Path file, String flag) {
    if (!Files.exists(file)) {
      throw new ChelaException(flag + " names a file that does not exist");
    }
    String secret = secret(file);
    if (secret.lines().count() > 1) {
      throw new ChelaException(
          file + " has several lines, but " + flag + " takes the secret alone");
    }
    return secret;
  }
}
