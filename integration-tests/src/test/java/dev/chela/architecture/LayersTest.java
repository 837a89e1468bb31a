package dev.chela.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.chela.testing.Checkout;
import dev.chela.testing.ProductClasses;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The rules that keep the modules apart. */
class LayersTest {
  @Test
  void eachLayerUsesOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("protocol")
        .definedBy("dev.chela.mcp.protocol..")
        .layer("schema")
        .definedBy("dev.chela.mcp.schema..")
        .layer("transports")
        .definedBy("dev.chela.mcp.stdio..", "dev.chela.mcp.http..")
        .layer("server")
        .definedBy("dev.chela.mcp.server..")
        .layer("client")
        .definedBy("dev.chela.mcp.client..")
        .layer("oauth")
        .definedBy("dev.chela.mcp.oauth..")
        .layer("otel")
        .definedBy("dev.chela.mcp.otel..")
        .layer("router")
        .definedBy("dev.chela.mcp.router..", "dev.chela.mcp.minilm..")
        .layer("redis")
        .definedBy("dev.chela.mcp.redis..")
        .layer("cli")
        .definedBy("dev.chela.cli..")
        .layer("adapter")
        .definedBy("dev.chela.openclaw..")
        .layer("examples")
        .definedBy("dev.chela.examples..", "dev.chela.conformance..")
        .whereLayer("protocol")
        .mayNotAccessAnyLayer()
        .whereLayer("schema")
        .mayOnlyAccessLayers("protocol")
        .whereLayer("transports")
        .mayOnlyAccessLayers("protocol")
        .whereLayer("server")
        .mayOnlyAccessLayers("protocol", "schema", "transports")
        .whereLayer("client")
        .mayOnlyAccessLayers("protocol", "schema", "transports")
        .whereLayer("oauth")
        .mayOnlyAccessLayers("protocol", "transports")
        .whereLayer("otel")
        .mayOnlyAccessLayers("protocol")
        .whereLayer("router")
        .mayOnlyAccessLayers("protocol", "schema", "server", "client")
        .whereLayer("redis")
        .mayOnlyAccessLayers("protocol")
        .whereLayer("cli")
        .mayOnlyAccessLayers("protocol", "schema", "transports", "server", "client", "oauth")
        .whereLayer("examples")
        .mayNotBeAccessedByAnyLayer()
        .check(ProductClasses.ALL);
  }

  /**
   * An entry class shares its package with the annotations and exceptions that the internal
   * packages use, and it uses those packages. So it counts as a package of its own, above them.
   */
  @Test
  void packagesFormNoCycle() {
    Set<String> entryClasses = Set.of("McpServer", "JsonTypes", "JsonType", "SchemaValidator");
    SliceAssignment byPackage =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            String top = type.getName().replaceAll(".*\\.|\\$.*", "");
            return type.getName().startsWith("dev.chela.")
                ? SliceIdentifier.of(entryClasses.contains(top) ? top : type.getPackageName())
                : SliceIdentifier.ignore();
          }

          @Override
          public String getDescription() {
            return "packages";
          }
        };
    slices().assignedFrom(byPackage).should().beFreeOfCycles().check(ProductClasses.ALL);
  }

  @Test
  void packagesAreSmall() {
    assertThat(
            ProductClasses.ALL.stream()
                .filter(type -> type.isTopLevelClass() && !type.getName().endsWith("package-info"))
                .filter(type -> !type.getName().startsWith("dev.chela.mcp.protocol."))
                .collect(groupingBy(JavaClass::getPackageName, counting())))
        .allSatisfy((name, files) -> assertThat(files).as(name).isLessThanOrEqualTo(30));
  }

  /** Class files hold names and strings, such as a path or a variable, but not comments. */
  @Test
  void theSdkDoesNotMentionOpenClaw() {
    assertThat(ProductClasses.ALL)
        .filteredOn(type -> type.getName().matches("dev\\.chela\\.(mcp|cli)\\..*"))
        .isNotEmpty()
        .filteredOn(type -> classFile(type).toLowerCase(Locale.ROOT).contains("openclaw"))
        .isEmpty();
  }

  @Test
  void packagesAreNamedForFeatures() {
    noClasses()
        .should()
        .resideInAnyPackage("..util..", "..utils..", "..impl..", "..model..", "..models..")
        .check(ProductClasses.ALL);
  }

  @Test
  void examplesUseOnlyThePublicApi() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.chela.examples..", "dev.chela.conformance..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.chela..internal..")
        .check(ProductClasses.ALL);
  }

  @Test
  void theseRulesSeeEveryModule() throws IOException {
    List<String> modules =
        Pattern.compile("<module>(.+)</module>")
            .matcher(Files.readString(Checkout.ROOT.resolve("pom.xml")))
            .results()
            .map(module -> module.group(1))
            .filter(module -> !module.matches("chela-bom|benchmarks.*|.*-tests|test-.*"))
            .map(module -> Path.of(module).getFileName().toString())
            .toList();
    assertThat(modules)
        .isNotEmpty()
        .allSatisfy(
            module ->
                assertThat(System.getProperty("java.class.path"))
                    .as("integration-tests must depend on %s", module)
                    .contains(module + File.separator));
  }

  private static String classFile(JavaClass type) {
    try (InputStream in = type.getSource().orElseThrow().getUri().toURL().openStream()) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
