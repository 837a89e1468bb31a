package dev.chela.frameworks;

import static dev.chela.frameworks.Servers.assertAllRefused;
import static dev.chela.frameworks.Servers.connect;
import static dev.chela.frameworks.Servers.mistakes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.server.Tool;
import dev.langchain4j.agent.tool.ToolMemoryId;
import dev.langchain4j.invocation.InvocationParameters;
import io.micronaut.http.annotation.Header;
import io.micronaut.http.annotation.QueryValue;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.core.SecurityContext;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Proxy;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestHeader;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.data.domain.Pageable;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.security.core.annotation.CurrentSecurityContext;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;

/** Values that a framework would supply must not come from the caller, nor tools go missing. */
class InjectionTest {
  @Retention(RetentionPolicy.RUNTIME)
  @AuthenticationPrincipal(expression = "subject")
  @interface Subject {}

  @Retention(RetentionPolicy.RUNTIME)
  @Subject
  @interface Owner {}

  record Request(String text, @HeaderParam("X-User") String user) {}

  public static class Form {
    @HeaderParam("X-User")
    public String user;
  }

  interface Controller {
    void inherited(@RequestHeader("X-User") String user);
  }

  static class Annotated implements Controller {
    @Tool
    void principal(@AuthenticationPrincipal Jwt jwt) {}

    @Tool
    void meta(@Subject String user) {}

    @Tool
    void metaOfMeta(@Owner String user) {}

    @Tool
    void context(@CurrentSecurityContext(expression = "authentication.name") String user) {}

    @Tool
    void cookie(@CookieValue String session) {}

    @Tool
    void value(@Value("${limit}") int limit) {}

    @Tool
    void named(@Named("tenant") String tenant) {}

    @Tool
    void micronaut(@Header String user) {}

    @Tool
    void quarkus(@RestHeader String user) {}

    @Tool
    void langChain(@ToolMemoryId String memory) {}

    @Tool
    void inRecord(List<Request> requests) {}

    @Tool
    void inBean(Form form) {}

    @Tool
    @Override
    public void inherited(String user) {}
  }

  @Test
  void anInjectionAnnotationIsRefused() {
    assertAllRefused(new Annotated(), "asks a framework for the value");
    assertThat(mistakes(new Annotated()))
        .contains(
            "Annotated.meta, parameter 'user': @Subject asks a framework for the value, but here the caller would choose it. Take a Caller or a RequestContext, or get the value in the method's body.");
  }

  record User(String getName) implements Principal {}

  static class Supplied {
    @Tool
    void jwt(Jwt value) {}

    @Tool
    void authentication(Authentication value) {}

    @Tool
    void principal(Optional<User> value) {}

    @Tool
    void servlet(HttpServletRequest value) {}

    @Tool
    void headers(HttpHeaders value) {}

    @Tool
    void page(Pageable value) {}

    @Tool
    void jakarta(SecurityContext value) {}

    @Tool
    void micronaut(io.micronaut.http.HttpRequest<?> value) {}

    @Tool
    void quarkus(SecurityIdentity value) {}

    @Tool
    void springAi(ToolContext value) {}

    @Tool
    void langChain(InvocationParameters value) {}
  }

  @Test
  void aTypeThatAFrameworkSuppliesIsRefused() {
    assertAllRefused(new Supplied(), "is for a framework to supply, but here the caller would");
  }

  record Signed(String text, Caller by) {}

  static class Wrapped {
    @Tool
    void optional(Optional<Caller> caller) {}

    @Tool
    void inRecord(Signed signed) {}
  }

  @Test
  void aCallerIsSuppliedOnlyAsAParameterOfItsOwn() {
    assertAllRefused(
        new Wrapped(),
        "here the caller would say who the Caller is. Take it as a parameter of its own.");
  }

  static class Harmless {
    @Tool
    Request find(@RequestParam String text, @QueryValue int limit) {
      return new Request(text, "ada" + limit);
    }
  }

  @Test
  void whatTheCallerSendsAnywayAndResultsAreLeftAlone() {
    try (McpClient client = connect(Servers.of(new Harmless()))) {
      assertThat(client.callTool("find", Map.of("text", "a", "limit", 1)).text())
          .isEqualTo("{\"text\":\"a\",\"user\":\"ada1\"}");
    }
  }

  public interface Shop {
    @Tool
    default void refund() {}

    @Tool
    default void buy(String user) {}

    @Tool
    default void list() {}
  }

  public static class RealShop implements Shop {
    @Tool
    public void extra() {}

    @Tool(scopes = "admin")
    @Override
    public void refund() {}

    @Override
    public void buy(@Subject String user) {}

    @Tool
    @Override
    public void list() {}
  }

  @Test
  void aJdkProxyLosesNothingThatItsTargetDeclares() {
    Shop target = new RealShop();
    ProxyFactory spring = new ProxyFactory(target);
    spring.setOpaque(true);
    Object byHand =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Shop.class},
            (self, method, arguments) -> method.invoke(target, arguments));
    for (Object proxy : List.of(spring.getProxy(), byHand, new ProxyFactory(byHand).getProxy())) {
      assertThat(mistakes(proxy))
          .satisfiesExactly(
              line -> assertThat(line).startsWith("Shop.buy, parameter 'user': @Subject asks"),
              line -> assertThat(line).startsWith("RealShop.extra: the object is a JDK proxy"),
              line -> assertThat(line).startsWith("RealShop.refund: the object is a JDK proxy"));
    }
  }
}
