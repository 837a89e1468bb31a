package dev.chela.mcp.schema.internal.values;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.faults;
import static dev.chela.mcp.schema.Fixtures.returned;
import static dev.chela.mcp.schema.Fixtures.signature;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.JsonView;
import dev.chela.mcp.schema.Param;
import java.io.File;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class DeclarationsTest {
  record Line(Thread worker) {}

  record Order(List<Line> lines) {}

  record Outdated(
      @com.fasterxml.jackson.databind.annotation.JsonSerialize(as = Object.class) String name) {}

  record Mixed(
      @JsonProperty("a") String first,
      @jakarta.json.bind.annotation.JsonbProperty("b") String second) {}

  record Growing<T>(Optional<Growing<List<T>>> left, Optional<Growing<Set<T>>> right) {}

  record Endless(
      @Param(defaultValue = "{}") Endless left, @Param(defaultValue = "{}") Endless right) {}

  record Point(int x) {}

  record Wrapped(JsonView view) {}

  interface Tools {
    void unnamed(int a);

    void renamed(@Param(name = "a") @JsonProperty("b") int a);

    void many(
        @Param(name = "order", defaultValue = "{\"lines\":[{\"worker\":1}]}") Order order,
        @Param(name = "file") File file,
        @Param(name = "limit", defaultValue = "ten") int limit,
        @Param(name = "file") String other);

    void defaults(
        @Param(name = "n", defaultValue = "") Optional<Integer> n,
        @Param(name = "at", defaultValue = "{\"x\":0.5}") Point at);

    void containers(
        @Param(name = "a") Map<Point, String> a,
        @Param(name = "b") SortedSet<Point> b,
        @Param(name = "c") ArrayDeque<@Nullable String> c);

    Wrapped wrapped(@Param(name = "w") Wrapped w);
  }

  @Test
  void aParameterWithNoNameIsNeverCalledArg0() {
    assertThat(faults(() -> signature(Tools.class, "unnamed")))
        .containsExactly(
            "Tools.unnamed, parameter 1: its name is not in the class file. Run the annotation processor (-proc:full),"
                + " compile with -parameters, or add @Param(name = \"...\").");
  }

  @Test
  void allOfAMethodsProblemsComeTogetherEveryTime() {
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(faults(() -> signature(Tools.class, "many")))
          .containsExactly(
              "Tools.many, parameter 'order', component 'Order.lines', component 'Line.worker': Thread has no JSON form."
                  + " Use a record, an enum, a List, a Map or a scalar.",
              "Tools.many, parameter 'file': File has no JSON form. Use String, and check where the path leads.",
              "Tools.many, parameter 'file': the name \"file\" is used twice. Change one with @Param(name = \"...\").",
              "Tools.many, parameter 'limit': correct the defaultValue \"ten\": expected an integer but got \"ten\".");
    }
  }

  @Test
  void aDefaultMustBind() {
    assertThat(faults(() -> signature(Tools.class, "defaults")))
        .containsExactly(
            "Tools.defaults, parameter 'n': correct the defaultValue \"\": expected an integer but got \"\".",
            "Tools.defaults, parameter 'at': correct the defaultValue \"{\\\"x\\\":0.5}\": at $.x: expected an integer but got 0.5.");
    assertThat(faults(() -> TYPES.of(Endless.class)))
        .startsWith(
            "component 'Endless.left': correct the defaultValue \"{}\": nests more than 256 levels deep.");
  }

  @Test
  void aContainerMustBeAbleToHoldItsElements() {
    assertThat(faults(() -> signature(Tools.class, "containers")))
        .containsExactly(
            "Tools.containers, parameter 'a': Map<Point, String> has no JSON form. Use String, enum, integer or UUID keys.",
            "Tools.containers, parameter 'b': SortedSet<Point> cannot sort its elements. Make them Comparable, or use Set.",
            "Tools.containers, parameter 'c': ArrayDeque<String> cannot hold null. Remove @Nullable, or use List.");
  }

  @Test
  void aMappingAnnotationIsNotSilentlyIgnored() {
    assertThat(faults(() -> signature(Tools.class, "renamed")))
        .containsExactly(
            "Tools.renamed, parameter 'a': @JsonProperty would be ignored. Remove it: @Param sets a name, a description or a default.");
    assertThat(faults(() -> TYPES.of(Outdated.class)))
        .containsExactly(
            "class Outdated: @JsonSerialize would be ignored, since it is from com.fasterxml.jackson.databind.annotation. Use the one from tools.jackson or jakarta.json.bind.");
    assertThat(faults(() -> TYPES.of(Mixed.class)))
        .containsExactly(
            "class Mixed: @JsonbProperty would be ignored, since Jackson binds this type. Use one library's annotations in a type and all that it holds.");
  }

  @Test
  void aTypeThatGrowsWithoutEndIsRefused() {
    assertThat(faults(() -> TYPES.of(Growing.class)))
        .containsExactly(
            "component 'Growing.left': Growing contains itself with ever longer type arguments. Give it the same ones throughout.");
  }

  @Test
  void aViewThatCannotBeMadeCanBeReturnedButNotTaken() {
    assertThat(returned(Tools.class, "wrapped").encode(new Wrapped(() -> JsonObject.of("a", 1))))
        .isEqualTo(Map.of("view", Map.of("a", 1)));
    assertThat(faults(() -> signature(Tools.class, "wrapped")))
        .containsExactly(
            "Tools.wrapped, parameter 'w', component 'Wrapped.view': JsonView has no constructor that takes a JsonObject. Add one, or use JsonObject.");
  }
}
