package dev.chela.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.Checkout;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SigningInTest extends Protected {
  @TempDir Path folder;

  /**
   * Calls from five threads at once, when its input says so. Takes the URL and the store's folder.
   */
  public static class OtherProcess {
    public static void main(String[] args) throws IOException {
      HttpTransport transport =
          OAuthClient.builder(URI.create(args[0]))
              .store(TokenStore.inFolder(Path.of(args[1])))
              .build()
              .transport();
      System.out.println("ready");
      System.in.read();
      callFromFiveThreads(transport);
    }

    static void callFromFiveThreads(HttpTransport transport) {
      Supplier<Object> call =
          () -> {
            try (McpClient client = McpClient.connect(transport)) {
              return client.callTool("who", Map.of());
            }
          };
      Stream.generate(() -> inBackground(call)).limit(5).toList().forEach(CompletableFuture::join);
    }
  }

  private OAuthClient.Builder oauth() {
    return OAuthClient.builder(uri)
        .store(TokenStore.inFolder(folder))
        .signInAdvice("Run: login notes");
  }

  private String who(OAuthClient.Builder oauth) {
    OAuthClient built = oauth.build();
    try (McpClient client = McpClient.connect(built.transport())) {
      return client.callTool("who", Map.of()).text();
    } finally {
      shown.addAll(List.of(built, built.transport(), built.status()));
    }
  }

  private void signIn() {
    who(oauth().onSignIn(provider::browse));
  }

  /** Signs in, and makes the stored token one that has expired. */
  private void signInLongAgo() {
    provider.editTokens = tokens -> tokens.with("expires_in", 0);
    try (SignIn signIn = oauth().build().startSignIn()) {
      provider.browse(signIn.url());
    }
    provider.editTokens = tokens -> tokens;
  }

  @ParameterizedTest
  @CsvSource({"V2026_07_28,false", "V2025_11_25,false", "V2024_11_05,true"})
  void aRequestSignsInAndStepsUpWithBothScopes(Revision revision, boolean olderSse)
      throws IOException {
    serve(
        "/mcp",
        protection -> protection.requireScopes("read"),
        transport -> olderSse ? transport.olderSse() : transport);
    McpClient client =
        closing(
            client(oauth().onSignIn(provider::browse).build().transport())
                .revision(revision)
                .connect());
    assertThat(client.callTool("who", Map.of()).text()).isEqualTo("user [read]");

    var saves =
        Stream.generate(() -> inBackground(() -> client.callTool("save", Map.of()).text()))
            .limit(5)
            .toList();

    assertThat(saves).extracting(CompletableFuture::join).containsOnly("saved");
    assertThat(provider.requestsTo("/authorize"))
        .extracting(asked -> asked.get("scope"))
        .containsExactly("read", "read write");
    assertThat(provider.requestsTo("/authorize").get(0))
        .containsEntry("code_challenge_method", "S256");
  }

  @Test
  void aScopeThatIsNeverGrantedIsAskedForOnce() throws IOException {
    serve();
    provider.editScopes = scopes -> "read";
    McpClient client =
        closing(McpClient.connect(oauth().onSignIn(provider::browse).build().transport()));

    assertThat(failure(HttpStatusException.class, () -> client.callTool("save", Map.of())))
        .contains("HTTP 403", "write");
    assertThat(provider.requestsTo("/authorize")).hasSize(2);
  }

  @Test
  void withNoUserAtHandAMissingScopeIsLeftForTheNextSignIn() throws IOException {
    serve();
    signIn();
    McpClient client = closing(McpClient.connect(oauth().build().transport()));
    assertThat(failure(SignInRequiredException.class, () -> client.callTool("save", Map.of())))
        .endsWith("sign in again. Run: login notes");

    try (SignIn again = oauth().build().startSignIn()) {
      provider.browse(again.url());
    }

    assertThat(client.callTool("save", Map.of()).text()).isEqualTo("saved");
  }

  @Test
  void metadataIsFoundOnTheThirdTryAndTheResourceIsSentAsItIsSpelt() throws IOException {
    serve("", protection -> protection, transport -> transport);
    signInLongAgo();

    who(oauth());

    assertThat(provider.requests)
        .extracting(Provider.Seen::path)
        .startsWith(
            "/.well-known/oauth-authorization-server/realms/acme",
            "/.well-known/openid-configuration/realms/acme",
            "/.well-known/openid-configuration");
    assertThat(
            Stream.of("/authorize", "/token").flatMap(path -> provider.requestsTo(path).stream()))
        .extracting(asked -> asked.get("resource"))
        .containsExactly(uri.toString(), uri.toString(), uri.toString());
  }

  @Test
  void tenThreadsInTwoProcessesRefreshOnce() throws Exception {
    serve();
    signInLongAgo();
    List<String> command = new ArrayList<>(Checkout.java(OtherProcess.class));
    command.addAll(List.of(uri.toString(), folder.toString()));
    Process other =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    assertThat(other.inputReader(UTF_8).readLine()).isEqualTo("ready");
    // A slow answer keeps the first refresh open while the others arrive.
    provider.editTokens =
        tokens -> {
          LockSupport.parkNanos(1_500_000_000);
          return tokens;
        };

    other.getOutputStream().close();
    OtherProcess.callFromFiveThreads(oauth().build().transport());

    assertThat(other.waitFor()).isZero();
    assertThat(provider.refreshes()).hasSize(1);
    assertThat(oauth().build().status()).isPresent();
  }

  @Test
  void aRefreshTokenIsKeptUntilANewOneComes() throws IOException {
    serve();
    signInLongAgo();
    provider.editTokens = tokens -> tokens.with("expires_in", "0").without("refresh_token");
    who(oauth());
    assertThat(provider.refreshes().stream().map(form -> form.get("refresh_token")).distinct())
        .hasSize(1);
    assertThat(provider.refreshes()).hasSizeGreaterThan(1);

    provider.requests.clear();
    provider.editTokens = tokens -> tokens.with("expires_in", 0);
    who(oauth());

    assertThat(provider.refreshes())
        .extracting(form -> form.get("refresh_token"))
        .hasSizeGreaterThan(1)
        .doesNotHaveDuplicates();
  }

  @Test
  void anOutageKeepsTheTokensAndAWithdrawalDropsThem() throws IOException {
    serve();
    signInLongAgo();

    provider.overrides.put("/token", "503 <h1>Down</h1>");
    assertThat(failure(OAuthException.class, () -> who(oauth())))
        .contains("tokens have been kept", "HTTP 503");
    assertThat(oauth().build().status()).isPresent();

    provider.overrides.clear();
    provider.forgetEverything();
    provider.requests.clear();
    assertThat(failure(SignInRequiredException.class, () -> who(oauth())))
        .isEqualTo(uri + " needs you to sign in. Run: login notes");
    assertThat(oauth().build().status()).isEmpty();
    assertThat(provider.refreshes()).hasSize(1);
    signIn();
  }

  @Test
  void aRefusedRegistrationShowsTheProvidersWords() throws IOException {
    serve();
    provider.overrides.put(
        "/register", "403 {'error':'access_denied','error_description':'Ask the admin'}");

    assertThat(failure(OAuthException.class, this::signIn))
        .endsWith(
            "refused to register this client for \"read\" (HTTP 403): access_denied Ask the admin");
  }

  @Test
  void anAbandonedSignInOrAForgottenClientNeedsNoCleaningUp() throws IOException {
    serve();
    signIn();
    provider.forgetEverything();
    oauth().build().startSignIn().close();

    try (SignIn second = oauth().build().startSignIn()) {
      assertThat(provider.browse(second.url())).startsWith("You are signed in");
      second.await(Duration.ofSeconds(20));
    }
    assertThat(who(oauth())).isEqualTo("user [read]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void withABusyPortTheCodeOrUrlCanBePastedInALaterProcess(boolean wholeUrl) throws IOException {
    serve();
    provider.overrides.put(
        "/.well-known/openid-configuration",
        "200 "
            + provider.metadata().with("authorization_response_iss_parameter_supported", wholeUrl));
    ServerSocket busy = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    SignIn signIn =
        closing(
            oauth()
                .redirectUri(URI.create("http://127.0.0.1:" + busy.getLocalPort() + "/back"))
                .build()
                .startSignIn());
    String redirect = provider.approve(signIn.url());
    assertThat(signIn.isListening()).isFalse();
    assertThat(failure(OAuthException.class, () -> oauth().build().finishSignIn("mistyped-code")))
        .contains(wholeUrl ? "Paste the whole URL" : "invalid_grant")
        .doesNotContain("mistyped");
    assertThat(provider.requestsTo("/token")).hasSize(wholeUrl ? 0 : 1);

    oauth()
        .build()
        .finishSignIn(
            " " + (wholeUrl ? redirect : redirect.replaceAll(".*code=|&.*", "")) + "\r\n");

    signIn.await(Duration.ofSeconds(20));
    assertThat(who(oauth())).isEqualTo("user [read]");
  }

  @Test
  void aForeignStateIsIgnoredAndAForeignIssuerIsRefused() throws IOException {
    serve();
    SignIn signIn = closing(oauth().build().startSignIn());
    String redirect = provider.approve(signIn.url());

    assertThat(Provider.visit(redirect.replace("state=", "state=x")))
        .contains("not part of the sign-in");
    assertThat(
            failure(
                OAuthException.class,
                () -> oauth().build().finishSignIn(redirect.replaceAll("&iss=.*", ""))))
        .endsWith("its iss is missing");
    Provider.visit(redirect + "x&error=gotcha");

    assertThat(failure(OAuthException.class, () -> signIn.await(Duration.ofSeconds(20))))
        .contains("does not come from")
        .doesNotContain("gotcha");
    assertThat(provider.requestsTo("/token")).isEmpty();
  }

  @Test
  void theUsersTimeDoesNotCountAgainstTimeouts() throws IOException {
    serve();
    signIn();
    oauth().build().signOut();
    Consumer<URI> slowUser =
        page -> {
          LockSupport.parkNanos(1_200_000_000);
          provider.browse(page);
        };

    McpClient client =
        closing(
            McpClient.builder(oauth().onSignIn(slowUser).build().transport())
                .connectTimeout(Duration.ofSeconds(1))
                .connect());

    assertThat(client.server().revision()).isEqualTo(Revision.V2026_07_28);
  }

  @Test
  void aClientsSecretIsNotStoredAndGoesToOneIssuer() throws IOException {
    serve();
    provider.secrets.add("the-secret");
    assertThat(who(oauth().client("robot", "the-secret").withoutUser())).isEqualTo("user [read]");
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).allSatisfy(file -> assertThat(file).content().doesNotContain("the-secret"));
    }
    assertThat(oauth().build().status()).as("a user's sign-in is another matter").isEmpty();

    OAuthClient.Builder elsewhere =
        OAuthClient.builder(uri)
            .client("robot", "the-secret")
            .withoutUser()
            .issuer(URI.create("https://other.example"));
    assertThat(failure(OAuthException.class, () -> who(elsewhere)))
        .endsWith("this client is set up for https://other.example");
  }

  @Test
  void discoveryIsNotSteeredToPlainHttp() throws IOException {
    serve();
    provider.overrides.put(
        "/.well-known/openid-configuration",
        "200 " + provider.metadata().with("authorization_endpoint", "http://login.example/"));

    assertThat(failure(OAuthException.class, this::signIn))
        .contains("\"http://login.example/\" is not an https URL");
  }

  @Test
  void signingOutRevokesAndDeletes() throws IOException {
    serve();
    signIn();

    assertThat(oauth().build().signOut()).isTrue();

    assertThat(provider.requestsTo("/revoke"))
        .extracting(form -> form.get("token_type_hint"))
        .containsExactly("refresh_token", "access_token");
    assertThat(folder).isDirectoryNotContaining("glob:**.json");
    failure(SignInRequiredException.class, () -> who(oauth()));
  }

  @Test
  void tokensOfOneIssuerAreNotUsedByAClientOfAnother() throws IOException {
    serve();
    who(oauth().client("robot", "first").withoutUser().issuer(provider.issuer()));

    assertThat(
            failure(
                OAuthException.class,
                () ->
                    who(
                        oauth()
                            .client("robot", "second")
                            .withoutUser()
                            .issuer(URI.create("https://other.example")))))
        .endsWith("set up for https://other.example");
    assertThat(provider.requestsTo("/token")).hasSize(1);
  }

  @Test
  void aRefreshThatIsRefusedForAnyReasonLeadsToASignIn() throws IOException {
    serve();
    provider.editTokens =
        tokens ->
            tokens
                .with("expires_in", 0)
                .with("access_token", "stale")
                .with("refresh_token", "a/b=");
    try (SignIn signIn = oauth().build().startSignIn()) {
      provider.browse(signIn.url());
    }
    provider.editTokens = tokens -> tokens;
    provider.overrides.put(
        "/token", "400 {'error':'invalid_target','error_description':'refresh_token=a%2Fb%3D'}");

    assertThat(failure(SignInRequiredException.class, () -> who(oauth())))
        .endsWith("invalid_target refresh_token=***. Run: login notes");
    assertThat(
            who(
                oauth()
                    .onSignIn(
                        page -> {
                          provider.overrides.clear();
                          provider.browse(page);
                        })))
        .isEqualTo("user [read]");
  }

  @Test
  void aServerThatRefusesEveryTokenAsksTheUserOnce() throws IOException {
    serve("/mcp", protection -> protection.audience("mistyped"), transport -> transport);
    HttpTransport transport = oauth().onSignIn(provider::browse).build().transport();

    for (int i = 0; i < 3; i++) {
      assertThat(failure(HttpStatusException.class, () -> McpClient.connect(transport)))
          .contains("HTTP 401", "is not for mistyped");
    }
    assertThat(provider.requestsTo("/authorize")).hasSize(1);
  }

  @Test
  void anAbandonedFirstSignInEndsWhenANewerOneDoes() throws IOException {
    serve();
    SignIn first = closing(oauth().build().startSignIn());
    SignIn second = closing(oauth().build().startSignIn());

    // As copied from the address bar, from the code onwards.
    oauth().build().finishSignIn(provider.approve(second.url()).replaceAll(".*code=", ""));

    first.await(Duration.ofSeconds(20));
    assertThat(who(oauth())).isEqualTo("user [read]");
  }

  @Test
  void aCallsOwnAuthorizationIsNotSilentlyReplaced() throws IOException {
    serve();
    signIn();
    McpClient client = closing(McpClient.connect(oauth().build().transport()));
    CallOptions asOther =
        new CallOptions()
            .header(
                "Authorization", "Bearer " + provider.sign(provider.claims("other", uri, "read")));

    assertThat(
            failure(
                IllegalArgumentException.class, () -> client.callTool("who", Map.of(), asOther)))
        .endsWith("a call cannot set Authorization");
  }

  @Test
  void aScopeThatTheProviderRefusesSpoilsOneSignInOnly() throws IOException {
    serve();
    signIn();
    McpClient client = closing(McpClient.connect(oauth().build().transport()));
    failure(SignInRequiredException.class, () -> client.callTool("save", Map.of()));
    provider.overrides.put("/register", "400 {'error':'invalid_client_metadata'}");
    assertThat(failure(OAuthException.class, oauth().build()::startSignIn)).contains("read write");
    provider.overrides.clear();

    SignIn again = closing(oauth().build().startSignIn());

    assertThat(again.url()).hasParameter("scope", "read");
    assertThat(
            failure(
                OAuthException.class, () -> oauth().build().finishSignIn(again.url().toString())))
        .startsWith("That has no code");
    oauth().build().finishSignIn("\"" + provider.approve(again.url()) + "\"");
  }

  @Test
  void aServerWithAFixedTokenIsSaidToOfferNoSignIn() {
    McpServer server =
        server().authenticate(ResourceServer.staticToken("0123456789abcdef")).build();
    uri = closing(McpHttpServer.builder().serve("/mcp", server).start()).uri("/mcp");

    assertThat(failure(OAuthException.class, this::signIn)).contains("offers no OAuth sign-in");
  }
}
