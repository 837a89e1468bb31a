package dev.chela.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class LineReaderTest {
  @Property(seed = "1", tries = 60)
  void messagesAreFoundHoweverTheBytesArrive(
      @ForAll @Size(max = 8) List<@IntRange(max = 200_000) Integer> sizes,
      @ForAll @IntRange(min = 1, max = 70_000) int piece,
      @ForAll boolean crlf)
      throws IOException {
    Limits limits = Limits.DEFAULT.withMaxMessageBytes(100_000);
    List<Message> sent = new ArrayList<>();
    for (int size : sizes) {
      sent.add(new Message.Result(sent.size(), JsonObject.of("text", "é\n".repeat(size / 4))));
    }
    String text =
        sent.stream()
            .map(message -> Json.write(message.toJson()))
            .collect(Collectors.joining(crlf ? "\r\n\r\n" : "\n"));
    LineReader reader =
        new LineReader(
            new ByteArrayInputStream(text.getBytes(UTF_8)) {
              @Override
              public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, piece));
              }
            },
            limits);

    for (int id = 0; id < sent.size(); id++) {
      Message read = reader.next();
      if (sent.get(id).encode().length > limits.maxMessageBytes()) {
        assertThat(read)
            .isInstanceOf(Message.Malformed.class)
            .hasFieldOrPropertyWithValue("id", id);
      } else {
        assertThat(read).isEqualTo(sent.get(id));
      }
    }
    assertThat(reader.next()).isNull();
  }
}
