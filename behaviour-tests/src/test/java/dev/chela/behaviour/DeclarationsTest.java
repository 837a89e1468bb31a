package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeclarationsTest extends Rig {
  private static final Wire WIRE = new Wire(Wire.Kind.MEMORY, Revision.V2026_07_28);

  interface Greeter<T> {
    /** Greets someone. */
    @Tool
    String greet(T name, Progress progress);
  }

  static class Base {
    @Tool
    String inherited() {
      return "base";
    }
  }

  static class Polite extends Base implements Greeter<String> {
    @Override
    public String greet(String who, Progress progress) {
      return "Hello, " + who;
    }

    @Tool
    @Override
    String inherited() {
      return "override";
    }
  }

  static class Mistakes {
    @Tool
    private void hidden() {}

    @Tool
    void unsupported(Thread worker) {}

    @Tool
    void twice(int a) {}

    @Tool
    void twice(String a) {}

    @Tool(name = "two words")
    void misnamed() {}
  }

  @Test
  void inheritedMethodsAreFoundOnceWithoutSuppliedParameters() {
    McpClient client = connect(WIRE, new Polite());

    assertThat(client.listTools())
        .extracting(ToolDefinition::name)
        .containsExactly("greet", "inherited");
    assertThat(client.listTools().get(0).inputSchema().object("properties"))
        .isEqualTo(json("{'name':{'type':'string'}}"));
    assertThat(client.listTools().get(0).description()).isEqualTo("Greets someone.");
    assertThat(client.callTool("greet", Map.of("name", "you")).text()).isEqualTo("Hello, you");
    assertThat(client.callTool("inherited", Map.of()).text()).isEqualTo("override");
  }

  interface ByName extends Greeter<String> {}

  @Test
  void aProxyIsCalledThrough() {
    Object proxy =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ByName.class},
            (self, method, arguments) -> "proxied " + method.invoke(new Polite(), arguments));

    assertThat(connect(WIRE, proxy).callTool("greet", Map.of("name", "you")).text())
        .isEqualTo("proxied Hello, you");
  }

  @Test
  void allMistakesAreReportedTogetherWithTheirFixes() {
    assertThatThrownBy(server(new Mistakes(), Polite.class, "text")::build)
        .isInstanceOf(DeclarationException.class)
        .hasMessageContainingAll(
            "Mistakes.hidden: a handler cannot be private",
            "Mistakes.unsupported, parameter 'worker'",
            "Tool \"twice\" is declared by both",
            "Mistakes.twice(int)",
            "Mistakes.twice(String)",
            "Mistakes.misnamed: The tool name \"two words\"",
            "write add(new Polite())",
            "java.lang.String has no @Tool");
  }

  @Test
  void aClassThatTheProcessorMissedIsAnErrorThatNamesTheFix(@TempDir Path folder) throws Exception {
    Path source = folder.resolve("Plain.java");
    Files.writeString(
        source,
        """
        public class Plain {
          /** Lost. */ @dev.chela.mcp.server.Tool public void undescribed() {}
          @dev.chela.mcp.server.Tool(description = "Kept.") public void unnamed(int a) {}
        }""");
    javax.tools.ToolProvider.getSystemJavaCompiler()
        .run(null, null, null, "-proc:none", source.toString());
    var loader = closing(new java.net.URLClassLoader(new java.net.URL[] {folder.toUri().toURL()}));

    assertThatThrownBy(server(loader.loadClass("Plain").getConstructor().newInstance())::build)
        .hasMessageContainingAll(
            "Plain.undescribed: it has no description",
            "-proc:full",
            "Plain.unnamed",
            "-parameters")
        .hasMessageNotContaining("arg0");
  }
}
