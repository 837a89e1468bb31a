package dev.chela.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileTokenStoreTest {
  @TempDir Path temp;

  /** Counts in the store until it is killed. */
  public static class Writer {
    public static void main(String[] args) {
      TokenStore store = TokenStore.inFolder(Path.of(args[0]));
      while (true) {
        System.out.println(count(store.update("key", FileTokenStoreTest::next)));
      }
    }
  }

  private static TokenStore.Entry next(TokenStore.Entry entry) {
    return new TokenStore.Entry(
        JsonObject.of("count", count(entry) + 1, "filler", "x".repeat(200_000)));
  }

  private static int count(TokenStore.Entry entry) {
    return (Integer) entry.json().getOrDefault("count", 0);
  }

  private List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> !file.toString().endsWith(".lock")).toList();
    }
  }

  @Test
  void aKillAtAnyMomentLeavesAStoreThatOpens() throws Exception {
    TokenStore store = TokenStore.inFolder(temp);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    for (int round = 0; round < 6; round++) {
      Process writer =
          new ProcessBuilder(
                  java,
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Writer.class.getName(),
                  temp.toString())
              .start();
      int written =
          Integer.parseInt(writer.inputReader(UTF_8).lines().skip(2).findFirst().orElseThrow());
      LockSupport.parkNanos(round * 700_000L);
      writer.destroyForcibly().waitFor();

      assertThat(count(store.update("key", FileTokenStoreTest::next))).isGreaterThan(written);
      assertThat(files(temp)).hasSize(1);
    }
  }

  @Test
  void noUpdateIsLostAmongThreadsWithStoresOfTheirOwn() {
    Stream.generate(
            () ->
                CompletableFuture.runAsync(
                    () -> TokenStore.inFolder(temp).update("key", FileTokenStoreTest::next),
                    Threads::execute))
        .limit(20)
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(count(TokenStore.inFolder(temp).read("key"))).isEqualTo(20);
  }

  @Test
  void onlyTheOwnerCanRead() throws IOException {
    assumeTrue(temp.getFileSystem().supportedFileAttributeViews().contains("posix"));
    Path folder = temp.resolve("tokens");

    TokenStore.inFolder(folder).update("key", FileTokenStoreTest::next);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(files(folder).get(0))))
        .isEqualTo("rw-------");
  }

  @Test
  void theFirstFormatOpensAndANewerOneIsLeftAlone() throws IOException {
    Path file = temp.resolve("192af2a9ba0d5262276e30c3d4ed7808.json");
    TokenStore store = TokenStore.inFolder(temp);
    store.update(
        "https://mcp.example/mcp ", entry -> new TokenStore.Entry(JsonObject.of("version", 1)));
    assertThat(files(temp)).containsExactly(file);
    OAuthClient client =
        OAuthClient.builder(URI.create("https://mcp.example/mcp")).store(store).build();
    String stored =
        """
        {"version": 1, "grant": {"authority": {"issuer": "https://id.example"}, "resource": "https://mcp.example/mcp",
          "scopes": ["read"], "client": {"client_id": "c"}, "registered": true, "redirect": "http://127.0.0.1:5/callback",
          "tokens": {"access": "a", "refresh": "r", "issuedAt": 0, "expiresAt": 5000}}}""";

    Files.writeString(file, "\uFEFF" + stored.replace("\n", "\r\n"));
    assertThat(client.status())
        .contains(
            new OAuthClient.Status(
                "https://id.example", List.of("read"), Instant.ofEpochSecond(5), true));

    Files.writeString(file, stored.replace("\"version\": 1", "\"version\": 2"));
    assertThatThrownBy(client::signOut).hasMessageContaining("needs a newer Chela");
    assertThat(file).exists();
  }
}
