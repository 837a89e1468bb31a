package dev.chela.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ProgressUpdate;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.testing.Checkout;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The official SDKs' clients call our server, in both eras and on every transport. */
class OfficialClientsIT {
  private static final List<String> SERVER = Checkout.java(SampleServer.class);
  private static final JsonObject CALLS =
      JsonObject.parse(
          """
          {"revision": {}, "add": {"a": 2, "b": 3}, "greet": {"name": "Zo\\u00eb \\ud83e\\udd80\\n"},
           "locate": {"name": "pier"}, "route": {"stops": 2}, "picture": {}, "count": {"to": 3},
           "refuse": {}, "move": {"steps": "two"}}
          """);

  @AutoClose private static final McpHttpServer HTTP = SampleServer.onHttp();

  @TempDir static Path home;

  @Nested
  class TypeScriptWithSession extends Conversation {
    TypeScriptWithSession() {
      super(Revision.V2025_11_25, () -> OfficialClients.typeScript("legacy", SERVER, CALLS, home));
    }
  }

  @Nested
  class TypeScriptStateless extends Conversation {
    TypeScriptStateless() {
      super(Revision.V2026_07_28, () -> OfficialClients.typeScript("auto", SERVER, CALLS, home));
    }
  }

  @Nested
  class JavaWithSession extends Conversation {
    JavaWithSession() {
      super(Revision.V2025_11_25, () -> OfficialClients.javaWithSession(SERVER, CALLS));
    }
  }

  @Nested
  class JavaStateless extends Conversation {
    JavaStateless() {
      super(Revision.V2026_07_28, () -> OfficialClients.javaStateless(SERVER, CALLS));
    }
  }

  @Nested
  class TypeScriptHttpWithSession extends Conversation {
    TypeScriptHttpWithSession() {
      super(
          Revision.V2025_11_25,
          () -> OfficialClients.typeScript("legacy", HTTP.uri("/mcp"), CALLS, home));
    }
  }

  @Nested
  class TypeScriptHttpStateless extends Conversation {
    TypeScriptHttpStateless() {
      super(
          Revision.V2026_07_28,
          () -> OfficialClients.typeScript("auto", HTTP.uri("/mcp"), CALLS, home));
    }
  }

  @Nested
  class TypeScriptSse extends Conversation {
    TypeScriptSse() {
      super(
          Revision.V2025_11_25,
          () -> OfficialClients.typeScript("legacy", HTTP.uri("/sse"), CALLS, home));
    }
  }

  @Nested
  class JavaHttpWithSession extends Conversation {
    JavaHttpWithSession() {
      super(Revision.V2025_11_25, () -> OfficialClients.javaWithSession(HTTP.uri("/mcp"), CALLS));
    }
  }

  @Nested
  class JavaHttpStateless extends Conversation {
    JavaHttpStateless() {
      super(Revision.V2026_07_28, () -> OfficialClients.javaStateless(HTTP.uri("/mcp"), CALLS));
    }
  }

  @Nested
  class JavaSse extends Conversation {
    JavaSse() {
      super(Revision.V2024_11_05, () -> OfficialClients.javaWithSession(HTTP.uri("/sse"), CALLS));
    }
  }

  /** What every client must get. It connects once for all of these tests. */
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Conversation {
    private final Revision revision;
    private final Callable<Transcript> client;
    private Transcript got;

    Conversation(Revision revision, Callable<Transcript> client) {
      this.revision = revision;
      this.client = client;
    }

    @BeforeEach
    void converseOnce() throws Exception {
      if (got == null) {
        got = client.call();
      }
    }

    /** That revision has no hints, output schemas or progress messages. */
    private boolean isOldest() {
      return revision == Revision.V2024_11_05;
    }

    private Object value(String tool) {
      return isOldest()
          ? Json.parse(got.result(tool).text())
          : got.result(tool).structuredContent();
    }

    @Test
    void speaksTheExpectedRevision() {
      assertThat(got.result("revision").text()).isEqualTo(revision.id());
    }

    @Test
    void listsToolsWithTheirDescriptionsAndHints() {
      assertThat(got.tools())
          .extracting(ToolDefinition::name)
          .containsExactlyInAnyOrderElementsOf(CALLS.keySet());
      ToolDefinition add = got.tool("add");
      assertThat(add.description()).isEqualTo("Add two numbers and return the result.");
      assertThat(add.inputSchema().strings("required")).containsExactly("a", "b");
      assertThat(add.inputSchema().object("properties").object("a"))
          .containsEntry("type", "integer")
          .containsEntry("description", "the first number");
      assertThat(got.tool("greet").is(ToolDefinition.Hint.READ_ONLY)).isEqualTo(!isOldest());
    }

    @Test
    void getsText() {
      assertThat(got.result("add").text()).isEqualTo("5");
      assertThat(got.result("greet").text()).isEqualTo("Hello, Zoë 🦀\n!");
    }

    @Test
    void getsAnObjectThatFitsItsSchema() {
      assertThat(got.tool("locate").outputSchema() == null).isEqualTo(isOldest());
      assertThat(value("locate"))
          .isEqualTo(
              Json.parse(
                  """
                  {"name": "pier", "position": 7, "note": "busy",
                   "parts": [{"name": "stop", "position": 1, "parts": []}]}
                  """));
    }

    @Test
    void getsAListThatFitsItsSchema() {
      Object stops =
          Json.parse(
              """
              [{"name": "stop", "position": 1, "parts": []},
               {"name": "stop", "position": 2, "parts": []}]
              """);
      if (!isOldest()) {
        assertThat(got.tool("route").outputSchema())
            .containsEntry("type", revision.isStateless() ? "array" : "object");
      }
      assertThat(value("route"))
          .isEqualTo(revision.isStateless() || isOldest() ? stops : JsonObject.of("result", stops));
    }

    @Test
    void getsAnImage() {
      assertThat(got.result("picture").content())
          .containsExactly(Content.image(SampleServer.PICTURE, "image/png"));
    }

    @Test
    void getsProgress() {
      assertThat(got.progress())
          .extracting(
              ProgressUpdate::done, update -> update.total().orElse(0), ProgressUpdate::message)
          .containsExactly(
              tuple(1.0, 3.0, isOldest() ? "" : "step 1"),
              tuple(2.0, 3.0, isOldest() ? "" : "step 2"),
              tuple(3.0, 3.0, isOldest() ? "" : "step 3"));
      assertThat(got.result("count").text()).isEqualTo("counted");
    }

    @Test
    void getsAToolError() {
      assertThat(got.result("refuse").isError()).isTrue();
      assertThat(got.result("refuse").text()).isEqualTo("Not today.");
    }

    @Test
    void isToldWhichArgumentIsWrong() {
      assertThat(got.result("move").isError()).isTrue();
      assertThat(got.result("move").text()).contains("steps", "expected an integer", "\"two\"");
    }
  }
}
