package dev.chela.mcp.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which metadata the client believes. The provider stands in for the MCP server too. */
class DiscoveryTest {
  private static final String ROOT = "/.well-known/oauth-protected-resource";
  private static final String SERVER = "/team/mcp";

  private Provider provider;
  private String origin;

  @BeforeEach
  void start() throws IOException {
    provider = new Provider();
    origin = provider.issuer().toString().replace(Provider.REALM, "");
    provider.overrides.put(SERVER, "401 {}");
  }

  @AfterEach
  void stop() {
    provider.close();
  }

  @ParameterizedTest
  @CsvSource({"/team/mcp, /team/mcp", "/team/mcp, /team/mcp/", "'', /team/mcp", "'', ''", "'', /"})
  void theResourceIsTheServerOrAtTheRootItsOrigin(String readAt, String resource) {
    publish(readAt, origin + resource);

    assertThat(signInPage()).hasParameter("resource", origin + resource);
  }

  @ParameterizedTest
  @CsvSource({"/team/mcp, ''", "/team/mcp, /team", "'', /team", "/team/mcp, /team/mcp?other"})
  void anyOtherResourceIsRefused(String readAt, String resource) {
    publish(readAt, origin + resource);

    assertThatThrownBy(this::signInPage)
        .hasMessageStartingWith(
            "The server's metadata is for \"" + origin + resource + "\", not for");
  }

  @Test
  void aServerThatNamesItsOriginEverywhereIsBelievedAtTheRoot() {
    publish(SERVER, origin);
    publish("", origin);

    assertThat(signInPage()).hasParameter("resource", origin);
  }

  @Test
  void metadataWithoutAResourceIsRefused() {
    publish(SERVER, null);

    assertThatThrownBy(this::signInPage)
        .hasMessage(
            "The server's metadata names no resource, so it is not used. It must name "
                + origin
                + SERVER);
  }

  @Test
  void anOlderServersProviderMustNameItsOriginAndDeclarePkce() {
    assertThatThrownBy(this::signInPage).hasMessageContaining("names another issuer");

    JsonObject own = provider.metadata().with("issuer", origin);
    declare(own.without("code_challenge_methods_supported"));
    assertThatThrownBy(this::signInPage).hasMessageContaining("does not say that it supports PKCE");

    declare(own);
    assertThat(signInPage()).hasPath(Provider.REALM + "/authorize");
  }

  @Test
  void anOlderServerWithNoMetadataHasFixedPathsAndAPublicClient() {
    provider.overrides.put("/.well-known/openid-configuration", "404 {}");

    assertThat(signInPage()).hasPath("/authorize").hasParameter("code_challenge_method", "S256");
    assertThat(registeredMethod()).isEqualTo("none");
  }

  @ParameterizedTest
  @CsvSource({", client_secret_basic", "none, none", "client_secret_post, client_secret_post"})
  void registrationAsksForAMethodThatTheProviderHas(String listed, String asked) {
    publish(SERVER, origin + SERVER);
    declare(
        provider
            .metadata()
            .withOptional(
                "token_endpoint_auth_methods_supported", listed == null ? null : List.of(listed)));

    signInPage();

    assertThat(registeredMethod()).isEqualTo(asked);
  }

  private void publish(String path, String resource) {
    provider.overrides.put(
        ROOT + path,
        "200 "
            + JsonObject.of("authorization_servers", List.of(provider.issuer().toString()))
                .withOptional("resource", resource));
  }

  private void declare(JsonObject metadata) {
    provider.overrides.put("/.well-known/openid-configuration", "200 " + metadata);
  }

  private URI signInPage() {
    try (SignIn signIn = OAuthClient.builder(URI.create(origin + SERVER)).build().startSignIn()) {
      return signIn.url();
    }
  }

  private String registeredMethod() {
    return JsonObject.parse(provider.requestsTo("/register").get(0).get("json"))
        .string("token_endpoint_auth_method");
  }
}
