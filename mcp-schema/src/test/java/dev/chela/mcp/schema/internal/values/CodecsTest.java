package dev.chela.mcp.schema.internal.values;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.assertRoundTrip;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.object;
import static dev.chela.mcp.schema.Fixtures.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.JsonTypes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CodecsTest {
  record Money(long cents) {}

  record Invoice(Money total, Map<Path, Money> files) {}

  static class Ledger {
    public List<Money> entries;
    public Path file;
  }

  private final JsonTypes types =
      TYPES
          .withCodec(Path.class, Path::of, Path::toString)
          .withCodec(
              Money.class,
              object("{'type':'integer','minimum':0}"),
              CodecsTest::money,
              Money::cents);

  private static Money money(Object json) {
    long cents = ((Number) json).longValue();
    if (cents == 13) {
      throw new IllegalArgumentException("13 is unlucky");
    }
    return new Money(cents);
  }

  @Test
  void aCodecGivesATypeItsFormEverywhere() {
    assertRoundTrip(
        types.of(Invoice.class),
        new Invoice(new Money(5), Map.of(Path.of("a"), new Money(1))),
        "{'total':5,'files':{'a':1}}");
    Ledger ledger = new Ledger();
    ledger.entries = List.of(new Money(1));
    ledger.file = Path.of("b");
    assertRoundTrip(types.of(Ledger.class), ledger, "{'entries':[1],'file':'b'}");
    assertThat(types.encode(List.of(Path.of("c")))).isEqualTo(List.of("c"));
    assertThat(types.of(Money.class).bind("5")).isEqualTo(new Money(5));
  }

  @Test
  void valuesAreHeldToItsSchemaAndItsDecoder() {
    assertThat(problems(() -> types.of(Ledger.class).bind(json("{'entries':[1,13]}"))))
        .containsExactly("Argument $.entries[1]: 13 is unlucky.");
    assertThat(problems(() -> types.of(Invoice.class).bind(json("{'total':-1,'files':{}}"))))
        .singleElement()
        .asString()
        .startsWith("Argument $.total: ")
        .contains("0");
    assertThat(problems(() -> types.encode(new Money(-1))))
        .singleElement()
        .asString()
        .startsWith("Value $: ");
    assertThat(problems(() -> types.of(Path.class).bind(1)))
        .containsExactly("Argument $: expected a string but got 1.");
  }

  @Test
  void theMembersOfAnObjectMayBeQuotedAndHaveTheirOwnPaths() {
    JsonType<Invoice> invoices =
        types
            .withCodec(
                Money.class,
                object("{'type':'object','properties':{'cents':{'type':'integer'}}}"),
                json -> money(((JsonObject) json).get("cents")),
                money -> Map.of("cents", money.cents()))
            .of(Invoice.class);
    assertThat(invoices.bind(json("{'total':{'cents':'5'},'files':{}}")).total())
        .isEqualTo(new Money(5));
    assertThat(problems(() -> invoices.bind(json("{'total':{'cents':3.5},'files':{}}"))))
        .containsExactly("Argument $.total.cents: expected an integer but got 3.5.");
  }

  @Test
  void aSchemaThatCannotBeEmbeddedIsRefused() {
    assertThatThrownBy(
            () ->
                TYPES.withCodec(
                    Money.class, object("{'items':{'$ref':'#'}}"), CodecsTest::money, Money::cents))
        .hasMessage(
            "The schema of Money becomes part of others, where its $ref would lead elsewhere. Write it out in place.");
  }

  record Sku(String code) {}

  static class Stock {
    public Map<Sku, Integer> counts;
  }

  @Test
  void aCodecSpellsTheKeysOfABeansMap() {
    Stock stock = new Stock();
    stock.counts = Map.of(new Sku("a1"), 2);
    assertRoundTrip(
        TYPES.withCodec(Sku.class, Sku::new, Sku::code).of(Stock.class),
        stock,
        "{'counts':{'a1':2}}");
  }
}
