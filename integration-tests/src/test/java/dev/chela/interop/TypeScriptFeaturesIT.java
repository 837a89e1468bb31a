package dev.chela.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.PromptMessage;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.Revision;
import dev.chela.testing.Checkout;
import dev.chela.testing.Programs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The official TypeScript client uses every feature of our server, in both eras. */
class TypeScriptFeaturesIT {
  @TempDir static Path home;

  @Nested
  class WithSession extends Conversation {
    WithSession() {
      super("legacy", Revision.V2025_11_25);
    }
  }

  @Nested
  class Stateless extends Conversation {
    Stateless() {
      super("auto", Revision.V2026_07_28);
    }
  }

  /** What the client must get. It connects once for all of these tests. */
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Conversation {
    private final String mode;
    private final Revision revision;
    private JsonObject got;

    Conversation(String mode, Revision revision) {
      this.mode = mode;
      this.revision = revision;
    }

    @BeforeEach
    void converseOnce() {
      if (got == null) {
        List<String> java = Checkout.java(FeatureServer.class);
        JsonObject server =
            JsonObject.of("command", java.get(0), "args", java.subList(1, java.size()));
        JsonObject plan = JsonObject.of("mode", mode, "server", server);
        got =
            JsonObject.parse(Programs.script("features.cjs", home).with(plan.toString()).succeed());
      }
      assertThat(got).containsEntry("revision", revision.id());
    }

    @Test
    void followsPages() {
      assertThat(got.object("firstPage").list("resources")).hasSize(1);
      assertThat(got.object("firstPage")).containsKey("nextCursor");
      JsonObject lists = got.object("before");
      assertThat(lists.strings("tools"))
          .containsExactly("book", "change", "chatter", "signIn", "summarise");
      assertThat(lists.strings("resources")).containsExactly("air://logo", "air://news");
      assertThat(lists.strings("templates")).containsExactly("air://city/{city}");
      assertThat(lists.strings("prompts")).containsExactly("trip");
    }

    @Test
    void readsResourcesAndTemplates() {
      assertThat(got.objects("contents", ResourceContents::new))
          .containsExactly(
              ResourceContents.ofText("air://news", "text/plain", "calm"),
              ResourceContents.ofBytes("air://logo", "image/png", new byte[] {0, 127, -1}),
              ResourceContents.ofText(
                  "air://city/S%C3%A3o%20Paulo", "text/plain", "About São Paulo"));
      assertThat(got.object("missing")).containsEntry("uri", "air://absent");
    }

    @Test
    void getsPromptsAndCompletions() {
      assertThat(got.objects("prompt", PromptMessage::new))
          .containsExactly(PromptMessage.user("3 days in Oslo"), PromptMessage.assistant("Gladly"));
      assertThat(got.list("completions"))
          .containsExactly(List.of("Osaka", "Oslo"), List.of("Lima"));
    }

    @Test
    void getsLogMessagesFromItsLevelUp() {
      assertThat(got.strings("logs")).containsExactly("error delayed");
    }

    @Test
    void answersDependentQuestionsAndTheBodyRunsOnce() {
      assertThat(got.strings("asked"))
          .startsWith("Who is on XX0?", "Who is on CH1?", "Seat for Zoë?");
      assertThat(got)
          .containsEntry("declined", "The user declined the question \"who\", so nothing was done.")
          .containsEntry("booked", "booking 1: Zoë in 1B");
    }

    @Test
    void isSentToAPage() {
      assertThat(got.strings("asked")).hasSize(4).endsWith("http://127.0.0.1/sign-in");
      assertThat(got).containsEntry("signedIn", "CONFIRMED");
    }

    @Test
    void givesSamplingAndRoots() {
      assertThat(got).containsEntry("summary", "SUMMARISE CRABS for file:///project");
    }

    @Test
    void hearsOfChanges() {
      assertThat(got).containsEntry("updated", "air://news").containsEntry("news", "storm");
      JsonObject lists = got.object("after");
      assertThat(lists.strings("tools")).containsExactly("book", "change", "signIn", "summarise");
      assertThat(lists.strings("resources")).containsExactly("air://news");
      assertThat(lists.strings("prompts")).containsExactlyInAnyOrder("trip", "rebook");
    }
  }
}
