package dev.chela.mcp.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.testing.ScriptedServer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class CatalogueNamesTest extends ClientRig {
  /** A server whose tools answer with its label and their own names. */
  static McpClient.Builder offering(String label, Collection<String> tools) {
    return McpClient.builder(ScriptedServer.withTools(label, tools));
  }

  static Map<String, String> meanings(Catalogue catalogue) {
    return catalogue.tools().stream()
        .collect(
            Collectors.toMap(
                CatalogueTool::name, tool -> tool.server() + "/" + tool.original().name()));
  }

  @Test
  void clashingAndLongNamesStayCallable() {
    Catalogue catalogue = closing(Catalogue.create());
    String x = "x".repeat(70);
    catalogue.put(
        "my srv", offering("my srv", List.of("a/b", "a.b", "A-B", "a-b", "a_b", "search")));
    catalogue.put("my.srv", offering("my.srv", List.of("search", x + "2", x + "1")));
    catalogue.put("1st", offering("1st", List.of("9lives", "héllo😀")));

    Map<String, String> expected =
        Map.ofEntries(
            Map.entry("my-srv__a_b", "my srv/a_b"),
            Map.entry("my-srv__a-b", "my srv/a-b"),
            Map.entry("my-srv__A-B-2", "my srv/A-B"),
            Map.entry("my-srv__a-b-3", "my srv/a.b"),
            Map.entry("my-srv__a-b-4", "my srv/a/b"),
            Map.entry("my-srv__search", "my srv/search"),
            Map.entry("my-srv-2__search", "my.srv/search"),
            Map.entry("my-srv-2__" + "x".repeat(54), "my.srv/" + x + "1"),
            Map.entry("my-srv-2__" + "x".repeat(52) + "-2", "my.srv/" + x + "2"),
            Map.entry("mcp-1st__tool-9lives", "1st/9lives"),
            Map.entry("mcp-1st__h-llo--", "1st/héllo😀"));
    expected.forEach(
        (name, meaning) -> assertThat(catalogue.call(name, "").text()).isEqualTo(meaning));
    assertThat(meanings(catalogue)).isEqualTo(expected);
  }

  @Test
  void aNameNeverPassesToAnotherTool() {
    Catalogue catalogue = closing(Catalogue.create());
    catalogue.put("s", offering("s", List.of("a.b", "b__c", "resources_list")));
    catalogue.put("t t", offering("t t", List.of("x")));
    assertThat(meanings(catalogue)).containsKeys("s__a-b", "s__b__c", "t-t__x");
    assertThat(catalogue.reserveName("s", "resources_list")).isEqualTo("s__resources_list-2");

    catalogue.remove("t t");
    catalogue.put("t.t", offering("t.t", List.of("x")));
    catalogue.put("s__b", offering("s__b", List.of("c")));
    catalogue.put("s", offering("s", List.of("a-b", "b__c")));

    assertThat(meanings(catalogue))
        .isEqualTo(
            Map.of(
                "s__a-b-2",
                "s/a-b",
                "s__b__c",
                "s/b__c",
                "s__b__c-2",
                "s__b/c",
                "t-t-2__x",
                "t.t/x"));
    assertThat(catalogue.call("s__a-b", "").isError()).isTrue();
    assertThat(catalogue.call("t-t__x", "").isError()).isTrue();
    assertThat(catalogue.reserveName("s", "resources_list")).isEqualTo("s__resources_list-2");
  }

  @Provide
  Arbitrary<Map<String, Set<String>>> servers() {
    Arbitrary<String> name =
        Arbitraries.frequencyOf(
                Tuple.of(6, Arbitraries.of("a", "a", "A", "__", "a__a")),
                Tuple.of(3, Arbitraries.of("_", "-", ".", " ", "-2", "é", "😀", "a".repeat(31))))
            .list()
            .ofMaxSize(4)
            .map(parts -> String.join("", parts));
    return Arbitraries.maps(name, name.set().ofMaxSize(8));
  }

  @Property(tries = 150, seed = "72")
  void namesAreSafeDistinctAndTheSameWhoeverIsUp(
      @ForAll("servers") @Size(min = 1, max = 4) Map<String, Set<String>> servers) {
    Map<String, String> together;
    try (Catalogue catalogue = Catalogue.create()) {
      servers.forEach((name, tools) -> catalogue.put(name, offering(name, tools)));
      together = meanings(catalogue);
    }
    assertThat(together.keySet().stream().map(name -> name.toLowerCase(Locale.ROOT)))
        .doesNotHaveDuplicates()
        .hasSize(servers.values().stream().mapToInt(Set::size).sum())
        .allMatch(name -> name.matches("[a-z][a-z0-9_-]{0,63}"));

    for (String up : servers.keySet()) {
      try (Catalogue catalogue = Catalogue.create()) {
        servers.forEach(
            (name, tools) -> {
              List<String> reversed = new ArrayList<>(tools);
              Collections.reverse(reversed);
              catalogue.put(name, offering(name, name.equals(up) ? reversed : List.of()));
            });
        together.forEach(
            (name, meaning) -> {
              if (meaning.startsWith(up + "/")) {
                assertThat(catalogue.call(name, "").text()).isEqualTo(meaning);
              }
            });
      }
    }
  }
}
