package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.rig.Rig;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which URIs count as one resource, for hiding it and for subscribing to it. */
class ResourceSpellingsTest extends Rig {
  private static final Handler OPEN = Handler.allowingPaths((values, context) -> "open");

  @ParameterizedTest
  @CsvSource({
    "users://{id}?view=admin, users://{id}{?view}, users://7, users://7?x&view=ADMIN",
    "users://{id}?view=admin, users://{id}{?view}, users://7?view=short, users://7?x&view=admin",
    "users://{id}?key={key}, users://{id}{?key}, users://7?lang=fr, users://7?x&key=1",
    "users://{id}{#part}, users://{id}, users://7, users://7#pay",
    "item://x?id=1, item://x{?id}, item://x?id=10, item://x?id=1&x",
    "doc://x#pay, doc://x{#part}, doc://x#intro, doc://x#Pay",
    "files://hr/{name}, files://{+path}, files://a#b, files://a#/../hr/pay",
    "files://hr/{name}, files://{+path}, files://a?b, files://a?/../hr/pay"
  })
  void onlyWhatIsHiddenIsWithheld(String hidden, String wider, String open, String withheld) {
    McpClient client =
        asBob(
            server()
                .resource(ResourceDefinition.of(hidden, "h", ""), (values, context) -> "private")
                .resource(ResourceDefinition.of(wider, "w", ""), OPEN)
                .filter((caller, entry) -> entry.name().equals("w"))
                .build());

    assertThat(client.readResource(open).get(0).text()).isEqualTo("open");
    assertThatThrownBy(() -> client.readResource(withheld)).hasMessageContaining("not found");
  }

  @Test
  void aSubscriptionEndsInAnySpelling() throws Exception {
    McpServer server = server().resource(ResourceDefinition.of("m://{n}", "m", ""), OPEN).build();
    McpClient client =
        closing(client(InMemoryTransport.to(server)).revision(Revision.V2025_11_25).connect());
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    for (String uri : List.of("m://café", "m://thé", "m://th%C3%A9")) {
      client.subscribe(uri, () -> heard.add(uri));
    }

    client.request("resources/unsubscribe", JsonObject.of("uri", "m://caf%C3%A9"));
    client.request("resources/unsubscribe", JsonObject.of("uri", "m://thé"));
    server.resourceUpdated("m://café");
    server.resourceUpdated("m://thé");

    assertThat(take(heard)).isEqualTo("m://th%C3%A9");
    assertThat(List.copyOf(traffic.received))
        .filteredOn(message -> message.toString().contains("resources/updated"))
        .hasSize(1);
  }

  @Test
  void aNewSubscriptionHearsOfASecondDeletion() throws Exception {
    AtomicReference<String> note = new AtomicReference<>("text");
    McpServer server =
        server()
            .resource(ResourceDefinition.of("n://1", "n", ""), (values, context) -> note.get())
            .build();
    McpClient client = asBob(server);
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    client.subscribe("n://1", () -> heard.add("deleted"));

    for (int round = 0; round < 2; round++) {
      note.set(null);
      server.resourceUpdated("n://1");
      assertThat(take(heard)).isEqualTo("deleted");
      client.request("resources/unsubscribe", JsonObject.of("uri", "n://1"));
      note.set("text");
      client.request("resources/subscribe", JsonObject.of("uri", "n://1"));
    }
  }

  @Test
  void theReadForASessionsSubscriptionKnowsItsClient() throws Exception {
    BlockingQueue<JsonObject> clients = new LinkedBlockingQueue<>();
    McpServer server =
        server()
            .resource(
                ResourceDefinition.of("n://1", "n", ""),
                (values, context) -> clients.add(context.clientInfo().json()))
            .build();
    McpClient client = asBob(server);
    client.readResource("n://1");
    JsonObject declared = take(clients);

    client.subscribe("n://1", () -> {});
    server.resourceUpdated("n://1");

    assertThat(List.of(take(clients), take(clients))).containsOnly(declared);
  }

  private McpClient asBob(McpServer server) {
    return closing(
        client(InMemoryTransport.to(server).as(Caller.named("bob")))
            .revision(Revision.V2025_11_25)
            .connect());
  }
}
