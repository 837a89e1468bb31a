package dev.chela.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.McpServer;
import java.util.List;

/** Servers of one object each. */
final class Servers {
  private Servers() {}

  static McpServer.Builder of(Object handlers) {
    return McpServer.builder("test", "1").add(handlers);
  }

  static McpClient connect(McpServer.Builder server) {
    return McpClient.connect(InMemoryTransport.to(server.build()));
  }

  /** Returns the lines of the error that building gives. */
  static List<String> mistakes(Object handlers) {
    DeclarationException thrown =
        catchThrowableOfType(DeclarationException.class, of(handlers)::build);
    assertThat(thrown).as("a refusal").isNotNull();
    return thrown.getMessage().lines().toList();
  }

  /** Checks that each of an object's methods is refused, once, with these words. */
  static void assertAllRefused(Object handlers, String words) {
    assertThat(mistakes(handlers))
        .allSatisfy(line -> assertThat(line).contains(words))
        .hasSameSizeAs(handlers.getClass().getDeclaredMethods());
  }
}
