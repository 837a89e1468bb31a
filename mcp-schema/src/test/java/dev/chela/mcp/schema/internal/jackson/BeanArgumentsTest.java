package dev.chela.mcp.schema.internal.jackson;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.problems;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Past;
import jakarta.validation.constraints.Size;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What must not get lost on the way to or from a mapper. */
class BeanArgumentsTest {
  public static class Line {
    @Min(1)
    public int count = 1;

    @Size(max = 1)
    public List<@Size(min = 2) String> tags;

    @Past public LocalDate day;
  }

  public static class Order {
    public List<Line> lines;
  }

  @Test
  void aTypeErrorHidesNoConstraint() {
    Object sent =
        json(
            "{'lines':[{'count':'x','day':'2999-01-01'},{'count':0,'tags':['ab','cd']},{'tags':['a'],'z':1}]}");
    assertThat(problems(() -> TYPES.of(Order.class).bind(sent)))
        .extracting(line -> line.substring(0, line.indexOf(':')))
        .containsExactly(
            "Argument $.lines[0].count",
            "Argument $.lines[0].day",
            "Argument $.lines[1].count",
            "Argument $.lines[1].tags",
            "Argument $.lines[2].tags[0]",
            "Argument $.lines[2].z");
  }

  public static class Patch {
    public JsonNode note;
    public Object colour = "red";
  }

  @Test
  void aMemberWhoseSchemaIsOpenKeepsItsNull() {
    Patch cleared = TYPES.of(Patch.class).bind(json("{'note':null,'colour':null}"));
    assertThat(cleared.colour).isNull();
    assertThat(cleared.note.isNull()).isTrue();
    Patch kept = TYPES.of(Patch.class).bind(json("{}"));
    assertThat(kept.colour).isEqualTo("red");
    assertThat(kept.note == null).isTrue();
  }

  public static class Envelope {
    @JsonbProperty("body")
    public Object content;
  }

  @Test
  void jsonbDoesNotWriteAFutureThatItMeetsAtRunTime() {
    Envelope envelope = new Envelope();
    envelope.content = Map.of("a", List.of(new CompletableFuture<String>() {}));
    assertThat(problems(() -> TYPES.encode(envelope)))
        .singleElement()
        .asString()
        .startsWith("Value $.body.a[0]: ")
        .contains("is lazy or asynchronous");
  }
}
