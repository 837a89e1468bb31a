package dev.chela.openclaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShownSecretsTest {
  private static final String SECRET = "x7Kp2mQ9vLw4Rt8Zc1Bn";

  @TempDir Path folder;

  @Test
  void noCommandShowsASecretInAPathEvenIfTheServerRepeatsIt() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          byte[] body = ("Cannot POST " + exchange.getRequestURI()).getBytes(UTF_8);
          exchange.sendResponseHeaders(500, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    try {
      String origin = "http://127.0.0.1:" + server.getAddress().getPort();
      String path = "/api/s/" + SECRET + "/mcp";
      Files.writeString(folder.resolve(".env"), "WHOLE=" + origin + path + "\nORIGIN=" + origin);
      save(
          JsonObject.of(
              "a", JsonObject.of("url", origin + path, "transport", "streamable-http"),
              "b", JsonObject.of("url", "${WHOLE}", "transport", "streamable-http"),
              "c", JsonObject.of("url", "${ORIGIN}" + path)));

      for (String command :
          List.of(
              "mcp show",
              "mcp list --json",
              "mcp status --verbose",
              "mcp status --json",
              "mcp probe",
              "mcp probe --json",
              "mcp doctor --probe --json",
              "call a x",
              "inspect b",
              "mcp add d --url " + origin + path,
              "call " + origin + path + " x")) {
        assertThat(chela(command.split(" ")).toString()).as(command).doesNotContain(SECRET);
      }
      assertThat(chela("mcp", "show", "a").out()).contains(origin + "/api/s/***/mcp");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aProtocolErrorThatRepeatsThePathOfATargetIsMasked() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          Object id =
              JsonObject.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                  .get("id");
          JsonObject error = JsonObject.of("code", -32000, "message", "No account " + SECRET);
          byte[] body =
              JsonObject.of("jsonrpc", "2.0", "id", id, "error", error).toString().getBytes(UTF_8);
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/" + SECRET + "/mcp";
      assertThat(chela("call", url, "x").err()).contains("No account ***").doesNotContain(SECRET);
    } finally {
      server.stop(0);
    }
  }

  @Test
  void secretsAreKnownByTheirLookAndTheirMasksKeepThem() throws IOException {
    JsonObject harmless =
        JsonObject.of(
            "PWD", "/home/ada/project",
            "TOKEN_FILE", "/run/secrets/docs",
            "TENANT_ID", "3f2b8c1e-9d4a-4e7b-8a6c-1f0e5d7c9b2a");
    JsonObject entry =
        JsonObject.of(
            "command",
            "server",
            "args",
            List.of("https://h/" + SECRET + "/sse", SECRET, "--port", "1"),
            "env",
            harmless
                .with("PAY", "sk_live_" + SECRET)
                .with("SALT", SECRET)
                .with("NOTIFY", "https://hooks.example/services/${TEAM}/" + SECRET));
    save(JsonObject.of("a", entry));

    JsonObject shown = JsonObject.parse(chela("mcp", "show", "a", "--json").out());
    assertThat(shown.strings("args")).containsExactly("https://h/***/sse", "***", "--port", "1");
    assertThat(shown.object("env"))
        .isEqualTo(
            harmless
                .with("PAY", "***")
                .with("SALT", "***")
                .with("NOTIFY", "https://hooks.example/services/${TEAM}/***"));

    assertThat(chela("mcp", "set", "a", shown.with("enabled", false).toString()).exitCode())
        .isZero();
    assertThat(saved("a")).isEqualTo(entry.with("enabled", false));
  }

  @Test
  void aMaskInAPathDoesNotFollowAUrlToAnotherHost() throws IOException {
    JsonObject entry = JsonObject.of("url", "https://h/s/" + SECRET + "/mcp");
    save(JsonObject.of("a", entry));

    assertThat(chela("mcp", "set", "a", "{url: 'https://other/s/***/mcp'}").err())
        .contains("url has a mask that stands for nothing that is saved there");
    assertThat(chela("mcp", "set", "a", "{url: 'https://h/s/***/mcp'}").exitCode()).isZero();
    assertThat(saved("a").get("url")).isEqualTo(entry.get("url"));
  }

  private void save(JsonObject servers) throws IOException {
    Files.writeString(
        folder.resolve("openclaw.json"),
        JsonObject.of("mcp", JsonObject.of("servers", servers)).toString());
  }

  private JsonObject saved(String name) throws IOException {
    return JsonObject.parse(Files.readString(folder.resolve("openclaw.json")))
        .object("mcp")
        .object("servers")
        .object(name);
  }

  private Screen chela(String... args) {
    return Screen.of(false, Map.of("OPENCLAW_STATE_DIR", folder.toString()), args);
  }
}
