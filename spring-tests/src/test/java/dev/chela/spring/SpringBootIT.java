package dev.chela.spring;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The servlet in a real Spring Boot application on Tomcat, behind Spring Security. */
class SpringBootIT {
  @AutoClose private static final ConfigurableApplicationContext SHOP = start();

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  @interface InBothEras {}

  @Test
  void theDocsShowThisConfiguration() throws Exception {
    String source =
        Files.readString(Path.of("src/test/java/dev/chela/spring/McpConfiguration.java"));
    assertThat(Files.readString(Path.of("../docs/embedding.md")))
        .containsOnlyOnce("```java spring")
        .contains("```java spring\n" + source.substring(source.indexOf("@Configuration")) + "```");
  }

  @Test
  void aStrangerIsTurnedAwayBySpring() {
    assertThatThrownBy(() -> McpClient.connect(url(SHOP, ""))).hasMessageContaining("401");
  }

  @InBothEras
  void theProxysRulesApplyToEachUser(Revision revision) {
    assertThat(AopUtils.isCglibProxy(SHOP.getBean(Orders.class))).isTrue();
    try (McpClient ada = connect(SHOP, "ada", revision);
        McpClient bob = connect(SHOP, "bob", revision)) {
      assertThat(ada.listTools())
          .filteredOn(tool -> tool.name().equals("refund"))
          .singleElement()
          .satisfies(tool -> assertThat(tool.description()).isEqualTo("Refunds an order."));
      assertThat(ada.callTool("refund", Map.of("order", 7)).text()).isEqualTo("Refunded 7");
      ToolResult refusal = bob.callTool("refund", Map.of("order", 7));
      assertThat(refusal.isError()).isTrue();
      assertThat(refusal.text()).contains("AuthorizationDeniedException");
    }
  }

  @InBothEras
  void twoUsersAtOnceKeepTheirOwnContextsAndLeaveNone(Revision revision) {
    try (McpClient ada = connect(SHOP, "ada", revision);
        McpClient bob = connect(SHOP, "bob", revision)) {
      for (int round = 0; round < 50; round++) {
        CompletableFuture<String> first = supplyAsync(() -> call(ada, "meet"), Threads::execute);
        assertThat(call(bob, "meet")).isEqualTo("bob bob bob");
        assertThat(first.join()).isEqualTo("ada ada ada");
        assertThat(call(ada, "whoami")).isEqualTo("ada ada ada");
        assertThat(call(bob, "whoami")).isEqualTo("bob bob bob");
      }
    }
    assertThat(contextsOfPooledThreads()).containsOnly("null null");
  }

  @Test
  void aTaskKeepsItsUsersContextAndIsHiddenFromOthers() {
    try (McpClient ada = connect(SHOP, "ada", Revision.V2026_07_28);
        McpClient bob = connect(SHOP, "bob", Revision.V2026_07_28)) {
      var task = ada.startTool("meetLater", Map.of());
      assertThatThrownBy(() -> bob.task(task.id()).status()).isInstanceOf(RpcException.class);
      assertThat(call(bob, "meetLater")).isEqualTo("bob bob bob");
      assertThat(task.await().text()).isEqualTo("ada ada ada");
    }
    assertThat(contextsOfPooledThreads()).containsOnly("null null");
  }

  @InBothEras
  void aStreamPassesTheFiltersUnbuffered(Revision revision) {
    try (McpClient ada = connect(SHOP, "ada", revision)) {
      // The tool ends only once its progress has arrived.
      CallOptions options =
          new CallOptions().onProgress(update -> SHOP.getBean(Phaser.class).arrive());
      assertThat(ada.callTool("meet", Map.of(), options).text()).isEqualTo("ada ada ada");
    }
  }

  @InBothEras
  void aQuestionPassesTheFilters(Revision revision) {
    try (McpClient bob = connect(SHOP, "bob", revision)) {
      assertThat(call(bob, "ship")).isEqualTo("Oslo bob bob bob");
    }
  }

  @Test
  void theResponseIsLeftToTheFiltersUntilTheyReturn() throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(url(SHOP, ""))
            .headers(
                "Authorization",
                "Basic YWRhOnB3",
                "Content-Type",
                "application/json",
                "X-Dawdle",
                "yes")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    """
                    {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {},
                     "protocolVersion": "2025-11-25", "clientInfo": {"name": "raw", "version": "1"}}}
                    """))
            .build();
    HttpResponse<String> response =
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());

    assertThat(response.body()).contains("\"shop\"");
    assertThat(response.headers().allValues("X-Late")).containsExactly("yes");
    assertThat(response.headers().allValues("X-Frame-Options")).containsExactly("DENY");
  }

  /** Spring would wait an hour for a subscription that stayed open, and the test would time out. */
  @InBothEras
  void shutdownEndsSubscriptionsAndLetsCallsFinish(Revision revision) throws Exception {
    try (ConfigurableApplicationContext shop = start();
        McpClient ada = connect(shop, "ada", revision)) {
      Phaser meeting = shop.getBean(Phaser.class);
      ada.onToolsChanged(() -> {});
      CountDownLatch working = new CountDownLatch(1);
      CallOptions options = new CallOptions().onProgress(update -> working.countDown());
      CompletableFuture<ToolResult> call =
          supplyAsync(() -> ada.callTool("meet", Map.of(), options), Threads::execute);
      working.await();

      CompletableFuture<Void> closing = CompletableFuture.runAsync(shop::close, Threads::execute);
      awaitRefusal(ada);
      assertThat(closing).isNotDone();
      meeting.arrive();

      assertThat(call.get().text()).isEqualTo("ada ada ada");
      closing.get();
    }
  }

  private static void awaitRefusal(McpClient client) {
    assertThatThrownBy(
            () -> {
              while (!Thread.currentThread().isInterrupted()) {
                call(client, "whoami");
              }
            })
        .hasMessageContaining("The server is stopping");
  }

  /** Occupies every idle thread of the pool that handlers run on, and says what each one holds. */
  private static List<String> contextsOfPooledThreads() {
    int threads = Thread.getAllStackTraces().size();
    Phaser all = new Phaser(threads);
    List<CompletableFuture<String>> contexts =
        Stream.generate(
                () ->
                    supplyAsync(
                        () -> {
                          all.arriveAndAwaitAdvance();
                          return Orders.threadContext();
                        },
                        Threads::execute))
            .limit(threads)
            .toList();
    return contexts.stream().map(CompletableFuture::join).toList();
  }

  private static String call(McpClient client, String tool) {
    return client.callTool(tool, Map.of()).text();
  }

  private static McpClient connect(
      ConfigurableApplicationContext shop, String user, Revision revision) {
    return McpClient.builder(url(shop, user + ":pw@"))
        .revision(revision)
        .onElicitation(form -> ElicitationResult.accept(Map.of("value", "Oslo")))
        .connect();
  }

  private static URI url(ConfigurableApplicationContext shop, String credentials) {
    return URI.create(
        "http://"
            + credentials
            + "127.0.0.1:"
            + shop.getEnvironment().getProperty("local.server.port")
            + "/mcp");
  }

  private static ConfigurableApplicationContext start() {
    return SpringApplication.run(
        Shop.class,
        "--server.address=127.0.0.1",
        "--server.port=0",
        "--spring.lifecycle.timeout-per-shutdown-phase=1h");
  }
}
