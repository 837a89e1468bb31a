package dev.chela.mcp.protocol;

/** A {@link Store} cannot be reached. Over HTTP, the request that needed it gets 503. */
public final class StoreException extends RpcException {
  /** Makes the exception. Its message goes to clients, so the cause belongs in the log. */
  public StoreException() {
    super(OVERLOADED, "The server cannot reach its store just now, and did not run this request");
  }
}
