package dev.chela.mcp.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Credentials;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.RawHttp;
import dev.chela.testing.rig.Guarded;
import dev.chela.testing.rig.Hosts;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a response that is open when its token expires or is revoked. */
@Execution(ExecutionMode.CONCURRENT)
class AccessEndsTest extends Guarded {
  private static final String META =
      "'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28','progressToken':1,"
          + "'io.modelcontextprotocol/logLevel':'info',"
          + "'io.modelcontextprotocol/clientCapabilities':{}}";

  private final String fresh = token("fresh", "hr");
  private final McpServer server = office().build();

  private URI serve() {
    return Hosts.jetty(closing(McpEndpoint.of(server)));
  }

  private URI serveOlderSse() {
    return Hosts.jetty(closing(McpEndpoint.builder(server).olderSse().build()));
  }

  private RawHttp listen(URI uri, String token) {
    revision = "2026-07-28";
    RawHttp stream =
        post(
            uri,
            token,
            "{'jsonrpc':'2.0','id':1,'method':'subscriptions/listen','params':{"
                + "'notifications':{'resourceSubscriptions':['hr://pay']},%s}}".formatted(META),
            "Mcp-Method: subscriptions/listen");
    readUntil(stream, "acknowledged");
    return stream;
  }

  private RawHttp report(URI uri, String token) {
    if (revision.equals("2026-07-28")) {
      String body = REPORT.replace("'report'", "'report'," + META);
      return post(uri, token, body, "Mcp-Method: tools/call", "Mcp-Name: report");
    }
    initialize(uri, fresh);
    return post(uri, token, REPORT.replace("'report'", "'report','_meta':{'progressToken':1}"));
  }

  /** Waits until a token has expired, and the server has seen that. */
  private void awaitExpiry(String token) throws InterruptedException {
    eventually(() -> assertThat(remembered("Bearer " + token)).isNull());
    Thread.sleep(400);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theGetStreamEndsAndKeepsChangesForAFreshToken(boolean onTomcat) {
    URI uri = onTomcat ? Hosts.tomcat(closing(McpEndpoint.of(server))) : serve();
    initialize(uri, fresh);
    post(uri, fresh, SUBSCRIBE.formatted("pay")).json();

    assertThat(get(uri, expiring()).rest()).isEmpty();
    server.resourceUpdated("hr://pay");

    readUntil(get(uri, fresh), "hr://pay");
  }

  @ParameterizedTest
  @ValueSource(strings = {"revoked", "narrowed", "renamed"})
  void aSubscriptionEndsWhenItsTokenNoLongerGivesWhatItDid(String change) {
    RawHttp stream = listen(serve(), fresh);

    switch (change) {
      case "revoked" -> tokens.remove(fresh);
      case "narrowed" -> token(fresh);
      default -> tokens.put(fresh, Caller.named("bob", "hr"));
    }

    assertThat(stream.rest()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aProvidersTokenEndsItsSubscription(boolean introspects) throws Exception {
    Provider provider = closing(new Provider());
    URI audience = URI.create("https://hr.example/mcp");
    ResourceServer.Builder protection = ResourceServer.builder(provider.issuer(), audience);
    ResourceServer guard = (introspects ? protection.introspect("id", "pw") : protection).build();
    URI uri = Hosts.jetty(closing(McpEndpoint.of(office().authenticate(guard).build())));
    JsonObject claims = provider.claims("ada", audience, "hr").with("active", true);
    provider.overrides.put("/introspect", "200 " + claims);
    RawHttp lasting = listen(uri, provider.sign(claims));

    JsonObject brief = claims.with("exp", System.currentTimeMillis() / 1000.0 + 3);
    provider.overrides.put("/introspect", "200 " + brief);

    assertThat(listen(uri, introspects ? "opaque" : provider.sign(brief)).rest()).isEmpty();
    assertThat(lasting.isSilent()).isTrue();
  }

  @Test
  void aJwtThatSomethingElseHasCheckedEndsItsSubscription() throws Exception {
    Provider provider = closing(new Provider());
    McpServer trusting = office().authenticate(header -> Caller.named("ada", "hr")).build();
    URI uri = Hosts.tomcat(closing(McpEndpoint.of(trusting)));
    listen(uri, "not.a.jwt");

    String jwt = provider.sign(JsonObject.of("exp", System.currentTimeMillis() / 1000.0 + 3));

    assertThat(listen(uri, jwt).rest()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallThatCanBeResumedWaitsForAFreshToken(boolean twoNodes) {
    Store store = twoNodes ? sharedStore() : Store.inMemory();
    URI first = Hosts.jetty(closing(McpEndpoint.of(office().store(store).build())));
    URI second =
        twoNodes ? Hosts.jetty(closing(McpEndpoint.of(office().store(store).build()))) : first;
    RawHttp call = report(first, expiring());
    String resume = readUntil(call, "early");
    assertThat(call.rest()).isEmpty();

    RawHttp resumed = get(second, token("doomed", "hr"), resume);
    assertThat(resumed.status()).isEqualTo(200);
    tokens.remove("doomed");
    assertThat(resumed.rest()).isEmpty();
    released.countDown();

    assertThat(get(second, fresh, resume).rest().toString()).contains("late", "salaries");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2025-06-18", "2026-07-28"})
  void aCallThatCannotBeResumedGetsOnlyItsReplyAfterExpiry(String revision) throws Exception {
    this.revision = revision;
    RawHttp call = report(serve(), expiring());
    readUntil(call, "early");

    awaitExpiry("expiring");
    released.countDown();

    assertThat(call.rest().toString()).contains("progress", "salaries").doesNotContain("late");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2025-06-18", "2026-07-28"})
  void aCallThatCannotBeResumedFailsWhenItsTokenIsRevoked(String revision) throws Exception {
    this.revision = revision;
    RawHttp call = report(serve(), token("doomed", "hr"));
    readUntil(call, "early");

    tokens.remove("doomed");

    List<JsonObject> rest = call.rest();
    assertThat(rest).hasSize(1);
    assertThat(rest.get(0).object("error"))
        .containsEntry("code", AccessException.CODE)
        .containsEntry(
            "message",
            "The caller's access ended while this request ran. It may have had its effect");
    if (session.isEmpty()) {
      await(interrupted);
    }
  }

  @Test
  void aRevokedCallGetsNoStatusThatWouldHaveItSentAgain() throws Exception {
    URI uri = serve();
    initialize(uri, fresh);
    RawHttp call = post(uri, token("doomed", "hr"), REPORT, "Accept: application/json");
    await(running);

    tokens.remove("doomed");

    assertThat(call.status()).isEqualTo(200);
    assertThat(call.error()).containsEntry("code", AccessException.CODE);
  }

  @Test
  void anOlderStreamAsksForAFreshTokenAndEndsWithoutOne() throws Exception {
    revision = "2024-11-05";
    URI uri = serveOlderSse();
    RawHttp stream = get(uri, fresh);
    URI posts = uri.resolve(stream.event().get("data"));
    post(posts, fresh, initialize()).status();
    post(posts, expiring(), SUBSCRIBE.formatted("pay")).status();

    readUntil(stream, "\"ping\"");
    server.resourceUpdated("hr://pay");
    assertThat(stream.isSilent()).isTrue();
    post(posts, fresh, PING).status();
    readUntil(stream, "hr://pay");

    tokens.remove(fresh);
    readUntil(stream, "\"ping\"");
    server.resourceUpdated("hr://pay");
    assertThat(stream.rest()).isEmpty();
  }

  @Test
  void aSubscriptionOnAnOlderStreamEndsWhenALaterTokenHasFewerScopes() {
    revision = "2026-07-28";
    URI uri = serveOlderSse();
    RawHttp stream = get(uri, fresh);
    URI posts = uri.resolve(stream.event().get("data"));
    String listen =
        "{'jsonrpc':'2.0','id':1,'method':'subscriptions/listen','params':{"
            + "'notifications':{'resourceSubscriptions':['hr://pay']},%s}}".formatted(META);
    post(posts, fresh, listen).status();
    readUntil(stream, "acknowledged");

    post(posts, token("narrow"), "{'jsonrpc':'2.0','method':'notifications/any'}").status();
    server.resourceUpdated("hr://pay");

    assertThat(stream.message().object("error"))
        .containsEntry("message", "This needs the scope: hr");
  }

  @ParameterizedTest
  @CsvSource({"V2026_07_28,false", "V2025_11_25,false", "V2024_11_05,true", "V2026_07_28,true"})
  void ourClientLosesNothing(Revision revision, boolean olderSse) throws Exception {
    AtomicReference<String> token = new AtomicReference<>(fresh);
    HttpTransport transport =
        HttpTransport.to(olderSse ? serveOlderSse() : serve())
            .credentials(new Bearer(token::get, () -> token.set(fresh)));
    McpClient client =
        closing(client(olderSse ? transport.olderSse() : transport).revision(revision).connect());
    token.set(expiring());
    CountDownLatch heard = new CountDownLatch(1);
    client.subscribe("hr://pay", heard::countDown);
    var call = inBackground(() -> client.callTool("report", Map.of()));
    await(running);

    awaitExpiry("expiring");
    server.resourceUpdated("hr://pay");
    released.countDown();

    assertThat(call.get().text()).isEqualTo("salaries");
    await(heard);
  }

  @Test
  void ourClientResumesWithTheTokenThatItsSupplierHasByThen() throws Exception {
    AtomicReference<String> token = new AtomicReference<>(fresh);
    HttpTransport transport =
        HttpTransport.to(serve()).headers(() -> Map.of("Authorization", "Bearer " + token.get()));
    McpClient client = closing(client(transport).revision(Revision.V2025_11_25).connect());
    token.set(expiring());
    var call = inBackground(() -> client.callTool("report", Map.of()));
    await(running);
    token.set(fresh);

    awaitExpiry("expiring");
    released.countDown();

    assertThat(call.get().text()).isEqualTo("salaries");
  }

  @Test
  void ourClientListensAgainOnceItHasAToken() throws Exception {
    AtomicReference<String> token = new AtomicReference<>();
    CountDownLatch refused = new CountDownLatch(1);
    Authenticator watched =
        header -> {
          if (remembered(header) == null) {
            refused.countDown();
          }
          return authenticate(header);
        };
    McpServer watching = office().authenticate(watched).build();
    HttpTransport transport =
        HttpTransport.to(Hosts.jetty(closing(McpEndpoint.of(watching))))
            .headers(() -> Map.of("Authorization", "Bearer " + token.get()));
    token.set(expiring());
    McpClient client = closing(client(transport).revision(Revision.V2025_11_25).connect());
    CountDownLatch heard = new CountDownLatch(1);
    client.subscribe("hr://pay", heard::countDown);

    await(refused);
    watching.resourceUpdated("hr://pay");
    token.set(fresh);

    await(heard);
  }

  @Test
  void aClientThatHasMissedMoreThanIsKeptHearsOfAllThatItFollows() {
    URI uri = serve();
    initialize(uri, fresh);
    post(uri, fresh, SUBSCRIBE.formatted("pay")).json();
    RawHttp stream = get(uri, fresh);
    String resume = "Last-Event-ID: " + stream.event().get("id");
    server.resourceUpdated("hr://pay");
    readUntil(stream, "hr://pay");
    for (int i = 0; i < 20; i++) {
      server.notifySessions("notifications/long", JsonObject.of("text", "x".repeat(1000)));
    }

    readUntil(get(uri, fresh, resume), "hr://pay");
  }

  private record Bearer(Supplier<String> token, Runnable refresh) implements Credentials {
    @Override
    public String authorization() {
      return "Bearer " + token.get();
    }

    @Override
    public boolean refused(Refusal refusal) {
      refresh.run();
      return true;
    }
  }
}
