package dev.chela.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.examples.Calculator;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.oauth.ResourceServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.server.McpServer;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.registry.Registry;
import dev.chela.testing.Checkout;
import dev.chela.testing.Cluster;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The inspector and the Settings page, in a real browser. */
@Timeout(180)
class PagesIT {
  private static final String ADDRESS = "Open (http://\\S+)";
  private static final String SECRET = "from-the-env-file";
  private static final String HTML = "<img src=x onerror=alert(1)><b>bold</b>";
  private static final String SOURCE =
      """
      import dev.chela.mcp.protocol.*;
      import dev.chela.mcp.server.*;
      import java.util.*;

      class Shop {
        enum Size { SMALL, LARGE }
        /** @param city where it goes */
        record Address(String city, Optional<String> note) {}
        record Name(String name) {}

        /**
         * Orders something.
         *
         * @param count how many
         */
        @Tool(destructive = true)
        Map<String, Object> order(long count, Size size, boolean gift, Address to, Optional<List<String>> tags) {
          System.err.println("ordering " + count);
          return new TreeMap<>(Map.of("count", count, "size", size, "gift", gift, "city", to.city(), "tags", tags.orElse(List.of())));
        }

        @Tool(description = "HTML")
        String markup() { return "HTML"; }

        /** Draws a dot. */
        @Tool
        Content draw() {
          return Content.image(Base64.getDecoder().decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="), "image/png");
        }

        /** Greets. */
        @Tool
        String greet(@Ask("Who is there?") Name user) { return "Hello, " + user.name(); }

        /** Never ends. */
        @Tool
        void hang(Progress progress) {
          progress.report(1, 4, "warming up");
          try { Thread.sleep(600_000); } catch (InterruptedException e) { System.err.println("stopped"); }
        }

        /** An item. */
        @Resource("shop://items/{id}")
        String item(String id) { return "item " + id; }

        /** Asks for a review. */
        @Prompt
        String review(String what) { return "Review " + what; }
      }
      """
          .replace("HTML", HTML);

  @TempDir static Path profile;
  @AutoClose private static Browser browser;
  @TempDir Path folder;

  @BeforeAll
  static void open() {
    browser = new Browser(profile);
  }

  @AfterEach
  void noScriptFailed() {
    assertThat(browser.errors()).isEmpty();
    browser.driver.get("about:blank");
  }

  @Test
  void theInspectorCallsAsksCancelsAndReloads() throws Exception {
    Path file = Files.writeString(folder.resolve("Shop.java"), SOURCE);
    try (Listening dev = Listening.start(chela().with("dev", "Shop.java"), ADDRESS)) {
      browser.driver.get(dev.url().toString());
      browser.click(".item", "order");
      browser.type("count", "9007199254740993");
      browser.type("size", "L");
      browser.type("gift", "n");
      browser.type("tags", "[\"a\"]");
      browser.type("city", "Oslo", Keys.ENTER);
      assertThat(browser.see(".outcome pre", "Oslo").getText().replaceAll("\\s", ""))
          .isEqualTo(
              "{\"city\":\"Oslo\",\"count\":9007199254740993,\"gift\":false,\"size\":\"LARGE\",\"tags\":[\"a\"]}");
      browser.see("footer div", "ordering 9007199254740993");
      assertThat(browser.see("footer summary", "tools/call").getText()).endsWith(" ms");
      browser.photograph("inspector-form", false);

      run("markup");
      assertThat(browser.see(".outcome pre", "bold").getText()).isEqualTo(HTML);
      assertThat(browser.see(".description", "bold").getText()).isEqualTo(HTML);
      assertThat(browser.driver.findElements(By.cssSelector("b, img[onerror]"))).isEmpty();
      run("draw");
      assertThat(browser.see("img.result", "").getDomAttribute("src")).startsWith("data:image/png");

      run("greet");
      browser.see("dialog", "Who is there?");
      browser.photograph("inspector-question", true);
      browser.driver.switchTo().activeElement().sendKeys("Kim", Keys.ENTER);
      browser.see(".outcome", "Hello, Kim");

      run("hang");
      browser.see("main", "warming up");
      browser.photograph("inspector-progress", true);
      browser.click("button", "Cancel");
      browser.see("footer div", "stopped");

      browser.click(".item", "shop://items");
      browser.type("id", "a b/c", Keys.ENTER);
      browser.see(".outcome", "item a b/c");
      browser.driver.findElement(By.cssSelector("input[type=search]")).sendKeys("revi", Keys.DOWN);
      browser.driver.switchTo().activeElement().sendKeys(Keys.ENTER);
      browser.type("what", "this", Keys.ENTER);
      browser.see(".outcome", "Review this");

      Files.writeString(file, SOURCE.replace("\"Review \" +", "\"Review \" ++"));
      browser.see(".notice", "Shop.java:");
      browser.photograph("inspector-error", false);
      Files.writeString(file, SOURCE.replace("\"Review \"", "\"Judge \""));
      browser.see(".status", "Reloaded");
      browser.click("button.primary", "Get");
      browser.see(".outcome", "Judge this");
      assertThat(dev.process().children()).hasSize(1);
    }
  }

  @Test
  void aServerIsAddedProbedFilteredInspectedAndRemoved() throws Exception {
    Files.writeString(folder.resolve(".env"), "TOKEN=" + SECRET);
    String everything =
        Path.of(
                Programs.script("named.cjs", folder).environment().get("NODE_PATH"),
                "@modelcontextprotocol/server-everything/dist/index.js")
            .toString();
    chela().with("router", "add", "routed", "--", Programs.node().toString(), everything).succeed();
    try (Listening ui = Listening.start(chela().with("ui"), ADDRESS)) {
      browser.driver.get(ui.url().toString());
      browser.see(".empty", "No servers yet");
      browser.photograph("settings-empty", false);
      browser.click("button", "Add server");
      browser.type("name", "every thing");
      browser.type("kind", "Command");
      browser.type("command", Programs.node().toString());
      browser.type("environment", "A=${TOKEN}\nAPI_KEY=a-literal-secret");
      browser.type("args", "missing.js");
      browser.click("button", "Test");
      browser.see("dialog .notice", "exited with code 1");
      browser.see("[name=args]", "").clear();
      browser.type("args", everything);
      browser.click("button", "Test");
      browser.see("dialog .notice", "It works");
      browser.photograph("settings-add", false);
      browser.click("button", "Save");

      browser.see(".chips", "every-thing__echo");
      browser.see(".notice", "API_KEY contains a literal");
      browser.click(".tick", "echo");
      assertThat(browser.see(".chips", "").getText()).doesNotContain("__echo");
      browser.click("button", "Save filter");
      browser.see("main h2", "11 tools");
      browser.see(".chips", "every-thing__get-env");
      browser.photograph("settings-server", false);
      assertThat(saved().object("every thing").object("toolFilter").strings("exclude"))
          .containsExactly("echo");

      chela().with("mcp", "tools", "every thing", "--exclude", "absent,get-s*").succeed();
      browser.click("button", "Save filter");
      browser.see(".notice", "has been changed elsewhere");
      browser.driver.navigate().refresh();
      browser.click("main button", "Probe");
      browser.click(".tick", "echo");
      browser.click("button", "Save filter");
      browser.see("main h2", "9 tools");
      assertThat(saved().object("every thing").object("toolFilter").strings("exclude"))
          .containsExactly("absent", "get-s*", "echo");

      browser.click("button", "Edit");
      browser.type("environment", "\nB=c");
      assertThat(browser.see("[name=environment]", "").getDomProperty("value"))
          .isEqualTo("A=${TOKEN}\nAPI_KEY=***\nB=c");
      browser.click("dialog button", "Save");
      browser.see("main", "Probe it to see");
      assertThat(saved().object("every thing").object("env"))
          .containsEntry("API_KEY", "a-literal-secret")
          .containsEntry("B", "c");

      browser.click("a", "Inspect");
      run("get-env");
      browser.see(".outcome", "${TOKEN}");
      browser.click("footer summary", "tools/call");
      browser.see("footer pre", "${TOKEN}");
      assertThat(browser.driver.getPageSource()).doesNotContain(SECRET, "a-literal-secret");
      browser.click("a", "All servers");

      browser.click("button", "Disable");
      browser.see(".item", "off");
      browser.click("button", "Remove");
      browser.click("dialog button", "Remove");
      browser.see(".empty", "No servers yet");
      assertThat(saved()).isEmpty();

      browser.click("button", "Router");
      browser.type("query", "add two numbers", Keys.ENTER);
      browser.see(".card", "routed__get-sum");
      browser.photograph("settings-router", true);
    }
  }

  @Test
  void aServerIsSignedInToAmongTwoHundred() throws Exception {
    int port = Cluster.freePort();
    URI uri = URI.create("http://127.0.0.1:" + port + "/mcp");
    JsonObject.Builder others = JsonObject.builder();
    IntStream.range(0, 199)
        .forEach(
            i ->
                others.put(
                    "team-" + i + (i == 1 ? "-with-a-name-that-is-far-too-long-for-the-list" : ""),
                    i % 9 == 2
                        ? JsonObject.of("command", "no-such-program")
                        : JsonObject.of(
                            "url",
                            uri.resolve("/open").toString(),
                            "transport",
                            "streamable-http",
                            "enabled",
                            i % 7 != 3)));
    Files.writeString(folder.resolve("openclaw.json"), "{mcp: {servers: " + others.build() + "}}");
    try (Listening provider =
            Listening.start(Programs.script("provider.cjs", folder).with("jwt", "600", "" + port));
        McpHttpServer server =
            McpHttpServer.builder()
                .port(port)
                .serve("/open", McpServer.builder("sums", "1").add(new Calculator()).build())
                .serve(
                    "/mcp",
                    McpServer.builder("sums", "1")
                        .add(new Calculator())
                        .authenticate(
                            ResourceServer.builder(provider.url(), uri)
                                .requireScopes("read")
                                .build())
                        .build())
                .start();
        Listening ui = Listening.start(chela().with("ui"), ADDRESS)) {
      browser.driver.get(ui.url().toString());
      browser.click("button", "Add server");
      browser.type("name", "sums");
      browser.type("url", server.uri("/mcp").toString());
      browser.click(".tick", "OAuth");
      browser.click("button", "Save");
      browser.click("button.primary", "Sign in");
      browser.see("a", "Continue at");
      browser.photograph("settings-sign-in", false);
      browser.click("a", "Continue at");
      browser.see("main", "Sign out");
      browser.click("button", "Probe all");
      browser.see(".notice", "153 servers answered, and 22 failed");
      browser.click("main button", "Probe");
      browser.see(".chips", "sums__add");
      browser.photograph("settings-200", true);
      browser.click(".item", "team-101");
      browser.photograph("settings-200-broken", false);
    }
  }

  @Test
  void onlyThePageItselfWithItsTokenIsServed() throws IOException {
    try (Listening ui = Listening.start(chela().with("ui"), ADDRESS)) {
      String own = ui.url().getAuthority();
      String socket =
          "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
      String root = ui.url().getPath();
      assertThat(status(ui, root, own, "")).isEqualTo(200);
      assertThat(status(ui, root + "socket", own, socket + "Origin: http://" + own + "\r\n"))
          .isEqualTo(101);
      assertThat(
              List.of(
                  status(ui, "/", own, ""),
                  status(ui, "/socket", own, socket),
                  status(ui, "/" + "0".repeat(32) + "/main.js", own, "")))
          .containsOnly(401);
      assertThat(status(ui, root, "rebound.example:" + ui.url().getPort(), "")).isEqualTo(403);
      assertThat(status(ui, root + "socket", own, socket + "Origin: http://127.0.0.1:1\r\n"))
          .isEqualTo(403);
      assertThat(status(ui, root + "Tab.class", own, "")).isEqualTo(404);
    }
  }

  private static int status(Listening ui, String path, String host, String headers)
      throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), ui.url().getPort())) {
      socket
          .getOutputStream()
          .write(
              ("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n" + headers + "\r\n")
                  .getBytes(UTF_8));
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }
  }

  private static void run(String tool) throws InterruptedException {
    browser.click(".item .label", tool);
    browser.click("button.primary", "Call");
  }

  private JsonObject saved() {
    try {
      return Registry.read(Installation.find(Map.of("OPENCLAW_STATE_DIR", folder.toString()), null))
          .entries();
    } finally {
      assertThat(browser.driver.getPageSource()).doesNotContain(SECRET, "a-literal-secret");
    }
  }

  private Program chela() {
    return new Program(List.of(Checkout.ROOT.resolve("chela").toString()), folder, System.getenv())
        .env("OPENCLAW_STATE_DIR", folder.toString())
        .env("CHELA_CACHE", folder.resolve("cache").toString());
  }
}
