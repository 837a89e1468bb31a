package dev.chela.mcp.schema.internal.constraints;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.assertValid;
import static dev.chela.mcp.schema.Fixtures.faults;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.judge;
import static dev.chela.mcp.schema.Fixtures.object;
import static dev.chela.mcp.schema.Fixtures.problems;
import static dev.chela.mcp.schema.Fixtures.signature;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chela.mcp.schema.Fixtures;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.schema.SchemaValidator;
import dev.chela.mcp.schema.internal.methods.Signature;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.Future;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Past;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class ConstraintsTest {
  interface Update {}

  @SuppressWarnings("ArrayRecordComponent") // Forms are never compared.
  record Form(
      @Min(1) @Positive @Max(5) @Min(2) @Nullable Integer stars,
      @DecimalMax(value = "1.5", inclusive = false) Optional<BigDecimal> ratio,
      @NotBlank @Pattern(regexp = "a|b+") @Param(defaultValue = "a") String code,
      @Pattern(regexp = "x", flags = Pattern.Flag.CASE_INSENSITIVE, message = "Say x")
          @Nullable String word,
      @Size(max = 1) String @Nullable [] names,
      @Valid @Nullable Map<@Size(max = 2) String, @NotEmpty List<@Email String>> mail,
      @Digits(integer = 2, fraction = 1) @Nullable BigDecimal price,
      @AssertTrue @Nullable Boolean agreed,
      @Past @Nullable LocalDate born,
      @Future @Nullable Instant due,
      @Positive(groups = Update.class) @Nullable Long id) {}

  private final JsonType<Form> forms = TYPES.of(Form.class);

  @Test
  void constraintsArePublishedForInputOnly() {
    assertThat(forms.inputSchema().object("properties"))
        .isEqualTo(
            json(
                """
        {'stars':{'type':'integer','minimum':2,'exclusiveMinimum':0,'maximum':5},
         'ratio':{'type':'number','exclusiveMaximum':1.5},
         'code':{'type':'string','minLength':1,'pattern':'\\\\S','allOf':[{'pattern':'^(?:a|b+)$'}],'default':'a'},
         'word':{'type':'string','description':'Expects text that matches x [CASE_INSENSITIVE].'},
         'names':{'type':'array','items':{'type':'string'},'maxItems':1},
         'mail':{'type':'object','propertyNames':{'maxLength':2},
           'additionalProperties':{'type':'array','items':{'type':'string','format':'email'},'minItems':1}},
         'price':{'type':'number','description':'Expects at most 2 digits before the point and 1 after it.'},
         'agreed':{'type':'boolean','const':true},
         'born':{'type':'string','format':'date','description':'Expects a time in the past.'},
         'due':{'type':'string','format':'date-time','description':'Expects a time in the future.'},
         'id':{'type':'integer'}}"""));
    assertThat(forms.outputSchema().object("properties").object("stars"))
        .isEqualTo(json("{'type':'integer'}"));
    assertThat(forms.read(json("{'stars':9}")).stars()).isEqualTo(9);
  }

  @Test
  void goodValuesPass() {
    Object json =
        json(
            "{'stars':2,'ratio':1.49,'code':'bb','word':'X','names':['long'],'mail':{'😀😀':['a.b+c@d-e.org']},'price':99.90,'agreed':true,'born':'2000-01-01','due':'9999-01-01T00:00:00Z'}");
    assertValid(judge(forms.inputSchema()), json);
    assertThat(forms.encode(forms.bind(json))).isEqualTo(json);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '`',
      textBlock =
          """
      {'stars':6} -> stars: expected at most 5 but got 6.
      {'ratio':1.5} -> ratio: expected less than 1.5 but got 1.5.
      {'code':' '} -> code: expected text that is not blank but got " ".
      {'code':'ab'} -> code: expected text that matches a|b+ but got "ab".
      {'word':'y'} -> word: expected text that matches x [CASE_INSENSITIVE] but got "y". Say x.
      {'names':['a','b']} -> names: expected at most 1 element but got 2.
      {'mail':{'abc':['a@b']}} -> mail.abc: is not a valid key: expected at most 2 characters but got "abc".
      {'mail':{'a':[]}} -> mail.a: expected at least 1 element but got 0.
      {'mail':{'a':['a@b..c']}} -> mail.a[0]: expected an email address but got "a@b..c".
      {'price':100} -> price: expected at most 2 digits before the point and 1 after it but got 100.
      {'agreed':false} -> agreed: expected true but got false.
      {'born':'9999-01-01'} -> born: expected a time in the past but got "9999-01-01".
      {'due':'2000-01-01T00:00:00Z'} -> due: expected a time in the future but got "2000-01-01T00:00:00Z".
      """)
  void badValuesAreNamed(String text, String problem) {
    assertThat(problems(() -> forms.bind(json(text)))).containsExactly("Argument $." + problem);
  }

  static class Booking {
    @NotNull
    @JsonProperty("guest_name")
    public String guest;

    @Min(1)
    public int nights;

    @NotNull @JsonIgnore public Long id;
    public List<Booking> linked;
    private List<@Size(min = 2) String> rooms = List.of();

    public void setRooms(List<String> rooms) {
      this.rooms = rooms;
    }

    @AssertTrue(message = "One night a room")
    @JsonIgnore
    public boolean isBalanced() {
      return rooms.size() <= nights;
    }
  }

  static class Terms {
    @AssertTrue private boolean isAccepted;

    @Min(1)
    private int mVersion;

    public boolean isAccepted() {
      return isAccepted;
    }

    public void setAccepted(boolean accepted) {
      isAccepted = accepted;
    }

    public void setVersion(int version) {
      mVersion = version;
    }
  }

  @Test
  void aFieldIsCheckedWhateverItsSetterIsCalled() {
    assertThat(problems(() -> TYPES.of(Terms.class).bind(json("{'accepted':false,'version':0}"))))
        .containsExactly(
            "Argument $.accepted: expected true but got false.",
            "Argument $.mVersion: expected at least 1 but got 0.");
  }

  record Span(int from, int to) {
    @AssertTrue
    boolean isOrdered() {
      return from <= to;
    }
  }

  @Test
  void aFinishedObjectIsCheckedWithItsDefaultsAndGetters() {
    JsonType<Booking> type = TYPES.of(Booking.class);
    assertThat(type.inputSchema().strings("required")).containsExactly("guest_name");
    assertThat(type.inputSchema().object("properties").object("rooms"))
        .isEqualTo(json("{'type':'array','items':{'type':'string','minLength':2}}"));
    assertThat(
            problems(
                () ->
                    type.bind(
                        json(
                            "{'guest_name':'a','rooms':['x'],'linked':[{'guest_name':'b','nights':1,'rooms':['aa','bb']}]}"))))
        .containsExactlyInAnyOrder(
            "Argument $.nights: expected at least 1 but got 0.",
            "Argument $.rooms[0]: expected at least 2 characters but got \"x\".",
            "Argument $.linked[0].balanced: expected true but got false. One night a room.");
    assertThat(problems(() -> TYPES.of(Span.class).bind(json("{'from':2,'to':1}"))))
        .containsExactly("Argument $.ordered: expected true but got false.");
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.FIELD, ElementType.PARAMETER, ElementType.TYPE_USE})
  @jakarta.validation.Constraint(validatedBy = EvenCheck.class)
  public @interface Even {
    String message() default "must be even";

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};
  }

  public static class EvenCheck implements ConstraintValidator<Even, Integer> {
    @Override
    public boolean isValid(Integer value, ConstraintValidatorContext context) {
      return value == null || value % 2 == 0;
    }
  }

  record Pairs(@Param(name = "all") List<@Even Integer> sizes) {}

  static class Team {
    @NotNull @JsonIgnore public Long id;

    @Even
    @JsonProperty("head_count")
    public int size;
  }

  static class Tools {
    void pair(@Param(name = "n") @Even int number, @Param(name = "m") @Max(3) int other) {}

    static void fixed(@Param(name = "n") @Even int number) {}

    void wrong(
        @Param(name = "a") @Size(min = 1) int a,
        @Param(name = "b") @Pattern(regexp = "(") String b,
        @Param(name = "c", defaultValue = "0") @Positive int c) {}
  }

  @Test
  void aProviderChecksCustomConstraints() {
    Signature pair = signature(Tools.class, "pair");
    assertThat(pair.bind(new Tools(), object("{'n':2,'m':3}"))).containsExactly(2, 3);
    assertThat(problems(() -> pair.bind(new Tools(), object("{'n':1,'m':3}"))))
        .containsExactly("Argument $.n: must be even.");
    assertThat(problems(() -> pair.bind(new Tools(), object("{'n':2,'m':4}"))))
        .containsExactly("Argument $.m: expected at most 3 but got 4.");
    assertThat(problems(() -> TYPES.of(Pairs.class).bind(json("{'all':[2,3]}"))))
        .containsExactly("Argument $.all[1]: must be even.");
    assertThat(problems(() -> TYPES.of(Team.class).bind(json("{'head_count':1}"))))
        .containsExactly("Argument $.head_count: must be even.");
  }

  @Test
  void aConstraintThatCannotWorkIsRefused() {
    assertThat(faults(() -> signature(Tools.class, "wrong")))
        .containsExactly(
            "Tools.wrong, parameter 'a': @Size does not apply to int. Remove it, or change the type.",
            "Tools.wrong, parameter 'b': correct the regexp of @Pattern: Unclosed group.",
            "Tools.wrong, parameter 'c': correct the defaultValue \"0\": expected more than 0 but got 0.");
    assertThat(faults(() -> signature(Tools.class, "fixed")))
        .containsExactly(
            "Tools.fixed, parameter 'n': @Even would be ignored. Put it on a field, a getter, or a parameter of a method that is not static.");
  }

  static class Box<T> {
    public T held;
  }

  static class Boxes {
    public Box<@Min(5) Integer> big;
    public Box<Integer> any;
    public Box<@Max(0) Integer> small;
  }

  @Test
  void eachUseOfAGenericBeanHasItsOwnConstraints() {
    assertThat(
            problems(
                () ->
                    TYPES
                        .of(Boxes.class)
                        .bind(json("{'big':{'held':1},'any':{'held':1},'small':{'held':1}}"))))
        .containsExactly(
            "Argument $.big.held: expected at least 5 but got 1.",
            "Argument $.small.held: expected at most 0 but got 1.");
  }

  static class Mixed {
    void mark(
        @Param(name = "n") @Even int number,
        @Param(name = "s") @Size(max = 1) String sign,
        @NotNull Runnable supplied) {}
  }

  @Test
  void aProviderDoesNotJudgeStandardConstraintsOnParametersAgain() {
    Signature mark =
        Signature.of(
            TYPES,
            Fixtures.method(Mixed.class, "mark"),
            Mixed.class,
            new boolean[] {false, false, true});
    assertThat(mark.bind(new Mixed(), object("{'n':2,'s':'🦀'}"))).containsExactly(2, "🦀", null);
  }

  record Slow(@Pattern(regexp = "(a+)+\\1b") String text) {}

  @Test
  void aPatternThatBacktracksWithoutEndRefusesTheText() {
    String text = "a".repeat(60);
    assertThat(problems(() -> TYPES.of(Slow.class).bind(object("{'text':'" + text + "'}"))))
        .singleElement()
        .asString()
        .startsWith("Argument $.text: expected text that matches (a+)+\\1b");
    SchemaValidator validator = SchemaValidator.of(object("{}").with("pattern", "^(a+)+\\1b$"));
    assertThat(problems(() -> validator.check(text, "Value")))
        .containsExactly(
            "Value $: takes too much work to check. Send a smaller or flatter value, or simplify the schema.");
  }
}
