package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.testing.rig.Rig;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NegotiationTest extends Rig {
  @ParameterizedTest
  @EnumSource(Revision.class)
  void theRevisionOfOurOwnServerIsFound(Revision only) {
    McpClient client =
        closing(client(InMemoryTransport.to(server().revisions(only).build())).connect());

    assertThat(client.server().revision()).isEqualTo(only);
  }
}
