package dev.chela.mcp.http.internal.serving;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.transport.Exchange;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What every binding can tell a handler of the HTTP request that a message came in. */
abstract class HttpExchange implements Exchange {
  final HttpCall call;

  HttpExchange(HttpCall call) {
    this.call = call;
  }

  @Override
  public final Registration outlive(Supplier<CompletableFuture<?>> abandon) {
    return requireNonNull(call.owner).held.add(abandon);
  }

  @Override
  public final Caller caller() {
    return call.caller;
  }

  @Override
  public final Map<String, String> headers() {
    return call.headers();
  }

  @Override
  public final @Nullable Executor threadContext() {
    return call.threadContext;
  }
}
