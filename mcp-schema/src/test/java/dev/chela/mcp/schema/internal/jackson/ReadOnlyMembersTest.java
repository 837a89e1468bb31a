package dev.chela.mcp.schema.internal.jackson;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.JsonTypes;
import org.junit.jupiter.api.Test;

class ReadOnlyMembersTest {
  public static class Ticket {
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public int id;

    public String subject;

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public String getLabel() {
      return id + subject;
    }
  }

  @Test
  void aClientGetsThemButACallerCannotSetThem() {
    JsonType<Ticket> type = JsonTypes.standard().of(Ticket.class);
    JsonObject json = JsonObject.of("id", 7, "subject", "s", "label", "7s");

    assertThat(type.read(json).getLabel()).isEqualTo("7s");
    assertThatThrownBy(() -> type.bind(json)).hasMessageContaining("$.id");
  }
}
