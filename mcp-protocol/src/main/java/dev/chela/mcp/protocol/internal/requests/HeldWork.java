package dev.chela.mcp.protocol.internal.requests;

import dev.chela.mcp.protocol.Registration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Work that goes on after its exchange, which a transport ends when it stops. */
public final class HeldWork {
  private final Set<Supplier<CompletableFuture<?>>> held = ConcurrentHashMap.newKeySet();

  /** Registers the action that ends some work, until the registration is closed. */
  public Registration add(Supplier<CompletableFuture<?>> abandon) {
    held.add(abandon);
    return () -> held.remove(abandon);
  }

  public boolean isEmpty() {
    return held.isEmpty();
  }

  /** Ends it all, and gives it a second to clean up, since the JVM may exit next. */
  public void abandon() {
    if (!held.isEmpty()) {
      CompletableFuture.allOf(held.stream().map(Supplier::get).toArray(CompletableFuture<?>[]::new))
          .completeOnTimeout(null, 1, TimeUnit.SECONDS)
          .join();
    }
  }
}
