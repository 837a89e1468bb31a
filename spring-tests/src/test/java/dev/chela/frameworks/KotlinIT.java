package dev.chela.frameworks;

import static dev.chela.frameworks.Servers.connect;
import static dev.chela.frameworks.Servers.mistakes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.JsonTypes;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jetbrains.kotlin.cli.common.ExitCode;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.module.kotlin.KotlinModule;

/** Classes from Kotlin's own compiler are read rightly or refused. */
class KotlinIT {
  @TempDir static Path folder;
  private static URLClassLoader loader;

  @BeforeAll
  static void compile() throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    ExitCode code =
        new K2JVMCompiler()
            .exec(
                new PrintStream(output),
                "-no-stdlib",
                "-no-reflect",
                "-java-parameters",
                "-jvm-target",
                "17",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                folder.toString(),
                Path.of(KotlinIT.class.getResource("/Tools.kt").toURI()).toString());
    assertThat(code).as("%s", output).isEqualTo(ExitCode.OK);
    loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, KotlinIT.class.getClassLoader());
  }

  @AfterAll
  static void close() throws Exception {
    loader.close();
  }

  private static Object make(String name) throws Exception {
    return loader.loadClass(name).getConstructor().newInstance();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Suspending | Suspending.f: Kotlin's suspend is not supported. Remove it and use runBlocking, or return a CompletableFuture.
      Defaulted | Defaulted.f: Kotlin's default values would be ignored. Move each to @Param(defaultValue = "...").
      Inheriting | Kotlin's default values would be ignored
      Static | Kotlin's default values would be ignored
      NullableText | NullableText.f, parameter 'tag': Kotlin's ? would be ignored, which makes it required. Use java.util.Optional, or @Param(defaultValue = "...").
      NullableResult | NullableResult.f: Kotlin's ? on the result would be ignored. Return a java.util.Optional.
      ValueParameter | Kotlin's value classes are not supported. Use the type that it wraps.
      ValueResult | Kotlin's value classes are not supported
      ValueElements | Kotlin's value classes are not supported
      ValueProperty | Kotlin's value classes are not supported
      DataParameter | Query is a Kotlin class whose required and optional members would be misread. Give JsonTypes.withMapper a mapper with jackson-module-kotlin, or use a @JvmRecord.
      LateParameter | Late is a Kotlin class whose
      SealedParameter | is a Kotlin class whose
      RecordParameter | Loose is a Kotlin class whose
      Flowing | Flow<String> is lazy or asynchronous
      Sequenced | Sequence<String> is lazy or asynchronous
      Deferring | Deferred<String> is lazy or asynchronous
      """)
  void whatWouldBeMisreadIsRefused(String name, String words) throws Exception {
    assertThat(mistakes(make(name)))
        .isNotEmpty()
        .allSatisfy(line -> assertThat(line).contains(words));
  }

  @Test
  void jacksonsModuleIsTheFixForADataClass() throws Exception {
    JsonTypes types =
        JsonTypes.standard()
            .withMapper(JsonMapper.builder().addModule(new KotlinModule.Builder().build()).build());
    JsonType<?> query = types.of(loader.loadClass("Query"));
    assertThat(query.inputSchema().list("required")).isEqualTo(List.of("q"));
    assertThat(query.bind(Map.of("q", "a"))).hasToString("Query(q=a, limit=10, tag=null)");
    assertThat(types.of(loader.loadClass("Late")).inputSchema().list("required"))
        .isEqualTo(List.of("name"));
    assertThat(types.of(loader.loadClass("Form")).inputSchema().list("required")).isEmpty();
  }

  @Test
  void theRestWorks() throws Exception {
    try (McpClient client = connect(Servers.of(make("Plain")))) {
      assertThat(client.callTool("find", Map.of("q", "a", "order", "UP")).text())
          .isEqualTo("{\"q\":\"a UP none\",\"limit\":10}");
      assertThat(client.callTool("save", Map.of("point", Map.of("x", 1), "form", Map.of())).text())
          .isEqualTo("1 draft");
      Class<?> query = loader.loadClass("Query");
      assertThatThrownBy(() -> JsonTypes.standard().of(query).read(Map.of("q", "a")))
          .hasMessageContaining("Query is a Kotlin class whose");
      assertThatThrownBy(() -> client.proxy(loader.loadClass("Remote")))
          .hasMessageContaining("Remote.find: Kotlin's suspend");
    }
  }
}
