package dev.chela.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.testing.Checkout;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our client finds out from a URL alone how to talk to the everything server. */
class EverythingOverHttpIT {
  @ParameterizedTest
  @CsvSource({"streamableHttp, /mcp", "sse, /sse"})
  void callsAnswersAndListens(String transport, String path, @TempDir Path home)
      throws InterruptedException {
    Path loopback = Checkout.ROOT.resolve("integration-tests/src/test/node/loopback.cjs");
    Program everything =
        Programs.npm("mcp-server-everything", home)
            .with(transport)
            .env("NODE_OPTIONS", "--require \"" + loopback + "\"");
    try (Listening server = Listening.start(everything);
        McpClient client =
            McpClient.builder(server.url().resolve(path))
                .onSampling(request -> SamplingResult.of("echo", "a pincer"))
                .connect()) {
      assertThat(server.url()).hasHost("127.0.0.1");
      assertThat(client.callTool("echo", Map.of("message", "Zoë 🦀")).text())
          .isEqualTo("Echo: Zoë 🦀");

      List<Double> steps = new ArrayList<>();
      client.callTool(
          "trigger-long-running-operation",
          Map.of("duration", 0.1, "steps", 2),
          new CallOptions().onProgress(update -> steps.add(update.done())));
      assertThat(steps).containsExactly(1.0, 2.0);

      assertThat(client.callTool("trigger-sampling-request", Map.of("prompt", "Chela?")).text())
          .contains("a pincer");

      CountDownLatch updated = new CountDownLatch(1);
      client.subscribe("demo://resource/dynamic/text/1", updated::countDown);
      client.callTool("toggle-subscriber-updates", Map.of());
      assertThat(updated.await(30, TimeUnit.SECONDS)).isTrue();
    }
  }
}
