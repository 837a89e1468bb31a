package dev.chela.openclaw.diagnosis;

/**
 * Something wrong with a saved server, and what to do.
 *
 * @param isError whether it surely does not work as meant
 */
public record Issue(boolean isError, String message) {
  static Issue error(String message) {
    return new Issue(true, message);
  }

  static Issue warning(String message) {
    return new Issue(false, message);
  }
}
