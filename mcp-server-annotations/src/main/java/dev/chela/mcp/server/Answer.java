package dev.chela.mcp.server;

import java.util.Optional;

/**
 * What came of a {@link Question}.
 *
 * @param <T> the type of an accepted answer
 * @param outcome what the user did
 * @param value present if, and only if, the outcome is {@link Confirmation#CONFIRMED}
 */
public record Answer<T>(Confirmation outcome, Optional<T> value) {
  static <T> Answer<T> of(T value) {
    return value instanceof Confirmation said && !said.isConfirmed()
        ? refused(said)
        : new Answer<>(Confirmation.CONFIRMED, Optional.of(value));
  }

  static <T> Answer<T> refused(Confirmation outcome) {
    return new Answer<>(outcome, Optional.empty());
  }

  /** Returns whether there is a value. */
  public boolean isAccepted() {
    return value.isPresent();
  }
}
