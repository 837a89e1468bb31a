package dev.chela.mcp.schema.internal.jackson;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.assertRoundTrip;
import static dev.chela.mcp.schema.Fixtures.faults;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.problems;
import static dev.chela.mcp.schema.Fixtures.returned;
import static dev.chela.mcp.schema.Fixtures.signature;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.chela.mcp.schema.Param;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class SubtypesTest {
  sealed interface Shape {}

  record Circle(int radius) implements Shape {}

  record Group(List<Shape> parts) implements Shape {}

  static class Drawing {
    public Shape main;
  }

  sealed interface Outcome<T> {}

  record Found<V>(V value) implements Outcome<V> {}

  record Lost<V>() implements Outcome<V> {}

  sealed interface Clashing {}

  record Typed(String type) implements Clashing {}

  interface Tools {
    void draw(@Param(name = "shape") Shape shape);

    Outcome<LocalDate> find();
  }

  @Test
  void aSealedTypeIsToldApartByAMemberAndIsNeverTheRoot() {
    assertThat(signature(Tools.class, "draw").inputSchema())
        .isEqualTo(
            json(
                """
        {'type':'object','properties':{'shape':{'$ref':'#/$defs/Shape'}},'required':['shape'],'additionalProperties':false,
         '$defs':{'Shape':{'type':'object','anyOf':[
          {'type':'object','properties':{'type':{'type':'string','enum':['Circle']},'radius':{'type':'integer'}},
           'required':['type','radius'],'additionalProperties':false},
          {'type':'object','properties':{'type':{'type':'string','enum':['Group']},'parts':{'type':'array','items':{'$ref':'#/$defs/Shape'}}},
           'required':['type','parts'],'additionalProperties':false}]}}}"""));
    assertRoundTrip(
        returned(Tools.class, "find"),
        new Found<>(LocalDate.of(2026, 1, 2)),
        "{'type':'Found','value':'2026-01-02'}");
  }

  @Test
  void aSealedTypeHasTheSameFormInsideABean() {
    Drawing drawing = new Drawing();
    drawing.main = new Group(List.of(new Circle(1)));
    String text = "{'type':'Group','parts':[{'type':'Circle','radius':1}]}";
    assertRoundTrip(TYPES.of(Shape.class), drawing.main, text);
    assertRoundTrip(TYPES.of(Drawing.class), drawing, "{'main':" + text + "}");
  }

  @Test
  void aWrongKindIsNamed() {
    assertThat(
            problems(
                () ->
                    TYPES
                        .of(Shape.class)
                        .bind(json("{'type':'Group','parts':[{'type':'circle'},{}]}"))))
        .containsExactly(
            "Argument $.parts[0].type: expected one of \"Circle\", \"Group\" but got \"circle\". Did you mean \"Circle\"?",
            "Argument $.parts[1].type: is required (one of \"Circle\", \"Group\") but was missing.");
    assertThat(faults(() -> TYPES.of(Clashing.class)))
        .containsExactly(
            "Clashing needs the member \"type\" and a class name of its own to tell Typed from the rest. Rename one, or choose others with @JsonTypeInfo.");
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind", defaultImpl = Dog.class)
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Dog.class, name = "dog"),
    @JsonSubTypes.Type(value = Cat.class, name = "cat")
  })
  interface Pet {}

  record Dog(int tricks) implements Pet {}

  record Cat(int lives) implements Pet {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
  sealed interface Wrapped {}

  record Gift(int size) implements Wrapped {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION)
  sealed interface Contact {}

  record Phone(String number) implements Contact {}

  record Post(String street) implements Contact {}

  @JsonTypeInfo(
      use = JsonTypeInfo.Id.NAME,
      include = JsonTypeInfo.As.EXISTING_PROPERTY,
      property = "op",
      visible = true)
  @JsonSubTypes(@JsonSubTypes.Type(value = Add.class, name = "add"))
  interface Operation {}

  record Add(String op, int amount) implements Operation {}

  record Anything(@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Object value) {}

  @Test
  void annotatedSubtypesGoJacksonsWay() {
    assertRoundTrip(TYPES.of(Pet.class), new Cat(9), "{'kind':'cat','lives':9}");
    assertRoundTrip(TYPES.of(Cat.class), new Cat(9), "{'kind':'cat','lives':9}");
    assertThat(TYPES.of(Pet.class).bind(json("{'tricks':2}"))).isEqualTo(new Dog(2));
    assertRoundTrip(TYPES.of(Operation.class), new Add("add", 1), "{'op':'add','amount':1}");
    assertRoundTrip(TYPES.of(Wrapped.class), new Gift(1), "{'Gift':{'size':1}}");
    assertRoundTrip(TYPES.of(Contact.class), new Post("High St"), "{'street':'High St'}");
  }

  @Test
  void aCallerCannotNameAnyClassItLikes() {
    assertThat(faults(() -> TYPES.of(Anything.class)))
        .containsExactly(
            "component 'Anything.value': Object has no known subtypes. Seal it, or name them with @JsonSubTypes.");
  }
}
