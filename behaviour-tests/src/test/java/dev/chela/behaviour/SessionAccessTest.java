package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.RawHttp;
import dev.chela.testing.rig.Guarded;
import dev.chela.testing.rig.Hosts;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a session gives to its owner's other tokens, and to other users. */
@Execution(ExecutionMode.CONCURRENT)
class SessionAccessTest extends Guarded {
  private final String wide = token("wide", "hr");
  private final String narrow = token("narrow");
  private McpServer server;
  private URI first;
  private URI second;

  private void serve(boolean twoNodes) {
    Store store = twoNodes ? sharedStore() : Store.inMemory();
    server = office().store(store).build();
    first = Hosts.jetty(closing(McpEndpoint.of(server)));
    second = twoNodes ? Hosts.jetty(closing(McpEndpoint.of(office().store(store).build()))) : first;
  }

  private void subscribe(URI node, String token, String... names) {
    for (String name : names) {
      assertThat(post(node, token, SUBSCRIBE.formatted(name)).json()).containsKey("result");
    }
  }

  /** Returns the resources that a stream names, up to the one that anyone may read. */
  private static List<String> updatesUpToMenu(RawHttp stream) {
    List<String> uris = new ArrayList<>();
    while (!uris.contains("hr://menu")) {
      String data = stream.event().get("data");
      if (data.contains("resources/updated")) {
        uris.add(JsonObject.parse(data).object("params").string("uri"));
      }
    }
    return uris;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallIsResumedOnlyWithTheScopesThatItWasMadeWith(boolean twoNodes) {
    serve(twoNodes);
    initialize(first, wide);
    RawHttp call = post(first, wide, REPORT);
    String resume = readUntil(call, "early");

    RawHttp refused = get(second, narrow, resume);
    assertThat(refused.status()).isEqualTo(403);
    assertThat(refused.error().string("message")).isEqualTo("This needs the scope: hr");
    released.countDown();
    assertThat(call.rest().toString()).contains("salaries");
    assertThat(get(second, narrow, resume).status()).isEqualTo(403);
    assertThat(get(second, token("wider", "hr", "more"), resume).rest().toString())
        .contains("late", "salaries");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void changesGoByTheLatestToken(boolean twoNodes) {
    serve(twoNodes);
    initialize(first, wide);
    subscribe(first, wide, "pay", "menu");
    RawHttp stream = get(first, wide);
    stream.status();

    assertThat(post(second, narrow, PING).status()).isEqualTo(200);
    server.resourceUpdated("hr://pay");
    server.resourceUpdated("hr://menu");

    assertThat(updatesUpToMenu(stream)).containsExactly("hr://menu");
  }

  @Test
  void changesAreNotReplayedToATokenWithFewerScopes() {
    serve(false);
    initialize(first, wide);
    subscribe(first, wide, "pay", "menu");
    RawHttp stream = get(first, wide);
    String resume = "Last-Event-ID: " + stream.event().get("id");
    server.resourceUpdated("hr://pay");
    // Each resource is checked on a thread of its own, so two updates could come in either order.
    assertThat(stream.message().object("params")).containsEntry("uri", "hr://pay");
    server.resourceUpdated("hr://menu");
    assertThat(updatesUpToMenu(stream)).containsExactly("hr://menu");

    assertThat(updatesUpToMenu(get(first, narrow, resume))).containsExactly("hr://menu");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStreamWhoseTokenLacksANewScopeIsOpenedAgainAndMissesNothing(boolean twoNodes) {
    serve(twoNodes);
    initialize(first, narrow);
    RawHttp stream = get(first, narrow);
    String resume = "Last-Event-ID: " + stream.event().get("id");

    subscribe(second, wide, "pay");
    server.resourceUpdated("hr://pay");

    assertThat(stream.rest()).isEmpty();
    assertThat(get(first, wide, resume).message().toString()).contains("hr://pay");
  }

  @Test
  void aStrangerDoesNotKeepASessionAlive() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    URI uri = Hosts.jetty(closing(McpEndpoint.of(office().clock(now::get).build())));
    tokens.put("bob", Caller.named("bob"));
    initialize(uri, wide);

    for (int i = 0; i < 10; i++) {
      assertThat(post(uri, "bob", PING).status()).isEqualTo(404);
      now.set(now.get().plus(Duration.ofMinutes(7)));
    }

    assertThat(post(uri, wide, PING).status()).isEqualTo(404);
  }

  @Test
  void aSessionExpiresAnHourAfterItsLastUseByTheClock() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    URI uri = Hosts.jetty(closing(McpEndpoint.of(office().clock(now::get).build())));
    initialize(uri, wide);

    for (int i = 0; i < 2; i++) {
      now.set(now.get().plus(Duration.ofMinutes(59)));
      assertThat(post(uri, wide, PING).status()).isEqualTo(200);
    }
    now.set(now.get().plus(Duration.ofMinutes(61)));

    assertThat(post(uri, wide, PING).status()).isEqualTo(404);
  }

  @Test
  void aSessionThatTheFirstReleaseStoredOpensForItsOwner() {
    serve(false);
    initialize(first, wide);
    JsonObject record = server.store().get("session:test:" + session);
    session = "0123456789abcdef0123456789abcdef";
    server
        .store()
        .put(
            "session:test:" + session,
            record.without("scopes").without("generation"),
            Duration.ofMinutes(1));
    tokens.put("bob", Caller.named("bob", "hr"));

    assertThat(post(first, "bob", PING).status()).isEqualTo(404);
    subscribe(first, wide, "pay");
  }
}
