package dev.chela.mcp.protocol;

/** A listener that has been registered. */
@FunctionalInterface
public interface Registration extends AutoCloseable {
  /** Withdraws the listener. Later calls do nothing. */
  @Override
  void close();
}
