package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.Complete;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.Resolve;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import dev.chela.scanned.service.Billing;
import dev.chela.scanned.twice.Base;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;

class ExistingObjectsTest extends Rig {
  private static final Wire WIRE = new Wire(Wire.Kind.MEMORY, Revision.V2026_07_28);

  private final List<String> advised = new CopyOnWriteArrayList<>();

  public record Item(String sku) {}

  public interface Store<T> {
    /**
     * Saves one.
     *
     * @param value what to save
     */
    @Tool
    T save(T value);
  }

  public interface Shop extends Store<Item> {
    @Tool
    String ship(String sku, @Resolve("carrier") String by);

    Question<String> carrier(String sku);

    @Prompt
    String advertise(@Complete("skus") String sku);

    List<String> skus(String typed);
  }

  public static class Items implements Store<Item> {
    @Override
    public Item save(Item item) {
      if (item.sku().isEmpty()) {
        throw new ToolException("No SKU.");
      }
      return item;
    }
  }

  public static class RealShop extends Items implements Shop {
    // A CGLIB proxy's own copy of this is null.
    private final List<String> stock = new ArrayList<>(List.of("a1"));

    @Override
    public String ship(String sku, String by) {
      return sku + " by " + by;
    }

    @Override
    public Question<String> carrier(String sku) {
      return Question.answered(stock.contains(sku) ? "van" : "ship");
    }

    @Override
    public String advertise(String sku) {
      return sku;
    }

    @Override
    public List<String> skus(String typed) {
      return stock;
    }
  }

  public static class Unreachable {
    @Tool
    public final void last() {}

    @Prompt
    public String hidden(@Complete("names") String name) {
      return name;
    }

    private List<String> names(String typed) {
      return List.of(toString());
    }
  }

  private Object proxy(Object target, boolean cglib) {
    ProxyFactory factory = new ProxyFactory(target);
    factory.setProxyTargetClass(cglib);
    factory.addAdvice(
        (MethodInterceptor)
            call -> {
              advised.add(call.getMethod().getName());
              return call.proceed();
            });
    return factory.getProxy();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void handlersAndTheirHelpersAreCalledThroughASpringProxy(boolean cglib) {
    McpClient client = connect(WIRE, proxy(new RealShop(), cglib));

    assertThat(client.listTools()).isEqualTo(connect(WIRE, new RealShop()).listTools());
    assertThat(client.callTool("save", json("{'value':{'sku':'a1'}}")).structuredContent())
        .isEqualTo(json("{'sku':'a1'}"));
    assertThat(client.callTool("save", json("{'value':{'sku':''}}")).text()).isEqualTo("No SKU.");
    assertThat(client.callTool("ship", Map.of("sku", "a1")).text()).isEqualTo("a1 by van");
    assertThat(client.completePrompt("advertise", "sku", "a", Map.of()).values())
        .containsExactly("a1");
    assertThat(advised).containsExactly("save", "save", "carrier", "ship", "skus");
  }

  @Test
  void typeArgumentsThatOnlyTheClassGivesNeedAClassProxy() {
    assertThat(
            connect(WIRE, proxy(new Items(), true))
                .callTool("save", json("{'value':{'sku':'a1'}}"))
                .structuredContent())
        .isEqualTo(json("{'sku':'a1'}"));
    assertThatThrownBy(server(proxy(new Items(), false))::build)
        .hasMessage(
            "Store.save: a JDK proxy does not keep the type arguments of Store. Give them in an interface that extends it, or proxy the class.");
  }

  @Test
  void methodsThatAProxyCannotPassOnAreRefused() {
    assertThatThrownBy(server(proxy(new Unreachable(), true))::build)
        .hasMessageContainingAll(
            "Unreachable.last: it is final", "Unreachable.names: a handler cannot be private");
  }

  @Test
  void annotationsOnlyOnTheClassNeedAClassProxy() {
    McpServer server =
        server().scan("dev.chela.scanned.service", type -> proxy(new Billing(7), true)).build();
    assertThat(connect(WIRE, server).callTool("total", Map.of()).text()).isEqualTo("7");
    assertThat(advised).containsExactly("total");

    Object jdk = proxy(new Billing(7), false);
    assertThatThrownBy(server(jdk)::build).hasMessageContaining("annotate the interface's methods");
    assertThatThrownBy(() -> server().scan("dev.chela.scanned.service", type -> jdk))
        .hasMessage(
            "Billing.total: the object is a JDK proxy, which shows only its interfaces. Declare and annotate the method on an interface, or proxy the class (in Spring, proxyTargetClass = true).");
  }

  @Test
  void aScanFindsConcreteClassesWithTheirInheritedHandlersInOrderOfName() {
    McpClient client = connect(WIRE, server().scan("dev.chela.scanned.shop").build());

    assertThat(client.listTools()).extracting(ToolDefinition::name).containsExactly("greet", "who");
    assertThat(client.callTool("who", Map.of()).text()).isEqualTo("Inheriting");
    assertThat(client.listPrompts()).hasSize(1);
    assertThat(client.listResources()).hasSize(1);
  }

  @Test
  void aClassAndItsSubclassCannotBothServeAMethod() {
    assertThatThrownBy(() -> server().scan("dev.chela.scanned.twice"))
        .hasMessage(
            "Base.who: both dev.chela.scanned.twice.Base and dev.chela.scanned.twice.Base$Sub would serve it. Make a base class abstract, or add() the one you want in place of scanning.");

    Base bean = new Base.Sub();
    McpServer server = server().scan("dev.chela.scanned.twice", type -> bean).build();
    assertThat(connect(WIRE, server).callTool("who", Map.of()).text()).isEqualTo("Sub");
  }

  @Test
  void aScanThatCannotServeSaysWhy() {
    assertThatThrownBy(() -> server().scan("dev.chela.scanned.sho"))
        .isInstanceOf(DeclarationException.class)
        .hasMessageStartingWith(
            "No concrete class in or under the package dev.chela.scanned.sho has");
    assertThatThrownBy(() -> server().scan("dev.chela.scanned"))
        .hasMessageContainingAll(
            "service.Billing has no accessible constructor without parameters. Add one, or make the object yourself with scan(packageName, instances).",
            "would serve it");
    assertThatThrownBy(() -> server().scan("dev.chela.scanned.service", type -> null))
        .hasMessageStartingWith(
            "scan's function returned null for dev.chela.scanned.service.Billing.");
    assertThatThrownBy(() -> server().scan("dev.chela.scanned.service", type -> "text"))
        .hasMessage(
            "Billing.total: scan's function returned a java.lang.String, which does not have it.");
    assertThatThrownBy(() -> server().scan(""))
        .hasMessage("scan takes a package's name, such as \"com.acme\", but got \"\"");
  }

  @Test
  void withoutClassGraphAScanNamesTheDependency() throws Exception {
    List<URL> rest = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty() && !entry.contains("classgraph")) {
        rest.add(new File(entry).toURI().toURL());
      }
    }
    // Left open, as the builder starts a thread that goes on loading classes.
    ClassLoader loader =
        new URLClassLoader(rest.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Object builder =
        loader
            .loadClass(McpServer.class.getName())
            .getMethod("builder", String.class, String.class)
            .invoke(null, "a", "1");
    assertThatThrownBy(
            () -> builder.getClass().getMethod("scan", String.class).invoke(builder, "a"))
        .cause()
        .hasMessage(
            "scan needs ClassGraph. Add the dependency io.github.classgraph:classgraph:5.0.2, or add() each object.");
  }
}
