package dev.chela.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ToolTask;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.Cluster;
import dev.chela.testing.Programs;
import dev.chela.testing.rig.Guarded;
import dev.chela.testing.rig.Hosts;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** A real Redis that is killed, and comes back with what its settings have kept. */
class RedisRestartIT extends Guarded {
  @TempDir Path folder;
  private final int port = Cluster.freePort();
  private final String ada = token("ada", "hr");
  private Process redis;

  private record Node(Store store, URI uri) {}

  @Tool(task = TaskSupport.REQUIRED)
  String job() throws InterruptedException {
    released.await();
    return "done";
  }

  /** Starts Redis with its default settings, apart from these. Any that runs is killed first. */
  private void restart(String... settings) throws Exception {
    if (redis != null) {
      redis.destroyForcibly().waitFor();
    }
    List<String> command = new ArrayList<>(List.of(Programs.system("redis-server").toString()));
    command.addAll(List.of("--bind", "127.0.0.1", "--port", "" + port, "--dir", "" + folder));
    command.addAll(List.of(settings));
    Process started =
        new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    closing((AutoCloseable) () -> started.destroyForcibly().waitFor());
    redis = started;
    eventually(() -> admin(Jedis::dbSize));
  }

  private void admin(Consumer<Jedis> command) {
    try (Jedis connection = new Jedis("127.0.0.1", port)) {
      command.accept(connection);
    }
  }

  private Node node() {
    return node("");
  }

  private Node node(String login) {
    Store store = closing(Store.connect("redis://" + login + "127.0.0.1:" + port));
    return new Node(
        store, Hosts.jetty(closing(McpEndpoint.of(office().add(this).store(store).build()))));
  }

  private McpClient at(Node node) {
    return closing(
        McpClient.connect(HttpTransport.to(node.uri).header("Authorization", "Bearer ada")));
  }

  /** Returns the status of a request in the session, once the node has Redis again. */
  private int ping(Node node) {
    int status = post(node.uri, ada, PING).status();
    return status == 503 ? ping(node) : status;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSnapshotBringsNoEndedSessionBack(boolean ofFirstRelease) throws Exception {
    restart();
    Node old = node();
    initialize(old.uri, ada);
    if (ofFirstRelease) {
      admin(redis -> redis.hdel("chela:session:test:" + session, "generation", "scopes"));
    }
    admin(Jedis::save);
    assertThat(send("DELETE", old.uri, ada, "").status()).isEqualTo(204);

    restart();

    assertThat(ping(ofFirstRelease ? old : node())).isEqualTo(404);
    assertThat(ping(old)).isEqualTo(404);
    initialize(old.uri, ada);
    assertThat(ping(node())).isEqualTo(200);
  }

  @Test
  void withAnAppendOnlyFileSessionsOutliveARestart() throws Exception {
    restart("--appendonly", "yes");
    Node node = node();
    initialize(node.uri, ada);

    restart("--appendonly", "yes");

    assertThat(ping(node)).isEqualTo(200);
  }

  @Test
  void finishedTasksKeepTheirResults() throws Exception {
    restart();
    McpClient runner = at(node());
    McpClient other = at(node());
    ToolTask inSnapshot = runner.startTool("job", Map.of());
    admin(Jedis::save);
    ToolTask later = runner.startTool("job", Map.of());
    released.countDown();
    inSnapshot.await();
    later.await();

    restart();

    for (ToolTask task : List.of(inSnapshot, later)) {
      eventually(() -> assertThat(other.task(task.id()).await().text()).isEqualTo("done"));
    }
  }

  @Test
  void aTaskWhoseEndIsLostWithItsNodeIsNotSaidToHaveFailed() throws Exception {
    restart();
    Node runner = node();
    ToolTask task = at(runner).startTool("job", Map.of());
    admin(Jedis::save);
    released.countDown();
    task.await();
    runner.store.close();

    restart();

    assertThatThrownBy(at(node()).task(task.id())::await)
        .hasMessageStartingWith("There is no task");
  }

  @Test
  void recordsOfTheFirstReleaseOpen() throws Exception {
    restart();
    Node node = node();
    initialize(node.uri, ada);
    admin(redis -> redis.hdel("chela:session:test:" + session, "generation", "scopes"));
    JsonObject task =
        json(
            "{'format':1,'owner':'ada','scopes':[],'taskId':'t','status':'completed','node':'n',"
                + "'createdAt':'2026-01-01T00:00:00Z','lastUpdatedAt':'2026-01-01T00:00:01Z',"
                + "'ended':true,'result':{'content':[{'type':'text','text':'old'}]}}");
    node.store.put("task:test:t", task, Duration.ofMinutes(1));

    assertThat(ping(node())).isEqualTo(200);
    assertThat(at(node).task("t").await().text()).isEqualTo("old");
  }

  @Test
  void aUserWhoMayNotAskForInfoSeesARestartToo() throws Exception {
    String[] user = "--user node on >pw ~chela:* +@all -@dangerous".split(" ", -1);
    restart(user);
    Node old = node("node:pw@");
    initialize(old.uri, ada);
    assertThat(ping(node("node:pw@"))).isEqualTo(200);
    admin(Jedis::save);
    assertThat(send("DELETE", old.uri, ada, "").status()).isEqualTo(204);

    restart(user);

    Node fresh = node("node:pw@");
    assertThat(ping(fresh)).isEqualTo(404);
    assertThat(ping(old)).isEqualTo(404);
    initialize(old.uri, ada);
    assertThat(ping(fresh)).isEqualTo(200);
  }
}
