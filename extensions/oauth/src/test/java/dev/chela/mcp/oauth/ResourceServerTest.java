package dev.chela.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.Handler;
import dev.chela.testing.RawHttp;
import dev.chela.testing.rig.Hosts;
import dev.chela.testing.rig.Wire;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResourceServerTest extends Protected {
  private RawHttp post(String token, String body, String... headers) {
    return closing(
        new RawHttp(
            "POST",
            uri,
            body,
            Stream.concat(
                    Stream.of(
                        RawHttp.JSON, token == null ? "X: y" : "Authorization: Bearer " + token),
                    Stream.of(headers))
                .toArray(String[]::new)));
  }

  private RawHttp initialize(String token) {
    return post(
        token,
        "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'2025-11-25'}}");
  }

  private String token(String user, String scopes) {
    return provider.sign(provider.claims(user, uri, scopes));
  }

  private McpClient.Builder as(String user, String scopes) {
    return client(HttpTransport.to(uri).header("Authorization", "Bearer " + token(user, scopes)));
  }

  @Test
  void aStrangerIsToldWhereToSignIn() throws IOException {
    serve();
    URI metadata = uri.resolve("/.well-known/oauth-protected-resource/mcp");

    RawHttp refused = initialize(null);

    assertThat(refused.status()).isEqualTo(401);
    assertThat(refused.header("WWW-Authenticate"))
        .isEqualTo("Bearer scope=\"read\", resource_metadata=\"" + metadata + "\"");
    assertThat(closing(new RawHttp("GET", metadata, "")).json())
        .containsEntry("resource", uri.toString())
        .containsEntry("authorization_servers", List.of(provider.issuer().toString()));
    assertThat(provider.requests).isEmpty();
  }

  @Test
  void badTokensAreRefusedWithTheirFault() throws IOException {
    serve();
    JsonObject good = provider.claims("user", uri, "read");
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String payload = base64.encodeToString(good.toString().getBytes(UTF_8));
    String[] other = token("other", "read").split("\\.", -1);
    Map<String, String> faults =
        Map.of(
            provider.sign(good.with("exp", Instant.now().getEpochSecond() - 1)),
            "has expired",
            provider.sign(good.without("exp")),
            "has no expiry",
            provider.sign(good.with("nbf", Instant.now().getEpochSecond() + 600)),
            "is not valid yet",
            provider.sign(good.with("aud", List.of(uri + "/other"))),
            "is not for " + uri,
            provider.sign(good.with("iss", "https://elsewhere.example")),
            "is from another issuer",
            provider.sign(good.without("sub")),
            "names no subject",
            "a".repeat(16_385),
            "is over the limit of 16384 characters",
            base64.encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8)) + "." + payload + ".",
            "is not a signed JWT",
            base64.encodeToString("{\"alg\":\"HS256\"}".getBytes(UTF_8)) + "." + payload + ".AAAA",
            "signed by a key of the issuer's",
            other[0] + "." + payload + "." + other[2],
            "signed by a key of the issuer's");

    faults.forEach(
        (token, fault) -> {
          RawHttp refused = initialize(token);
          assertThat(refused.status()).as(fault).isEqualTo(401);
          assertThat(refused.header("WWW-Authenticate"))
              .contains("error=\"invalid_token\"", fault)
              .doesNotContain(token);
        });
    assertThat(initialize(token("user", "other")).header("WWW-Authenticate"))
        .contains("insufficient_scope", "scope=\"read\"");
    assertThat(initialize(provider.sign(good)).status()).isEqualTo(200);
  }

  @Test
  void aRememberedTokenStillExpires() throws Exception {
    serve();
    initialize(token("warm-up", "read")).status();
    String token =
        provider.sign(
            provider
                .claims("user", uri, "read")
                .with("exp", System.currentTimeMillis() / 1000.0 + 1));

    assertThat(initialize(token).status()).isEqualTo(200);
    eventually(() -> assertThat(initialize(token).status()).isEqualTo(401));
  }

  @Test
  void aNewKeyIsFetchedAndAnOutageIsNoRefusal() throws Exception {
    serve();
    provider.overrides.put("/keys", "503 down");
    assertThat(initialize(token("user", "read")).status()).isEqualTo(503);
    provider.overrides.clear();
    eventually(() -> assertThat(initialize(token("user", "read")).status()).isEqualTo(200));

    provider.key = Provider.newKey();

    eventually(() -> assertThat(initialize(token("user", "read")).status()).isEqualTo(200));
    assertThat(provider.requestsTo("/keys")).hasSizeLessThan(7);
  }

  @Test
  void opaqueTokensAreIntrospectedOnceWithTheGivenAudienceAndClaim() throws IOException {
    serve(
        "/mcp",
        protection ->
            protection.introspect("server", "secret").audience("api").scopeClaim("permissions"),
        transport -> transport);
    provider.overrides.put(
        "/introspect", "200 {'active':true,'sub':'user','aud':['api'],'permissions':['write']}");

    McpClient client =
        closing(client(HttpTransport.to(uri).header("Authorization", "bearer opaque")).connect());

    assertThat(client.callTool("who", Map.of()).text()).isEqualTo("user [write]");
    assertThat(provider.requestsTo("/introspect"))
        .containsExactly(Map.of("token", "opaque", "token_type_hint", "access_token"));
    for (String answer :
        List.of(
            "{'active':false}",
            "{'active':true,'sub':'user'}",
            "{'active':true,'sub':'u','aud':'api','token_type':'refresh_token'}")) {
      provider.overrides.put("/introspect", "200 " + answer);
      assertThat(initialize("another").status()).isEqualTo(401);
    }
  }

  @ParameterizedTest
  @CsvSource({"V2026_07_28,false", "V2025_11_25,false", "V2024_11_05,true"})
  void scopesHideAndGuard(Revision revision, boolean olderSse) throws IOException {
    serve(
        "/mcp", protection -> protection, transport -> olderSse ? transport.olderSse() : transport);
    McpClient reader = closing(as("reader", "read").revision(revision).connect());
    McpClient writer = closing(as("writer", "read write").revision(revision).connect());

    assertThat(reader.listTools()).extracting(ToolDefinition::name).containsExactly("later", "who");
    assertThat(reader.listResources()).isEmpty();
    assertThat(reader.listPrompts()).isEmpty();
    for (Runnable call :
        List.<Runnable>of(
            () -> reader.callTool("save", Map.of()),
            () -> reader.readResource("notes://secret"),
            () -> reader.readResource("notes://%73ecret"),
            () -> reader.getPrompt("draft", Map.of()))) {
      assertThat(failure(HttpStatusException.class, call)).contains("HTTP 403", "write");
    }
    assertThat(failure(RpcException.class, () -> reader.readResource("notes://Secret")))
        .startsWith("Resource not found");
    assertThat(writer.callTool("save", Map.of()).text()).isEqualTo("saved");
    assertThat(writer.readResource("notes://secret")).hasSize(1);
  }

  @Wire.Every
  void scopesApplyOverHttpButNotToWhoeverStartedTheProcess(Wire wire) {
    Handler handler = Handler.requiring(List.of("write"), (arguments, context) -> "saved");
    McpClient client = connect(wire, server().tool(ToolDefinition.of("save", ""), handler).build());

    if (wire.kind() == Wire.Kind.MEMORY || wire.kind() == Wire.Kind.STDIO) {
      assertThat(client.callTool("save", Map.of()).text()).isEqualTo("saved");
    } else {
      assertThat(client.listTools()).isEmpty();
      assertThat(failure(HttpStatusException.class, () -> client.callTool("save", Map.of())))
          .contains("HTTP 403");
    }
  }

  @Test
  void oneUserCannotUseAnothersSessionOrTask() throws IOException {
    serve();
    String session =
        "Mcp-Session-Id: " + initialize(token("owner", "read")).header("Mcp-Session-Id");
    String ping = "{'jsonrpc':'2.0','id':2,'method':'ping'}";
    String task = closing(as("owner", "read").connect()).startTool("later", Map.of()).id();

    assertThat(post(token("thief", "read"), ping, session).status()).isEqualTo(404);
    assertThat(
            closing(
                    new RawHttp(
                        "DELETE",
                        uri,
                        "",
                        session,
                        "Authorization: Bearer " + token("thief", "read")))
                .status())
        .isEqualTo(404);
    assertThat(post(null, ping, session).status()).isEqualTo(401);
    assertThat(post(token("owner", "read write"), ping, session).status()).isEqualTo(200);
    assertThatThrownBy(closing(as("thief", "read").connect()).task(task)::await)
        .hasMessageStartingWith("There is no task");
    assertThat(closing(as("owner", "read").connect()).task(task).await().text()).isEqualTo("done");
  }

  @Test
  void aStaticTokenIsAllOrNothing() {
    String token = "0123456789abcdef";
    uri =
        Hosts.tomcat(
            closing(
                McpEndpoint.of(
                    server(new Notes()).authenticate(ResourceServer.staticToken(token)).build())));

    assertThat(initialize(token + "0").status()).isEqualTo(401);
    assertThat(initialize(null).header("WWW-Authenticate")).isEqualTo("Bearer");
    assertThat(
            closing(
                    client(HttpTransport.to(uri).header("Authorization", "Bearer " + token))
                        .connect())
                .callTool("save", Map.of())
                .text())
        .isEqualTo("saved");
    assertThatThrownBy(() -> ResourceServer.staticToken("short"))
        .hasMessageContaining("at least 16");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0", "::", ""})
  void anUnprotectedServerRefusesToListenBeyondLoopback(String host) {
    assertThatThrownBy(McpHttpServer.builder().host(host).serve("/mcp", server().build())::start)
        .hasMessageContainingAll("authenticate()", "--allow-unauthenticated");
  }

  @Test
  void aTaskNeedsItsToolsScopesToTheEnd() throws IOException {
    serve();
    String task =
        closing(as("owner", "read write").connect()).startTool("saveLater", Map.of()).id();

    assertThat(
            failure(
                HttpStatusException.class,
                closing(as("owner", "read").connect()).task(task)::await))
        .contains("HTTP 403", "write");
    assertThat(closing(as("owner", "read write").connect()).task(task).await().text())
        .isEqualTo("saved");
  }

  @Test
  void usersWhoCallAtOnceStayThemselvesAndBroadScopesIncludeNarrowOnes() throws IOException {
    serve(
        "/mcp",
        protection -> protection.scopeImplies("admin", "write").scopeImplies("write", "read"),
        transport -> transport);
    McpClient admin = closing(as("admin", "admin").connect());
    McpClient guest = closing(as("guest", "read").connect());

    var calls =
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    inBackground(
                        () -> (i % 2 == 0 ? admin : guest).callTool("who", Map.of()).text()))
            .toList();

    for (int i = 0; i < calls.size(); i++) {
      assertThat(calls.get(i).join())
          .isEqualTo(i % 2 == 0 ? "admin [admin, read, write]" : "guest [read]");
    }
  }

  @ParameterizedTest
  @CsvSource({"username,username:x []", "client_id,client_id:x []", "sub,x []"})
  void namesOfDifferentKindsDoNotCollide(String claim, String expected) throws IOException {
    serve("/mcp", protection -> protection, transport -> transport);
    String token =
        provider.sign(
            provider.claims("", uri, "").without("sub").with("client_id", "app").with(claim, "x"));
    McpClient client =
        closing(client(HttpTransport.to(uri).header("Authorization", "Bearer " + token)).connect());

    assertThat(client.callTool("who", Map.of()).text()).isEqualTo(expected);
  }

  @Test
  void aCachingInterceptorIsNotReachedWithoutTheScope() {
    JsonObject cached = JsonObject.of("content", List.of());
    uri =
        Hosts.jetty(
            closing(
                McpEndpoint.of(
                    server(new Notes())
                        .filter((caller, definition) -> true)
                        .intercept(
                            (request, next) ->
                                request.method().equals("tools/call")
                                    ? cached
                                    : next.proceed(request))
                        .authenticate(authorization -> Caller.named("reader", "read"))
                        .build())));

    assertThat(
            failure(
                HttpStatusException.class,
                () -> closing(McpClient.connect(uri)).callTool("save", Map.of())))
        .contains("HTTP 403");
  }

  @Test
  void thePublicHostIsAllowed() {
    uri =
        Hosts.jetty(
            closing(
                McpEndpoint.of(
                    server()
                        .authenticate(
                            ResourceServer.builder(
                                    provider.issuer(), URI.create("https://Notes.example/mcp"))
                                .build())
                        .build())));

    assertThat(post(null, "{}", "Host: notes.example").status()).isEqualTo(401);
  }
}
