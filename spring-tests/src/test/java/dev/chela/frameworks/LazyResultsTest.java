package dev.chela.frameworks;

import static dev.chela.frameworks.Servers.assertAllRefused;
import static dev.chela.frameworks.Servers.connect;
import static dev.chela.frameworks.Servers.mistakes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.http.ResponseEntity;
import org.springframework.web.context.request.async.DeferredResult;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Results whose data is not in their properties. */
class LazyResultsTest {
  private static final String LAZY = "is lazy or asynchronous, so it has no JSON form.";
  private static final Dto DTO = new Dto(1);

  public record Dto(int id) {}

  record Holder(Mono<Dto> later) {}

  public static class Bean<T> {
    public final T value;

    Bean(T value) {
      this.value = value;
    }
  }

  static class Lazy {
    @Tool
    Flux<Dto> flux() {
      return null;
    }

    @Tool
    Mono<Void> mono() {
      return null;
    }

    @Tool
    Mono<ToolResult> result() {
      return null;
    }

    @Tool
    Flux<Content> blocks() {
      return null;
    }

    @Tool
    Stream<Content> streamed() {
      return null;
    }

    @Tool
    List<CompletionStage<Content>> laterBlocks() {
      return null;
    }

    @Tool
    Observable<Dto> observable() {
      return null;
    }

    @Tool
    Single<Dto> single() {
      return null;
    }

    @Tool
    Maybe<Dto> maybe() {
      return null;
    }

    @Tool
    Completable completable() {
      return null;
    }

    @Tool
    Uni<Dto> uni() {
      return null;
    }

    @Tool
    Multi<Dto> multi() {
      return null;
    }

    @Tool
    Flow.Publisher<Dto> flow() {
      return null;
    }

    @Tool
    Iterator<Dto> iterator() {
      return null;
    }

    @Tool
    Future<Dto> future() {
      return null;
    }

    @Tool
    Supplier<Dto> supplier() {
      return null;
    }

    @Tool
    DeferredResult<Dto> deferred() {
      return null;
    }

    @Tool
    List<CompletionStage<Dto>> inList() {
      return null;
    }

    @Tool
    CompletionStage<Flux<Dto>> inStage() {
      return null;
    }

    @Tool
    Optional<Holder> inRecord() {
      return null;
    }

    @Tool
    Bean<Uni<Dto>> inBean() {
      return null;
    }

    @Tool
    Bean<Stream<Dto>> streamInBean() {
      return null;
    }

    @Resource("a://b")
    Mono<String> resource() {
      return null;
    }

    @Tool
    void parameter(Flux<Dto> items) {}
  }

  @Test
  void buildRefusesThemAtAnyDepth() {
    assertAllRefused(new Lazy(), LAZY);
    assertThat(mistakes(new Lazy()))
        .contains(
            "Lazy.flux: Flux<Dto> "
                + LAZY
                + " Use the value itself, or a List of the values. A handler may also return a CompletionStage of that.");
  }

  static class Prompts {
    @Prompt
    Mono<String> mono() {
      return null;
    }

    @Prompt
    CompletionStage<Flux<String>> inStage() {
      return null;
    }

    @Prompt
    List<CompletionStage<String>> inList() {
      return null;
    }
  }

  @Test
  void soItDoesForPrompts() {
    assertAllRefused(new Prompts(), "a prompt returns a String");
  }

  static class Responses {
    @Tool
    ResponseEntity<Dto> spring() {
      return null;
    }

    @Tool
    jakarta.ws.rs.core.Response jakarta() {
      return null;
    }

    @Tool
    io.micronaut.http.HttpResponse<Dto> micronaut() {
      return null;
    }

    @Tool
    org.jboss.resteasy.reactive.RestResponse<Dto> quarkus() {
      return null;
    }
  }

  @Test
  void anHttpResponseWouldReportItsFailureAsASuccess() {
    assertAllRefused(
        new Responses(),
        "is an HTTP response, so it has no JSON form. Use its body, and throw a ToolException for a failure.");
  }

  public interface Cursor<T> extends Iterable<T> {
    int getBatchSize();
  }

  static class Cursors {
    @Tool
    Cursor<Dto> all() {
      return null;
    }
  }

  @Test
  void anIterableMustShowItsElements() {
    assertAllRefused(new Cursors(), "Cursor would be written without its elements. Use a List.");
  }

  static Stream<Object> lazyValues() {
    Supplier<Dto> supplier = () -> DTO;
    return Stream.of(
        Flux.just(DTO),
        Mono.just(DTO),
        Single.just(DTO),
        Uni.createFrom().item(DTO),
        List.of(CompletableFuture.completedFuture(DTO)),
        CompletableFuture.completedFuture(Flux.just(DTO)),
        Map.of("a", supplier),
        new Bean<>(Flux.just(DTO)),
        new Bean<>(List.of(supplier)),
        new Bean<>(Stream.of(DTO)),
        new Bean<>(CompletableFuture.completedFuture(DTO)));
  }

  record Untyped(Object value) {
    @Tool
    Object get() {
      return value;
    }
  }

  @ParameterizedTest
  @MethodSource("lazyValues")
  void oneThatShowsOnlyAtRunTimeFailsTheCall(Object value) {
    try (McpClient client =
        connect(
            Servers.of(new Untyped(value))
                .tool(ToolDefinition.of("plain", "Gets."), (arguments, context) -> value))) {
      for (String tool : List.of("get", "plain")) {
        ToolResult result = client.callTool(tool, Map.of());
        assertThat(result.isError()).isTrue();
        assertThat(result.text()).contains("ran, but its result does not fit", LAZY);
      }
    }
  }

  enum Role implements Supplier<String> {
    ADMIN;

    @Override
    public String get() {
      return "admin";
    }
  }

  static class Data {
    @Tool
    Page<Dto> page(Role role) {
      return new PageImpl<>(List.of(DTO), PageRequest.of(0, 5), 1);
    }
  }

  interface Reactive {
    Mono<Dto> page(Role role);
  }

  @Test
  void dataThatIsAlsoASupplierStillWorksButATypedClientRefusesAMono() {
    try (McpClient client = connect(Servers.of(new Data()))) {
      assertThat(client.callTool("page", Map.of("role", "ADMIN")).text())
          .contains("\"content\":[{\"id\":1}]");
      assertThatThrownBy(() -> client.proxy(Reactive.class))
          .isInstanceOf(DeclarationException.class)
          .hasMessageContaining(LAZY);
    }
  }
}
