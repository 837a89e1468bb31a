package dev.chela.mcp.schema.internal.jackson;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.assertRoundTrip;
import static dev.chela.mcp.schema.Fixtures.assertValid;
import static dev.chela.mcp.schema.Fixtures.faults;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.judge;
import static dev.chela.mcp.schema.Fixtures.object;
import static dev.chela.mcp.schema.Fixtures.problems;
import static dev.chela.mcp.schema.Fixtures.returned;
import static dev.chela.mcp.schema.Fixtures.signature;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.Compilation;
import dev.chela.mcp.schema.Fixtures;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.JsonTypes;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.schema.internal.methods.Signature;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;
import tools.jackson.databind.util.StdConverter;

class BeansTest {
  static class Account {
    @JsonProperty(value = "user_name", required = true)
    @JsonAlias("login")
    @JsonPropertyDescription("Who it is.")
    public String name;

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public long id = 7;

    @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
    public String password;

    @JsonIgnore public Thread worker;
    public List<Account> friends;
    private int age = 18;

    public int getAge() {
      return age;
    }

    public void setAge(int age) {
      if (age < 0) {
        throw new IllegalArgumentException("age cannot be negative");
      }
      if (age > 200) {
        throw new IllegalStateException("secret");
      }
      this.age = age;
    }
  }

  interface Tools {
    void save(@Param(name = "account") Account account);

    void stream(
        @Param(name = "a") Streaming a,
        @Param(name = "b") Service b,
        @Param(name = "c") Unmakeable c,
        @Param(name = "d") Runner d);

    Page<Item> page();
  }

  private final JsonType<Account> accounts = TYPES.of(Account.class);

  @Test
  void eachSchemaHasWhatJacksonBindsThatWay() {
    assertThat(accounts.inputSchema().without("$defs"))
        .isEqualTo(
            json(
                """
        {'type':'object','required':['user_name'],'additionalProperties':false,'properties':{
          'user_name':{'type':'string','description':'Who it is.'},'password':{'type':'string'},
          'friends':{'type':'array','items':{'$ref':'#/$defs/Account'}},'age':{'type':'integer'}}}"""));
    assertThat(accounts.outputSchema().object("properties"))
        .containsOnlyKeys("user_name", "id", "friends", "age");
  }

  @Test
  void inputIsAsForgivingAsForPlainValues() {
    Account account =
        accounts.bind(
            json(
                "{'login':'a','age':null,'friends':['{\\'user_name\\':\\'b\\',\\'age\\':\\'3.0\\'}']}"));
    assertThat(accounts.encode(account))
        .isEqualTo(
            json("{'user_name':'a','id':7,'age':18,'friends':[{'user_name':'b','id':7,'age':3}]}"));
  }

  @Test
  void errorsReadLikeThoseOfPlainValues() {
    assertThat(
            problems(
                () ->
                    accounts.bind(
                        json("{'password':1,'friends':[{'user_name':'b','age':3.5}],'agee':1}"))))
        .containsExactlyInAnyOrder(
            "Argument $.user_name: is required (a string) but was missing.",
            "Argument $.password: expected a string but got 1.",
            "Argument $.friends[0].age: expected an integer but got 3.5.",
            "Argument $.agee: is not a known name. Did you mean \"age\"? Allowed names: \"password\", \"friends\", \"age\", \"user_name\".");
  }

  @Test
  void onlyASettersIllegalArgumentExceptionIsForTheCaller() {
    assertThat(
            problems(
                () ->
                    accounts.bind(
                        json("{'user_name':'a','friends':[{'user_name':'b','age':-1}]}"))))
        .containsExactly("Argument $.friends[0].age: age cannot be negative.");
    assertThatThrownBy(() -> accounts.bind(json("{'user_name':'a','age':999}")))
        .isExactlyInstanceOf(IllegalStateException.class);
  }

  @Test
  void whatIsOnlyWrittenIsDroppedFromArgumentsAndResults() {
    Account account = accounts.read(json("{'user_name':'a','id':9,'newer':1}"));
    Signature save = signature(Tools.class, "save");
    assertThat(save.encode(new Object[] {account}))
        .isEqualTo(json("{'account':{'user_name':'a','age':18}}"));
    assertThat(
            save.ignoringUnknown()
                .bind(new Object(), object("{'account':{'user_name':'a','id':9}}"))[0])
        .extracting("id")
        .isEqualTo(7L);
  }

  static class Admin extends Account {
    public int level = 2;
  }

  @Test
  void aSubclassKeepsItsOwnMembers() {
    assertThat(accounts.encode(new Admin())).isEqualTo(json("{'id':7,'age':18,'level':2}"));
  }

  @Test
  void aCycleIsAnError() {
    Account account = new Account();
    account.friends = List.of(account);
    assertThat(problems(() -> accounts.encode(account)))
        .containsExactly(
            "Value $: contains itself, or nests more than 256 levels deep. Break the cycle, for example with an id.");
  }

  static class Streaming {
    public InputStream body;
  }

  static class Service {}

  interface Runner {
    String getName();
  }

  static class Unmakeable {
    public final int sum;

    Unmakeable(int a, int b) {
      sum = a + b;
    }
  }

  @Test
  void whatCannotBeBoundIsRefusedAsAParameterOnly() {
    assertThat(faults(() -> signature(Tools.class, "stream")))
        .containsExactly(
            "Tools.stream, parameter 'a', property 'Streaming.body': InputStream has no JSON form. Use a record, an enum, a List, a Map or a scalar.",
            "Tools.stream, parameter 'b': Service has no property that Jackson can set. Add public accessors, or use JsonTypes.withCodec.",
            "Tools.stream, parameter 'c': Unmakeable has no constructor that Jackson can use. Add one with no parameters, mark one with @JsonCreator, or use JsonTypes.withCodec.",
            "Tools.stream, parameter 'd': Runner is abstract, so it cannot be made from JSON. Seal it, name its subtypes with @JsonSubTypes, or give it a codec with JsonTypes.withCodec.");
    assertThat(TYPES.encode(new Unmakeable(1, 2))).isEqualTo(json("{'sum':3}"));
  }

  enum Level {
    LOW,
    HIGH;

    @JsonValue
    int code() {
      return this == LOW ? 10 : 20;
    }
  }

  enum Colour {
    @JsonProperty("red")
    RED,
    @JsonProperty("green")
    GREEN
  }

  record Sku(@JsonValue String text) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Sku {}
  }

  record Item(String itemName, @Param(defaultValue = "1") int count) {}

  record Formats(
      Level level,
      Map<Colour, Sku> skus,
      @JsonFormat(pattern = "dd.MM.yyyy") LocalDate day,
      @JsonFormat(shape = JsonFormat.Shape.STRING) long big,
      BigDecimal exact,
      OffsetDateTime at,
      Date old,
      Optional<UUID> id,
      @JsonUnwrapped(prefix = "first_") Item first,
      JsonObject extra) {}

  @Test
  void annotationsChangeTheSchemaAsTheyChangeTheJson() {
    JsonType<Formats> type = TYPES.of(Formats.class);
    String text =
        """
        {'level':20,'skus':{'red':'a1'},'day':'01.02.2026','big':'9007199254740993','exact':1234567890.1234567890,
         'at':'2026-01-31T09:30:00+05:30','old':'1970-01-01T00:00:00.000Z','first_itemName':'pen','first_count':2,'extra':{'a':[1.10]}}""";
    assertRoundTrip(
        type,
        new Formats(
            Level.HIGH,
            Map.of(Colour.RED, new Sku("a1")),
            LocalDate.of(2026, 2, 1),
            9007199254740993L,
            new BigDecimal("1234567890.1234567890"),
            OffsetDateTime.parse("2026-01-31T09:30:00+05:30"),
            Date.from(Instant.EPOCH),
            Optional.empty(),
            new Item("pen", 2),
            object("{'a':[1.10]}")),
        text);
    assertThat(type.bind(object(text).without("first_count")).first().count()).isEqualTo(1);
    assertThat(
            problems(
                () ->
                    type.bind(
                        object(text)
                            .withAll(
                                object("{'level':1,'skus':{'gren':'a'},'day':'2026-02-01'}")))))
        .containsExactly(
            "Argument $.level: expected one of 10, 20 but got 1.",
            "Argument $.skus.gren: is not a valid key: expected one of \"red\", \"green\" but got \"gren\".",
            "Argument $.day: expected a string in the format dd.MM.yyyy, such as 31.01.2026 but got \"2026-02-01\".");
  }

  @JsonDeserialize(builder = Built.Builder.class)
  static final class Built {
    public final String title;

    private Built(String title) {
      this.title = title;
    }

    static final class Builder {
      private String title;

      Builder withTitle(String title) {
        this.title = title;
        return this;
      }

      Built build() {
        return new Built(title);
      }
    }
  }

  static class Page<T> {
    public final List<T> items;

    @JsonCreator
    Page(@JsonProperty("items") List<T> items) {
      this.items = items;
    }
  }

  static class Counts {
    private final Map<String, Integer> all = new LinkedHashMap<>();

    @JsonAnySetter
    void put(String name, int count) {
      all.put(name, count);
    }

    @JsonAnyGetter
    Map<String, Integer> all() {
      return all;
    }
  }

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Tolerant(int a) {}

  @Test
  void buildersCreatorsAndOpenObjectsBind() {
    assertRoundTrip(TYPES.of(Built.class), new Built("a"), "{'title':'a'}");
    assertRoundTrip(
        returned(Tools.class, "page"),
        new Page<>(List.of(new Item("a", 1))),
        "{'items':[{'itemName':'a','count':1}]}");
    assertThat(TYPES.of(Counts.class).inputSchema().object("additionalProperties"))
        .isEqualTo(json("{'type':'integer'}"));
    assertThat(TYPES.encode(TYPES.of(Counts.class).bind(json("{'a':'1'}"))))
        .isEqualTo(json("{'a':1}"));
    assertThat(TYPES.of(Tolerant.class).bind(json("{'a':1,'b':2}"))).isEqualTo(new Tolerant(1));
    assertThat(TYPES.of(Tolerant.class).inputSchema()).doesNotContainKey("additionalProperties");
  }

  static class Folder {
    @com.fasterxml.jackson.annotation.JsonManagedReference public List<Leaf> leaves;
  }

  static class Leaf {
    @com.fasterxml.jackson.annotation.JsonBackReference public Folder folder;
    @com.fasterxml.jackson.annotation.JsonRawValue public String raw;
  }

  @Test
  void aBackReferenceIsFilledInAndARawValueIsOpen() {
    JsonType<Folder> type = TYPES.of(Folder.class);
    Folder folder = type.bind(json("{'leaves':[{'raw':'[1]'}]}"));
    assertThat(folder.leaves.get(0).folder).isSameAs(folder);
    assertThat(type.inputSchema().toString()).doesNotContain("folder");
    assertThat(type.encode(folder)).isEqualTo(json("{'leaves':[{'raw':[1]}]}"));
  }

  record Celsius(double degrees) {}

  static class CelsiusReader extends ValueDeserializer<Celsius> {
    @Override
    public Celsius deserialize(JsonParser parser, DeserializationContext context) {
      return new Celsius(parser.getDoubleValue());
    }
  }

  static class Length extends StdConverter<String, Integer> {
    @Override
    public Integer convert(String text) {
      return text.length();
    }
  }

  record Custom(
      @JsonDeserialize(using = CelsiusReader.class) Celsius heat,
      @JsonSerialize(using = ToStringSerializer.class) long id,
      @JsonSerialize(converter = Length.class) String word,
      JsonNode tree) {}

  @Test
  void whatOnlyTheUsersCodeKnowsHasAnOpenSchema() {
    JsonType<Custom> type = TYPES.of(Custom.class);
    assertThat(type.inputSchema().object("properties"))
        .isEqualTo(json("{'heat':{},'id':{'type':'integer'},'word':{'type':'string'},'tree':{}}"));
    Object json = type.encode(type.bind(json("{'heat':2.5,'id':1,'word':'abc','tree':[1.10]}")));
    assertThat(Json.write(json))
        .isEqualTo("{\"heat\":{\"degrees\":2.5},\"id\":\"1\",\"word\":3,\"tree\":[1.10]}");
    assertValid(judge(type.outputSchema()), json);
    assertThat(problems(() -> type.bind(json("{'heat':'hot','id':1,'word':'','tree':1}"))))
        .containsExactly("Argument $.heat: expected a valid value but got \"hot\".");
  }

  static class Event {
    public LocalDateTime startsAt;
    public Duration lastsFor;
  }

  interface Shortened {
    @JsonProperty("n")
    int a();
  }

  record Single(int a) {}

  @Test
  void theUsersMapperDecidesNamesAndFormats() {
    JsonTypes types =
        TYPES.withMapper(
            JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .enable(DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS)
                .addMixIn(Single.class, Shortened.class)
                .addModule(new SimpleModule().addDeserializer(Celsius.class, new CelsiusReader()))
                .build());
    Event event = new Event();
    event.startsAt = LocalDateTime.of(2026, 1, 2, 3, 4);
    event.lastsFor = Duration.ofHours(1);
    assertRoundTrip(
        types.of(Event.class), event, "{'starts_at':[2026,1,2,3,4],'lasts_for':'PT1H'}");
    assertRoundTrip(types.of(Item.class), new Item("a", 1), "{'item_name':'a','count':1}");
    assertRoundTrip(types.of(Single.class), new Single(1), "{'n':1}");
    assertThat(types.of(Celsius.class).bind(3)).isEqualTo(new Celsius(3));
    assertRoundTrip(TYPES.of(Single.class), new Single(1), "{'a':1}");
  }

  @Test
  void javadocDescribesProperties(@TempDir Path folder) throws Exception {
    try (var loader =
        Compilation.compile(folder, "class Note { /** The heading. */ public String title; }")) {
      assertThat(TYPES.of(loader.loadClass("Note")).inputSchema().object("properties"))
          .isEqualTo(json("{'title':{'type':'string','description':'The heading.'}}"));
    }
  }

  static class Floors {
    public java.util.Map<Integer, String> names;
  }

  @Test
  void twoSpellingsOfOneKeyAreRefused() {
    assertThat(problems(() -> TYPES.of(Floors.class).bind(json("{'names':{'1':'a','01':'b'}}"))))
        .containsExactly("Argument $.names[\"01\"]: is another spelling of an earlier key.");
  }

  static class Door {
    public void setPin(String pin) {
      var unused = Integer.parseInt("secret" + pin);
    }
  }

  record Lock(String pin) {
    Lock {
      var unused = Integer.parseInt("secret" + pin);
    }
  }

  static class Locks {
    void open(@Param(name = "door") Door door, @Param(name = "lock") Lock lock) {}
  }

  @Test
  void theTextOfANumberFormatExceptionIsNotShown() {
    assertThat(
            problems(
                () ->
                    Fixtures.signature(Locks.class, "open")
                        .bind(
                            new Locks(),
                            Fixtures.object("{'door':{'pin':'1'},'lock':{'pin':'1'}}"))))
        .containsExactly(
            "Argument $.door.pin: expected a valid value but got \"1\".",
            "Argument $.lock: was refused by Lock's constructor (java.lang.NumberFormatException).");
  }

  static class Reader {
    public java.util.Locale language;
  }

  @Test
  void aMalformedLocaleIsRefused() {
    JsonType<Reader> type = TYPES.of(Reader.class);
    assertThat(type.bind(json("{'language':'de-CH'}")).language.getCountry()).isEqualTo("CH");
    assertThat(problems(() -> type.bind(json("{'language':'!!'}"))))
        .singleElement()
        .asString()
        .startsWith("Argument $.language: expected a string such as fr");
  }
}
