package dev.chela.mcp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.requests.ResumableCall;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kotlin lets any callback throw a checked exception. */
@Timeout(15)
class CheckedExceptionsTest {
  private final StubServer server = new StubServer();

  @Test
  void aHandlerThatThrowsStillGivesAReply() throws Exception {
    try (McpClient client = server.client().roots(() -> fail()).connect()) {
      assertThat(((Message.Failure) server.ask("roots/list")).error())
          .hasMessage("The client failed with java.io.IOException");
    }
  }

  @Test
  void aListenerThatThrowsIsRunAgain() throws Exception {
    try (McpClient client = server.client().connect()) {
      Semaphore ran = new Semaphore(0);
      client.onToolsChanged(
          () -> {
            ran.release();
            fail();
          });
      for (int i = 0; i < 2; i++) {
        server.changeTools();
        ran.acquire();
      }
    }
  }

  @Test
  void aProgressListenerThatThrowsCancelsTheTask() {
    try (McpClient client = server.client().connect()) {
      CallOptions options = new CallOptions().onProgress(update -> fail());

      assertThatThrownBy(() -> client.callTool("slow", Map.of(), options))
          .isInstanceOf(IOException.class);
      assertThat(server.methods).contains("tasks/cancel");
    }
  }

  @Test
  void aForwarderThatThrowsDoesNotStopTheReader() {
    Forwarder forwarder =
        new Forwarder() {
          @Override
          public JsonObject ask(String method, JsonObject params) {
            return fail();
          }

          @Override
          public void tell(String method, JsonObject params) {
            fail();
          }
        };
    try (McpClient client = server.client().forwardTo(forwarder).connect()) {
      server.changeTools();

      assertThat(client.listTools()).hasSize(1);
    }
  }

  @Test
  void anInterceptorThatThrowsFailsACataloguesListing() {
    try (Catalogue catalogue = Catalogue.create()) {
      catalogue.put("stub", server.client().intercept((call, next) -> fail()));

      assertThatThrownBy(() -> catalogue.find("stub__slow"))
          .isInstanceOf(McpException.class)
          .hasMessage("The disk is full");
    }
  }

  @Test
  void aRelayedCallThatThrowsEnds() {
    assertThatThrownBy(() -> new ResumableCall().start(() -> fail(), new Cancellation()))
        .hasRootCauseMessage("The disk is full");
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T, E extends Exception> T fail() throws E {
    throw (E) new IOException("The disk is full");
  }
}
