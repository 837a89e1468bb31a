package dev.chela.openclaw.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.openclaw.config.Installation;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GatewayAddressTest {
  private static final GatewayAddress.Flags NONE = new GatewayAddress.Flags(null, null, null, null);

  @TempDir Path folder;

  @Test
  void theConfigComesFirstAndThenTheEnvironment() throws IOException {
    assertThat(find("{}", NONE, "OPENCLAW_GATEWAY_TOKEN", "env"))
        .isEqualTo(address("ws://127.0.0.1:18789", "env", null));
    assertThat(
            find(
                "{gateway: {port: 1, auth: {token: '${T}'}}}",
                NONE,
                "T",
                "own",
                "OPENCLAW_GATEWAY_TOKEN",
                "env"))
        .isEqualTo(address("ws://127.0.0.1:1", "own", null));
    assertThat(
            find(
                "{gateway: {auth: {mode: 'password', token: '${UNSET}', password: 'p'}}}",
                NONE,
                "OPENCLAW_GATEWAY_PORT",
                "2"))
        .isEqualTo(address("ws://127.0.0.1:2", null, "p"));
    assertThat(
            find(
                "{gateway: {mode: 'remote', auth: {token: 'here'}, remote: {url: 'wss://far', token: 'there'}}}",
                NONE))
        .isEqualTo(address("wss://far", "there", null));
  }

  @Test
  void anotherAddressDoesNotBorrowSecrets() throws IOException {
    String config = "{gateway: {auth: {token: 'own'}}}";
    assertThat(
            find(
                    config,
                    new GatewayAddress.Flags("wss://far", null, null, null),
                    "OPENCLAW_GATEWAY_TOKEN",
                    "env")
                .token())
        .isNull();
    assertThat(find(config, NONE, "OPENCLAW_GATEWAY_URL", "wss://far").token()).isNull();
    assertThat(address("wss://far/?key=k", "t", "p")).hasToString("wss://far");
  }

  @Test
  void referencesToSecretsAreFollowedOrExplained() throws IOException {
    Files.writeString(folder.resolve("s.json"), "\uFEFF{\"a/b\": {\"t\": \"filed\"}}\r\n");
    String config =
        "{secrets: {providers: {f: {source: 'file', path: '~/s.json'}}}, gateway: {auth: {token: %s}}}";
    assertThat(
            find(config.formatted("{source: 'file', provider: 'f', id: '/a~1b/t'}"), NONE).token())
        .isEqualTo("filed");
    assertThat(
            find(
                    config.formatted("{source: 'env', provider: 'default', id: 'T'}"),
                    NONE,
                    "T",
                    "set")
                .token())
        .isEqualTo("set");
    assertThatThrownBy(() -> find(config.formatted("'$T'"), NONE))
        .hasMessage("T is not set, and it holds the Gateway's token");
    assertThatThrownBy(
            () -> find(config.formatted("{source: 'exec', provider: 'v', id: 'x'}"), NONE))
        .hasMessageContaining("\"exec\" provider");
  }

  @Test
  void plainTextIsForPrivateNetworksOnly() {
    for (String host :
        List.of(
            "localhost",
            "[::1]",
            "10.0.0.1",
            "100.64.0.1",
            "[fd00::1]",
            "box.local",
            "box.tail.ts.net")) {
      assertThat(address("ws://" + host, null, null).url()).hasHost(host);
    }
    for (String host :
        List.of(
            "example.com", "192.0.2.1", "100.128.0.1", "[2001:db8::1]", "10.0.0.1.example.com")) {
      assertThatThrownBy(() -> address("ws://" + host, null, null))
          .hasMessageContaining("by wss://");
    }
  }

  private static GatewayAddress address(String url, String token, String password) {
    return new GatewayAddress(URI.create(url), token, password, null);
  }

  private GatewayAddress find(String config, GatewayAddress.Flags flags, String... variables)
      throws IOException {
    Files.writeString(folder.resolve("openclaw.json"), config);
    Map<String, String> environment =
        new HashMap<>(Map.of("OPENCLAW_STATE_DIR", folder.toString(), "HOME", folder.toString()));
    for (int i = 0; i < variables.length; i += 2) {
      environment.put(variables[i], variables[i + 1]);
    }
    return GatewayAddress.find(Installation.find(environment, null), flags);
  }
}
