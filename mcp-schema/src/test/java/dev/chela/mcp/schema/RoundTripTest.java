package dev.chela.mcp.schema;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.assertValid;
import static dev.chela.mcp.schema.Fixtures.judge;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;

class RoundTripTest {
  record Pair<A, B>(A first, B second) {}

  record Branch(Optional<Sample> sample, OptionalDouble weight) {}

  record Sample(
      byte small,
      long large,
      float single,
      double real,
      boolean flag,
      BigInteger huge,
      BigDecimal exact,
      @Param(name = "the text") String text,
      @Nullable String note,
      Set<DayOfWeek> days,
      List<@Nullable Integer> sparse,
      Map<Long, UUID> ids,
      Pair<LocalDate, List<Pair<OffsetDateTime, Duration>>> times,
      List<Branch> branches) {}

  private static final JsonType<Sample> TYPE = TYPES.of(Sample.class);
  private static final Schema INPUT = judge(TYPE.inputSchema());
  private static final Schema OUTPUT = judge(TYPE.outputSchema());

  @Property(tries = 200, seed = "1")
  void whatIsEncodedIsValidAndBindsBackEqual(@ForAll long seed, @ForAll String text) {
    Sample sample = sample(new Random(seed), text, 2);
    Object sent = Json.parse(Json.write(TYPE.encode(sample)));
    assertValid(OUTPUT, sent);
    assertValid(INPUT, sent);
    assertThat(TYPE.bind(sent)).isEqualTo(sample);
    assertThat(TYPE.read(sent)).isEqualTo(sample);
    assertThat(Json.write(TYPES.encode(sample))).isEqualTo(Json.write(TYPE.encode(sample)));
  }

  @Property(tries = 500, seed = "2")
  void whatIsValidBindsAndWhatIsNotNamesTheMember(
      @ForAll long seed, @ForAll("members") String member, @ForAll("values") String value) {
    JsonObject sent =
        ((JsonObject) TYPE.encode(sample(new Random(seed), "", 0)))
            .with(member, Fixtures.json(value));
    try {
      // What is forgiven must still come out exact.
      assertValid(INPUT, TYPE.encode(TYPE.bind(sent)));
    } catch (BindingException e) {
      assertThat(INPUT.validate(sent.toString(), InputFormat.JSON)).isNotEmpty();
      assertThat(e.getMessage().lines())
          .allMatch(line -> line.startsWith("Argument $") && line.contains(member));
    }
  }

  @Provide
  Arbitrary<String> members() {
    return Arbitraries.of(TYPE.inputSchema().object("properties").keySet());
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.of(
        "null",
        "true",
        "0",
        "200",
        "1.0",
        "1.5",
        "''",
        "'1'",
        "'x'",
        "'[]'",
        "[]",
        "[null]",
        "[1]",
        "['MONDAY']",
        "[{}]",
        "[{'weight':'2'}]",
        "{}",
        "{'1':1}",
        "{'first':'2026-01-31','second':[]}");
  }

  private static Sample sample(Random random, String text, int depth) {
    Map<Long, UUID> ids = new HashMap<>();
    some(random, random::nextLong).forEach(id -> ids.put(id, new UUID(id, random.nextLong())));
    return new Sample(
        (byte) random.nextInt(),
        random.nextLong(),
        (float) Math.scalb(random.nextGaussian(), random.nextInt(-150, 120)),
        Math.scalb(random.nextGaussian(), random.nextInt(-1080, 1000)),
        random.nextBoolean(),
        new BigInteger(random.nextInt(200), random),
        BigDecimal.valueOf(random.nextLong(), random.nextInt(-30, 30)),
        text,
        random.nextBoolean() ? null : text,
        new LinkedHashSet<>(some(random, () -> DayOfWeek.of(random.nextInt(1, 8)))),
        some(random, () -> random.nextBoolean() ? null : random.nextInt()),
        ids,
        new Pair<>(
            LocalDate.ofEpochDay(random.nextInt(-99_999, 99_999)),
            some(random, () -> new Pair<>(time(random), Duration.ofNanos(random.nextLong())))),
        some(
            random,
            () ->
                new Branch(
                    depth == 0 ? Optional.empty() : Optional.of(sample(random, text, depth - 1)),
                    random.nextBoolean()
                        ? OptionalDouble.empty()
                        : OptionalDouble.of(random.nextDouble()))));
  }

  private static OffsetDateTime time(Random random) {
    // Half are whole minutes, whose seconds toString would drop.
    Instant instant =
        Instant.ofEpochSecond(
            60L * random.nextInt(50_000_000), random.nextBoolean() ? 0 : random.nextInt());
    return instant.atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 48)));
  }

  private static <T> List<T> some(Random random, Supplier<T> element) {
    return Stream.generate(element).limit(random.nextInt(3)).toList();
  }
}
