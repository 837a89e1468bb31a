package dev.chela.mcp.http.internal.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.Limits;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class EventReaderTest {
  private final List<String> events = new ArrayList<>();
  private EventReader reader;

  private void read(String stream, int piece) {
    events.clear();
    reader =
        new EventReader(
            Limits.DEFAULT.withMaxMessageBytes(5000),
            (type, data) -> events.add(type + "=" + data.toString(UTF_8)));
    byte[] bytes = stream.getBytes(UTF_8);
    for (int at = 0; at < bytes.length; at += piece) {
      reader.read(ByteBuffer.wrap(bytes, at, Math.min(piece, bytes.length - at)));
    }
  }

  @Property(seed = "1", tries = 300)
  void eventsAreFoundWhateverTheLineEndingsAndPieces(
      @ForAll @Size(max = 5) List<String> texts,
      @ForAll @IntRange(min = 1, max = 40) int piece,
      @ForAll @IntRange(max = 2) int ending) {
    List<String> data = texts.stream().map(text -> "x" + text.replace("\r", "")).toList();
    String stream =
        data.stream()
            .map(text -> ": ping\ndata: " + text.replace("\n", "\ndata: ") + "\n\n")
            .collect(Collectors.joining());

    read(stream.replace("\n", List.of("\n", "\r\n", "\r").get(ending)), piece);

    assertThat(events).isEqualTo(data.stream().map(text -> "message=" + text).toList());
  }

  @Test
  void fieldsFollowTheStandard() {
    read(
        "\uFEFFid: 1\nretry: 250\ndata:\n\nevent:endpoint\nother\ndata:  two\n\nretry: soon\nid: 2\ndata: cut off",
        3);

    assertThat(events).containsExactly("endpoint= two");
    assertThat(reader.lastEventId).isEqualTo("1");
    assertThat(reader.retry).hasMillis(250);
  }

  @Test
  void onlyALeadingByteOrderMarkIsLeftOutOfAName() {
    read("\uFEFFdata: a\né\ndaéta: no\n\uFEFFdata: no\ndata: b\n\n", 1);

    assertThat(events).containsExactly("message=a\nb");
  }

  @Test
  void anEventOverTheLimitNamesIt() {
    assertThatThrownBy(() -> read("data: " + "x".repeat(5001), 100))
        .hasMessageContaining("5000 bytes (maxMessageBytes)");
  }
}
