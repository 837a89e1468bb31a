package dev.chela.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two nodes, a real Redis, and a real nginx that is configured as docs/deploy.md says. */
public final class Cluster implements AutoCloseable {
  private final Path folder;
  private final IntFunction<Program> node;
  private final int[] ports = {freePort(), freePort()};
  private final int redisPort = freePort();
  private final int publicPort = freePort();
  private final Listening[] nodes = new Listening[2];
  private Process redis;
  private Process nginx;

  /** Starts them all. {@code node} gives the program that listens on a port. */
  public Cluster(Path folder, IntFunction<Program> node) throws Exception {
    this.folder = folder;
    this.node = node;
    String documented =
        Files.readString(Checkout.ROOT.resolve("docs/deploy.md"))
            .replaceFirst("(?s).*```nginx\n(.*?)```.*", "$1");
    String temporary =
        Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
            .map(kind -> kind + "_temp_path " + kind + ";")
            .collect(Collectors.joining());
    Path config =
        Files.writeString(
            folder.resolve("nginx.conf"),
            "daemon off; master_process off; pid nginx.pid; error_log nginx.log; events { worker_connections 2000; } http { access_log off; "
                + temporary
                + documented
                    .replace(":8080", ":" + publicPort)
                    .replace(":8081 ", ":" + ports[0] + " ")
                    .replace(":8082 ", ":" + ports[1] + " ")
                + "}");
    try {
      startRedis();
      start(0);
      start(1);
      nginx =
          launch(
              publicPort,
              "nginx",
              "-p",
              folder.toString(),
              "-e",
              "nginx.log",
              "-c",
              config.toString());
    } catch (Exception | Error e) {
      close();
      throw e;
    }
  }

  /** Returns the endpoint behind nginx. */
  public URI url() {
    return URI.create("http://127.0.0.1:" + publicPort + "/mcp");
  }

  public String storeUrl() {
    return "redis://:pass%40word@127.0.0.1:" + redisPort + "/1";
  }

  public Listening node(int index) {
    return nodes[index];
  }

  public void start(int index) {
    nodes[index] =
        Listening.start(
            node.apply(ports[index])
                .with("--store", storeUrl())
                .env("CHELA_STATE_KEY", "k".repeat(43) + "="));
  }

  public void startRedis() throws Exception {
    redis =
        launch(
            redisPort,
            "redis-server",
            "--bind",
            "127.0.0.1",
            "--port",
            "" + redisPort,
            "--requirepass",
            "pass@word",
            "--save",
            "",
            "--appendonly",
            "yes");
  }

  public void stopRedis(boolean keepsData) throws Exception {
    redis.destroy();
    redis.waitFor();
    try (Stream<Path> files = Files.walk(folder)) {
      files
          .filter(file -> !keepsData && file.getFileName().toString().startsWith("appendonly.aof"))
          .forEach(file -> file.toFile().delete());
    }
  }

  @Override
  public void close() {
    Stream.of(nodes).filter(Objects::nonNull).forEach(Listening::close);
    Stream.of(nginx, redis)
        .filter(Objects::nonNull)
        .forEach(process -> process.destroyForcibly().onExit().join());
  }

  private Process launch(int port, String program, String... arguments) throws Exception {
    Path log = folder.resolve(program + ".out");
    Process process =
        new Program(List.of(Programs.system(program).toString()), folder, System.getenv())
            .with(arguments)
            .builder()
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    while (true) {
      try (Socket ignored = new Socket(InetAddress.getLoopbackAddress(), port)) {
        return process;
      } catch (IOException notYet) {
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
        Thread.sleep(20);
      }
    }
  }

  /** Returns a port of loopback that nothing listens on. */
  public static int freePort() {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
