package dev.chela.mcp.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.testing.BaseRig;
import dev.chela.testing.CapturedLog;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Whatever is thrown, as Kotlin throws checked exceptions, a call gets a reply and ends. */
class CallEndingTest extends BaseRig {
  private final CapturedLog log = closing(new CapturedLog());
  private final McpServer.Builder builder =
      McpServer.builder("test", "1.0").add(this).maxCallsInFlight(1);

  @Tool
  String hello() {
    return "hello";
  }

  @Tool
  CompletableFuture<String> later() {
    return CompletableFuture.supplyAsync(() -> "later");
  }

  @Tool
  String odd() throws Throwable {
    throw new Throwable("secret");
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> RuntimeException sneak() throws T {
    throw (T) new IOException("secret");
  }

  /** The server has one slot, so the second call shows that the first has given it back. */
  private void assertFailsAndEnds(DirectClient client, String method, String params)
      throws Exception {
    for (int i = 0; i < 2; i++) {
      assertThat(client.ask(method, params).toString())
          .contains(" failed with java.io.IOException. The server's log has the details")
          .doesNotContain("secret");
    }
    assertThat(client.connection.drain()).succeedsWithin(Duration.ofSeconds(20));
    assertThat(log.text()).contains("failed (reference ");
  }

  @Test
  void anInterceptorThrowsBeforeTheHandler() throws Exception {
    builder.intercept(
        (request, next) -> {
          throw sneak();
        });

    assertFailsAndEnds(new DirectClient(builder.build()), "tools/call", "{'name':'hello'}");
  }

  @Test
  void anInterceptorThrowsAfterAFuture() throws Exception {
    builder.intercept(
        (request, next) -> {
          var unused = next.proceed(request);
          throw sneak();
        });

    assertFailsAndEnds(new DirectClient(builder.build()), "tools/call", "{'name':'later'}");
  }

  @Test
  void aFilterThrows() throws Exception {
    builder.filter(
        (caller, definition) -> {
          throw sneak();
        });

    assertFailsAndEnds(new DirectClient(builder.build()), "tools/call", "{'name':'hello'}");
    assertFailsAndEnds(new DirectClient(builder.build()), "tools/list", "{}");
    builder.intercept((request, next) -> next.proceed(request));
    assertFailsAndEnds(new DirectClient(builder.build()), "tools/call", "{'name':'hello'}");
  }

  @Test
  void aThreadContextThrows() throws Exception {
    DirectClient client = new DirectClient(builder.build());
    client.threadContext =
        work -> {
          throw sneak();
        };

    assertFailsAndEnds(client, "tools/call", "{'name':'hello'}");
  }

  @Test
  void aNotificationHandlerThrows() throws Exception {
    DirectClient client =
        new DirectClient(
            builder
                .onNotification(
                    "ring",
                    params -> {
                      throw sneak();
                    })
                .build());
    client.deliver(new Message.Notification("ring", JsonObject.EMPTY));

    assertThat(log.text()).contains("The handler of ring failed");
    assertThat(new ToolResult(client.call("hello")).text()).isEqualTo("hello");
  }

  @Test
  void aHandlerThrowsWhatIsNeitherExceptionNorError() throws Exception {
    DirectClient client = new DirectClient(builder.build());

    assertThat(new ToolResult(client.call("odd")).text())
        .startsWith("Tool \"odd\" failed with java.lang.Throwable.");
    assertThat(new ToolResult(client.call("hello")).text()).isEqualTo("hello");
  }
}
