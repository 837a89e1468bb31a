package dev.chela.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.testing.CapturedLog;
import dev.chela.testing.Checkout;
import dev.chela.testing.PipedServer;
import dev.chela.testing.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both ends of the stdio transport, with real processes. */
@DisabledOnOs(OS.WINDOWS)
@Execution(ExecutionMode.CONCURRENT)
class ChildProcessesTest extends Rig {
  /** A shell server's answer to {@code initialize}, which has id 1 when the revision is pinned. */
  private static final String HANDSHAKE =
      "read line; echo '{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"protocolVersion\":\"2025-11-25\"}}'; read line; ";

  /** A server with the bad habits of real applications. */
  public static class Application {
    enum Level {
      INFO
    }

    @Tool
    String echo(String text) throws InterruptedException {
      System.out.println("noise from a tool");
      Thread.sleep(50);
      return text;
    }

    @Tool
    String level(Level level) {
      return level.name();
    }

    @Tool
    String large(int size) {
      System.err.print("e".repeat(1 << 20));
      return "x".repeat(size);
    }

    @Tool
    void die() {
      System.err.println("Out of disk space");
      Runtime.getRuntime().halt(3);
    }

    public static void main(String[] args) {
      McpServer.claimStdout();
      System.out.println("noise before run");
      new java.util.Timer("not a daemon", false);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("hook ran")));
      McpServer.builder("application", "1").add(new Application()).build().run(args);
    }
  }

  /** Calls the application from a JVM with odd defaults, and exits with 0 if the text survives. */
  public static class Caller {
    public static void main(String[] args) {
      try (McpClient client =
          McpClient.connect(StdioTransport.command(Checkout.java(Application.class)))) {
        if (!client.callTool("echo", Map.of("text", "héllo 世界 😀")).text().equals("héllo 世界 😀")) {
          throw new AssertionError("The text changed");
        }
      }
    }
  }

  private McpClient.Builder shell(String script) {
    return client(StdioTransport.command("sh", "-c", script)).revision(Revision.V2025_11_25);
  }

  private McpClient.Builder application(String... jvmOptions) {
    return client(StdioTransport.command(Checkout.java(Application.class, jvmOptions)));
  }

  @Test
  void pipedCallsAreAllAnsweredAndStdoutHoldsNothingElse(@TempDir Path folder) throws Exception {
    String call =
        "{'jsonrpc':'2.0','id':%d,'method':'tools/call','params':{'name':'echo','arguments':{'text':'t'},%s}}";
    Path input = folder.resolve("input");
    Files.writeString(
        input,
        IntStream.range(0, 5)
            .mapToObj(id -> call.formatted(id, PipedServer.META))
            .collect(Collectors.joining("\r\n"))
            .replace('\'', '"'));

    Process server =
        new ProcessBuilder(Checkout.java(Application.class)).redirectInput(input.toFile()).start();

    assertThat(server.inputReader(UTF_8).lines().map(line -> JsonObject.parse(line).get("id")))
        .containsExactlyInAnyOrder(0, 1, 2, 3, 4);
    assertThat(server.errorReader(UTF_8).lines())
        .contains("noise before run", "noise from a tool", "hook ran");
    assertThat(server.waitFor()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"GBK", "windows-1252"})
  void textSurvivesAnyDefaultCharsetAndLocale(String charset) throws Exception {
    String[] odd = {"-Dfile.encoding=" + charset, "-Duser.language=tr", "-Duser.country=TR"};
    McpClient client = closing(application(odd).connect());

    assertThat(client.callTool("echo", Map.of("text", "héllo 世界 😀")).text())
        .isEqualTo("héllo 世界 😀");
    assertThat(client.callTool("level", Map.of("level", "INFO")).text()).isEqualTo("INFO");
    assertThat(new ProcessBuilder(Checkout.java(Caller.class, odd)).start().waitFor()).isZero();
  }

  @Test
  void manyThreadsShareOneChild() {
    McpClient client = closing(application().connect());

    var calls =
        IntStream.range(0, 200)
            .mapToObj(
                n ->
                    inBackground(
                        () ->
                            client
                                .callTool("echo", Map.of("text", (n + ",").repeat(n * 10)))
                                .text()))
            .toList();

    for (int n = 0; n < 200; n++) {
      assertThat(calls.get(n).join()).isEqualTo((n + ",").repeat(n * 10));
    }
  }

  @Test
  void aHugeResultArrivesAndOneOverTheLimitFailsAlone() {
    McpClient client =
        closing(application().limits(Limits.DEFAULT.withMaxMessageBytes(26_000_000)).connect());

    assertThat(client.callTool("large", Map.of("size", 25_000_000)).text().length())
        .isEqualTo(25_000_000);
    assertThatThrownBy(() -> client.callTool("large", Map.of("size", 27_000_000)))
        .hasMessageContaining("26000000 bytes (maxMessageBytes)");
    assertThat(client.callTool("large", Map.of("size", 1)).text()).isEqualTo("x");
  }

  @Test
  void aDeathInACallIsReportedAndTheNextCallStartsANewChild() {
    McpClient client = closing(application().connect());

    assertThatThrownBy(() -> client.callTool("die", Map.of()))
        .isInstanceOf(TransportException.class)
        .hasMessageContainingAll("Application` exited with code 3", "Out of disk space");
    assertThat(client.callTool("echo", Map.of("text", "back")).text()).isEqualTo("back");
  }

  @Test
  void aChildThatCannotStartIsReportedWithTheCause(@TempDir Path folder) throws Exception {
    Path script = Files.writeString(folder.resolve("server"), "");

    assertThatThrownBy(
            () -> McpClient.connect(StdioTransport.command("npxx", "--token", "hunter22")))
        .hasMessage("Cannot start `npxx --token ***`: \"npxx\" was not found on the PATH");
    assertThatThrownBy(() -> McpClient.connect(StdioTransport.command(script.toString())))
        .hasMessageEndingWith(script + " is not executable");
    assertThatThrownBy(
            () -> McpClient.connect(StdioTransport.command("sh").directory(folder.resolve("gone"))))
        .hasMessageEndingWith("gone does not exist");
  }

  @Test
  void aChildThatExitsIsReportedWithItsCodeAndOutputButNoSecret() {
    StdioTransport transport =
        StdioTransport.command("sh", "-c", "printf \"API key $MY_TOKEN is wrong\" >&2; exit 1")
            .env("MY_TOKEN", "hunter22");

    assertThatThrownBy(() -> McpClient.connect(transport))
        .hasMessageEndingWith("exited with code 1. Its last output was:\n  API key *** is wrong");
  }

  @Test
  void aDeathIsNoticedWhileAGrandchildHoldsThePipe() {
    McpClient client = closing(shell(HANDSHAKE + "read line; sleep 5 & exit 4").connect());

    assertThatThrownBy(
            () ->
                client.callTool("any", Map.of(), new CallOptions().timeout(Duration.ofSeconds(4))))
        .hasMessageContaining("exited with code 4");
  }

  @Test
  void bannersBlankLinesABomAndCrlfAreReadPast() {
    CapturedLog log = closing(new CapturedLog());
    String script =
        "read line; printf 'Server v1 ready\\r\\n\\r\\n{\"level\":\"info\",\"id\":1}\\n\\357\\273\\277%s\\r\\n' "
            + "'{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"protocolVersion\":\"2025-11-25\",\"instructions\":\"hi\"}}'; cat >/dev/null";

    assertThat(closing(shell(script).connect()).server().instructions()).isEqualTo("hi");
    assertThat(log.text()).contains("is not a message: Server v1 ready");
  }

  @Test
  void aCallTimesOutEvenIfTheChildStopsReading() {
    McpClient client = closing(shell(HANDSHAKE + "sleep 1").connect());
    CallOptions soon = new CallOptions().timeout(Duration.ofMillis(100));

    assertThatThrownBy(() -> client.callTool("any", Map.of("text", "x".repeat(1 << 20)), soon))
        .isInstanceOf(McpTimeoutException.class);
  }

  @Test
  void argumentsDirectoryAndVariablesArriveIntact(@TempDir Path folder) throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("only-here"), "#!/bin/sh\necho \"$1|$PWD|$NOTE|$HOME\" >&2");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    StdioTransport transport =
        StdioTransport.command("only-here", "two words; $(x)")
            .directory(folder)
            .onlyEnv(Map.of("PATH", folder.toString()))
            .env("NOTE", "a b");

    assertThatThrownBy(() -> McpClient.connect(transport))
        .hasMessageEndingWith("two words; $(x)|" + folder.toRealPath() + "|a b|");
  }

  @Test
  void aPoliteChildEndsByItselfWhenItsInputCloses(@TempDir Path folder) {
    Path farewell = folder.resolve("farewell");

    shell(HANDSHAKE + "cat >/dev/null; touch '" + farewell + "'").connect().close();

    assertThat(farewell).exists();
  }

  @Test
  void closingEndsAStubbornChildAndItsChildren() throws Exception {
    BlockingQueue<String> pids = new LinkedBlockingQueue<>();
    String script =
        "trap '' TERM; echo $$ >&2; sh -c 'echo $$ >&2; exec sleep 100' & " + HANDSHAKE + "wait";
    McpClient client =
        McpClient.builder(StdioTransport.command("sh", "-c", script).onStderr(pids::add))
            .revision(Revision.V2025_11_25)
            .connect();
    List<String> tree = List.of(take(pids), take(pids));

    client.close();

    // A process that has ended but has not been reaped has no command.
    assertThat(tree)
        .allSatisfy(
            pid ->
                assertThat(ProcessHandle.of(Long.parseLong(pid)).flatMap(p -> p.info().command()))
                    .isEmpty());
  }

  @Test
  void secretsAreMaskedWhereverTheChildRepeatsThem() {
    StdioTransport transport =
        StdioTransport.command(
                "sh",
                "-c",
                "echo bad ${0#*=} $JWT_TOKEN >&2; exit 1; x --token inline-one",
                "--api-key=flagged-one")
            .env("JWT_TOKEN", "ey".repeat(400));

    assertThatThrownBy(() -> McpClient.connect(transport))
        .hasMessageEndingWith("bad *** ***")
        .hasMessageNotContaining("-one");
  }

  @Test
  void aChildThatClosesItsInputIsReportedAtOnce() throws Exception {
    BlockingQueue<String> said = new LinkedBlockingQueue<>();
    StdioTransport transport =
        StdioTransport.command("sh", "-c", HANDSHAKE + "exec <&-; echo closed >&2; sleep 1.5")
            .onStderr(said::add);
    McpClient client = closing(client(transport).revision(Revision.V2025_11_25).connect());
    take(said);

    assertThatThrownBy(() -> client.callTool("any", Map.of()))
        .hasMessageContaining("closed its input");
  }

  @Test
  void theChildrenOfACrashedServerAreEnded() throws Exception {
    BlockingQueue<String> pids = new LinkedBlockingQueue<>();
    String script = "sleep 100 & echo $! >&2; " + HANDSHAKE + "read line; sleep 1; exit 1";
    McpClient client =
        client(StdioTransport.command("sh", "-c", script).onStderr(pids::add))
            .revision(Revision.V2025_11_25)
            .connect();

    assertThatThrownBy(() -> client.callTool("any", Map.of()))
        .hasMessageContaining("exited with code 1");
    client.close();

    assertThat(ProcessHandle.of(Long.parseLong(take(pids))).flatMap(p -> p.info().command()))
        .isEmpty();
  }
}
