package dev.chela.mcp.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  @Provide
  Arbitrary<Object> values() {
    Arbitrary<String> strings = Arbitraries.strings().ofMaxLength(12);
    return Arbitraries.recursive(
        () ->
            Arbitraries.<Object>oneOf(
                strings,
                Arbitraries.longs(),
                Arbitraries.bigIntegers().greaterOrEqual(BigInteger.TEN.pow(30).negate()),
                Arbitraries.longs().map(digits -> BigDecimal.valueOf(digits, 3)),
                Arbitraries.of(true, false, "😀")),
        inner ->
            Arbitraries.<Object>oneOf(
                inner.injectNull(0.1).list().ofMaxSize(4),
                Arbitraries.maps(strings, inner).ofMaxSize(20)),
        0,
        2);
  }

  @Property(seed = "1", tries = 200)
  void whatIsWrittenReadsBackEqual(@ForAll("values") Object value) {
    assertThat(Json.parse(Json.write(value))).isEqualTo(Json.valueOf(value));
    assertThat(Json.parse(Json.writeIndented(value))).isEqualTo(Json.valueOf(value));
  }

  @Property(seed = "1", tries = 200)
  void anObjectBehavesAsALinkedMap(@ForAll List<Byte> edits) {
    Map<String, Object> expected = new LinkedHashMap<>();
    JsonObject object = JsonObject.EMPTY;
    for (byte edit : edits) {
      String name = "k" + Math.abs(edit % 40);
      object = edit < -90 ? object.without(name) : object.with(name, edit);
      expected.compute(name, (key, old) -> edit < -90 ? null : (int) edit);
    }
    assertThat(object).containsExactlyEntriesOf(expected).isEqualTo(expected);
  }

  @Property(seed = "1", tries = 500)
  void aDamagedMessageNeverThrows(@ForAll byte replacement, @ForAll int position) {
    byte[] bytes = new Message.Request(1, "m", JsonObject.of("a", List.of(1.5, "é"))).encode();
    bytes[Math.floorMod(position, bytes.length)] = replacement;

    assertThat(Message.decode(bytes, 0, bytes.length, Limits.DEFAULT).encode())
        .doesNotContain('\n');
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.10", "9223372036854775808", "1234567890.123456789", "-0.0", "1E+400"})
  void numbersKeepTheirDigits(String number) {
    assertThat(Json.write(Json.parse(number))).isEqualTo(number);
  }

  @Test
  void halfASurrogatePairIsReplaced() {
    assertThat(Json.write(Map.of("\uDE00k", "a\uD83Db😀\uD83D")))
        .isEqualTo("{\"\uFFFDk\":\"a\uFFFDb😀\uFFFD\"}");
  }

  @Test
  void errorsNameTheCause() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);

    assertThatThrownBy(() -> Json.parse("{\n\"a\": [1,"))
        .hasMessageContaining("line 2")
        .hasMessageNotContaining("Source");
    for (String text : List.of("[NaN]", "[+1]", "// note\n1", "[01]")) {
      assertThatThrownBy(() -> Json.parse(text))
          .hasMessageContaining("line 1")
          .hasMessageNotContaining("Feature");
    }
    assertThatThrownBy(() -> Json.parse("{} {}")).hasMessageStartingWith("More text follows");
    assertThatThrownBy(() -> Json.parse("1e99999999999")).isInstanceOf(JsonException.class);
    assertThatThrownBy(() -> Json.write(Double.NaN)).hasMessage("NaN is not a JSON number");
    assertThatThrownBy(() -> Json.write(cycle)).hasMessageStartingWith("A value contains itself");
    assertThatThrownBy(() -> JsonObject.of("a", new Object()))
        .hasMessage("java.lang.Object is not a JSON value");
  }

  @Test
  void anIdWithAHugeExponentIsStillAnId() {
    byte[] bytes =
        "{\"jsonrpc\":\"2.0\",\"id\":100e2147483647,\"method\":\"ping\"}".getBytes(UTF_8);

    assertThat(Message.decode(bytes, 0, bytes.length, Limits.DEFAULT))
        .isInstanceOf(Message.Request.class);
  }
}
