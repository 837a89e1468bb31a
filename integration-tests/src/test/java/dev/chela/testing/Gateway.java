package dev.chela.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A real Gateway with a mock channel and model, which is refused every host but loopback. */
public final class Gateway implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final HttpClient http = HttpClient.newHttpClient();
  private final Program fixture;
  private final Path folder;
  private Listening running;
  private int turns;

  /**
   * Starts it with all its files in {@code folder}. A variable's name starts with FIXTURE_, or is
   * GATEWAY_UP_SEED.
   */
  public Gateway(Path folder, Map<String, String> variables) throws IOException {
    this.folder = folder;
    Program script = Programs.script("gateway-up.cjs", folder).env("GATEWAY_UP_SEED", "0");
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      script = script.env(variable.getKey(), variable.getValue());
    }
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      fixture =
          script
              .firstOnPath(Path.of(script.environment().get("NODE_PATH"), ".bin"))
              .with(folder.toString(), String.valueOf(free.getLocalPort()));
    }
    start();
  }

  public Path state() {
    return folder.resolve("state");
  }

  public Path config() {
    return folder.resolve("settings/gateway.json");
  }

  public void start() {
    running = Listening.start(fixture, "CONTROL_URL=(\\S+)");
  }

  /** Stops it gently, so that the fixture ends the Gateway and its servers. */
  public void stop() {
    running.process().toHandle().destroy();
    running.process().onExit().join();
  }

  /** Writes to the agent, and returns its reply. */
  public String say(String text) throws IOException, InterruptedException {
    int before = replies().size();
    send(request("/inbound").POST(BodyPublishers.ofString(JsonObject.of("text", text).toString())));
    Instant deadline = Instant.now().plus(PATIENCE);
    while (replies().size() == before) {
      assertThat(Instant.now()).as("the time of the reply to %s", text).isBefore(deadline);
      Thread.sleep(100);
    }
    return replies().get(before);
  }

  /** Takes a turn, and returns the names of the tools that the model was offered in it. */
  public List<String> tools() throws IOException, InterruptedException {
    String text = "turn " + ++turns + ".";
    assertThat(say(text)).isEqualTo("echo: " + text);
    return JsonObject.parse(send(request("/model"))).strings("tools");
  }

  /** Takes turns until a tool is offered: the Gateway applies an edit some seconds later. */
  public void awaitTool(String name) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!tools().contains(name)) {
      assertThat(Instant.now()).as("the time when %s is offered", name).isBefore(deadline);
      Thread.sleep(500);
    }
  }

  /** Returns what the fixture says of it, such as GATEWAY_URL and TOKEN_FILE. */
  public JsonObject facts() throws IOException {
    return JsonObject.parse(Files.readString(folder.resolve("ready.json")));
  }

  /** Uses the fixture's control API, which the script's header describes. */
  public String control(String path, JsonObject body) throws IOException, InterruptedException {
    return send(
        body == null
            ? request(path)
            : request(path).POST(BodyPublishers.ofString(body.toString())));
  }

  @Override
  public void close() {
    stop();
  }

  /** Returns the texts that were delivered to the channel. */
  public List<String> replies() throws IOException, InterruptedException {
    return JsonObject.parse("{\"sent\": " + send(request("/sent")) + "}")
        .objects("sent", message -> message.string("text", ""));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(running.url().resolve(path)).version(HttpClient.Version.HTTP_1_1);
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    return http.send(request.build(), BodyHandlers.ofString()).body();
  }
}
