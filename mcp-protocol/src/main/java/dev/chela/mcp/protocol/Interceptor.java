package dev.chela.mcp.protocol;

import java.util.List;

/**
 * Runs around every request that a server handles or a client sends. It may observe the request,
 * change it, answer it itself or refuse it with an {@link RpcException}, and it may block.
 */
@FunctionalInterface
public interface Interceptor {
  /** Returns the result of {@code call}, usually from {@code next.proceed(call)}. */
  JsonObject intercept(Invocation call, Chain next);

  /** The remaining interceptors, and then the handler or the wire. */
  @FunctionalInterface
  interface Chain {
    /** Passes the request on and waits for its result. */
    JsonObject proceed(Invocation call);

    /** Returns a chain that runs {@code interceptors}, the first outermost, around this one. */
    default Chain behind(List<Interceptor> interceptors) {
      Chain chain = this;
      for (int i = interceptors.size() - 1; i >= 0; i--) {
        Interceptor interceptor = interceptors.get(i);
        Chain next = chain;
        chain = call -> interceptor.intercept(call, next);
      }
      return chain;
    }
  }
}
