package dev.chela.mcp.client;

import static dev.chela.mcp.client.CatalogueNamesTest.offering;
import static dev.chela.testing.ScriptedServer.listOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.testing.ScriptedHttp;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one caller of a catalogue does or sees stays with that caller. */
class SharedCatalogueTest extends ClientRig {
  private static final Duration LONG = Duration.ofHours(1);
  private static final CallOptions BOB = new CallOptions().header("Authorization", "bob");

  private final Catalogue catalogue =
      closing(Catalogue.builder().pauseAfter(3, LONG, LONG).build());
  private ScriptedHttp crm;

  @BeforeEach
  void start() throws IOException {
    crm = closing(new ScriptedHttp());
    crm.on(
        "tools/list",
        asked ->
            asked.reply(
                200,
                asked.result(
                    listOf(List.of("search", isBob(asked) ? "diary" : "payroll")).toString())));
    catalogue.put(
        "crm",
        McpClient.builder(HttpTransport.to(crm.uri("", "/mcp")).header("Authorization", "ada")));
  }

  private static boolean isBob(ScriptedHttp.Asked asked) {
    return "bob".equals(asked.headers.get("Authorization"));
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 401, 403, 404, 413, 429, 500})
  void oneCallersRefusalsPauseNobody(int status) {
    crm.on(
        "tools/call",
        asked -> asked.reply(isBob(asked) ? status : 200, isBob(asked) ? "No." : asked.text("ok")));

    for (int i = 0; i < 4; i++) {
      assertThat(catalogue.call("crm__search", "{}", BOB).text())
          .contains(status < 500 ? "The tool did not run" : "The tool may have run");
    }
    assertThat(catalogue.call("crm__search", "{}").text()).isEqualTo("ok");
  }

  @Test
  void aRefusedCallDidNotRun() {
    crm.on("tools/call", asked -> asked.reply(401, "Bob's token has expired"));

    assertThat(catalogue.call("crm__search", "{}", BOB).text())
        .isEqualTo(
            "Server \"crm\" refused the call to \"crm__search\". The tool did not run."
                + " It answered HTTP 401 Unauthorized");
    assertThat(catalogue.status().get(0).cause()).isNull();
  }

  @Test
  void aRefusalOnceTheTaskHasStartedDoesNotInviteARepeat() {
    crm.stateless = true;
    crm.on("subscriptions/listen", asked -> asked.reply(200, asked.result("{}")));
    crm.on(
        "tools/call",
        asked -> asked.reply(200, asked.result("{'resultType':'task','taskId':'1'}")));
    crm.on("tasks/get", asked -> asked.reply(401, ""));

    assertThat(catalogue.call("crm__search", "{}", BOB).text()).contains("The tool may have run");
    assertThat(catalogue.status().get(0).failures()).isZero();
  }

  @Test
  void aRefusalToResumeTheReplyDoesNotInviteARepeat() {
    crm.on("tools/call", asked -> asked.events("id: 1\nretry: 1\ndata:\n\n"));
    crm.on("GET", asked -> asked.reply(asked.headers.containsKey("Last-Event-ID") ? 401 : 405, ""));

    assertThat(catalogue.call("crm__search", "{}", BOB).text()).contains("The tool may have run");
    assertThat(catalogue.status().get(0).failures()).isZero();
  }

  @Test
  void aServerThatFailsEveryoneIsStillPaused() throws Exception {
    assertThat(catalogue.tools()).hasSize(2);
    crm.script = asked -> asked.reply(502, "Upstream db-7 is down");

    eventually(
        () ->
            assertThat(catalogue.call("crm__search", "{}").text())
                .endsWith(
                    "after 3 failures in a row. The cause: It answered HTTP 502 Bad Gateway"));
    assertThat(catalogue.status().get(0).state()).isEqualTo(ServerStatus.State.PAUSED);
  }

  @Test
  void suggestionsComeFromTheCallersOwnList() {
    assertThat(catalogue.call("crm__payrol", "{}").text()).contains("\"crm__payroll\"");

    assertThat(catalogue.call("crm__payrol", "{}", BOB).text()).doesNotContain("crm__payroll");
    assertThat(catalogue.call("payroll", "{}", BOB).text()).doesNotContain("crm__payroll");
    assertThat(catalogue.call("crm__dairy", "{}", BOB).text()).contains("\"crm__diary\"");
    assertThat(catalogue.call("crm__diary", "{}", BOB).text()).isEqualTo("ok");

    assertThat(catalogue.call("crm__dairy", "{}").text()).doesNotContain("crm__diary");
    assertThat(catalogue.tools())
        .extracting(CatalogueTool::name)
        .containsExactly("crm__payroll", "crm__search");
  }

  @Test
  void noOtherServersToolsAreSuggested() {
    catalogue.put("ada", offering("ada", List.of("mail")));
    assertThat(catalogue.tools("ada"::equals)).hasSize(1);

    assertThat(catalogue.call("mail", "{}").text())
        .isEqualTo("There is no tool named \"mail\". Names have the form server__tool.");
    assertThat(catalogue.call("adb__mail", "{}").text()).doesNotContain("ada");
  }
}
