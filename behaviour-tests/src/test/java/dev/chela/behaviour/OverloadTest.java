package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.RawHttp;
import dev.chela.testing.rig.Rig;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class OverloadTest extends Rig {
  private final Semaphore started = new Semaphore(0);
  private final CountDownLatch released = new CountDownLatch(1);

  @Tool
  String hold() throws InterruptedException {
    started.release();
    released.await();
    return "done";
  }

  @Test
  void aBusyCallerGets429AndAFullServer503() throws Exception {
    McpServer server =
        server(this).maxCallsPerCaller(1).maxCallsInFlight(2).authenticate(Caller::named).build();
    URI uri = closing(McpHttpServer.builder().serve("/mcp", server).start()).uri("/mcp");
    CompletableFuture<String> first = hold(uri, "a");
    assertRefused(uri, "a", 429, "maxCallsPerCaller");
    CompletableFuture<String> second = hold(uri, "b");
    assertRefused(uri, "c", 503, "maxCallsInFlight");

    released.countDown();
    assertThat(List.of(first.join(), second.join(), hold(uri, "a").join(), hold(uri, "c").join()))
        .containsOnly("done");
  }

  private CompletableFuture<String> hold(URI uri, String caller) throws InterruptedException {
    McpClient client =
        closing(McpClient.connect(HttpTransport.to(uri).header("Authorization", caller)));
    CompletableFuture<String> call =
        CompletableFuture.supplyAsync(
            () -> client.callTool("hold", Map.of()).text(), Threads::execute);
    started.acquire();
    return call;
  }

  private static void assertRefused(URI uri, String caller, int status, String setting)
      throws IOException {
    String initialize =
        "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'2025-11-25'}}"
            .replace('\'', '"');
    try (RawHttp response =
        new RawHttp(
            "POST",
            uri,
            initialize,
            "Authorization: " + caller,
            "Content-Type: application/json",
            "Accept: application/json")) {
      assertThat(response.status()).isEqualTo(status);
      assertThat(response.header("Retry-After")).isEqualTo("1");
      assertThat(response.error().string("message")).contains(setting);
    }
  }
}
