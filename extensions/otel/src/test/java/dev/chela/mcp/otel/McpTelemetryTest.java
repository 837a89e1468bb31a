package dev.chela.mcp.otel;

import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static io.opentelemetry.api.trace.SpanKind.CLIENT;
import static io.opentelemetry.api.trace.SpanKind.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.testing.exporter.InMemoryMetricReader;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class McpTelemetryTest {
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(
      value = Revision.class,
      names = {"V2025_11_25", "V2026_07_28"})
  @interface BothEras {}

  private static final JsonObject NONE = JsonObject.EMPTY;
  private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";

  private final InMemorySpanExporter spans = InMemorySpanExporter.create();
  private final InMemoryMetricReader metrics = InMemoryMetricReader.create();
  private final OpenTelemetrySdk sdk =
      OpenTelemetrySdk.builder()
          .setTracerProvider(
              SdkTracerProvider.builder()
                  .addSpanProcessor(SimpleSpanProcessor.create(spans))
                  .build())
          .setMeterProvider(SdkMeterProvider.builder().registerMetricReader(metrics).build())
          .setPropagators(ContextPropagators.create(W3CTraceContextPropagator.getInstance()))
          .build();
  private final List<McpClient> clients = new CopyOnWriteArrayList<>();
  private final Cancellation cancellation = new Cancellation();
  private final CountDownLatch toolEnded = new CountDownLatch(1);

  public class Tools {
    @Tool(description = "Echoes.")
    public String echo() {
      return "secret";
    }

    @Tool(description = "Fails.")
    public String fail() {
      throw new ToolException("secret");
    }

    @Tool(description = "Is refused.")
    public String refuse() {
      throw new RpcException(42, "secret");
    }

    @Tool(description = "Has its caller give up.")
    public String hang() throws InterruptedException {
      cancellation.cancel();
      new CountDownLatch(1).await();
      return "";
    }

    @Tool(description = "Runs as a task.", task = TaskSupport.OPTIONAL)
    public String report() {
      return "done";
    }

    @Tool(description = "Calls another server.")
    public String nested() {
      return connect(clients.get(0).server().revision()).callTool("echo", NONE).text();
    }

    @Resource(value = "notes://all", description = "Notes.")
    public String notes() {
      return "secret";
    }
  }

  private McpClient connect(Revision revision) {
    McpServer server =
        McpServer.builder("test", "1")
            .add(new Tools())
            .intercept(
                (call, next) -> {
                  try {
                    return next.proceed(call);
                  } finally {
                    if (call.method().equals("tools/call")) {
                      toolEnded.countDown();
                    }
                  }
                })
            .intercept(McpTelemetry.server(sdk))
            .build();
    McpClient client =
        McpClient.builder(InMemoryTransport.to(server))
            .revision(revision)
            .intercept(McpTelemetry.client(sdk))
            .connect();
    clients.add(client);
    return client;
  }

  @AfterEach
  void nothingPrivateWasRecorded() {
    clients.forEach(McpClient::close);
    assertThat(spans.getFinishedSpanItems() + " " + metrics.collectAllMetrics())
        .doesNotContain("secret");
    sdk.close();
  }

  private SpanData span(SpanKind kind, String name) {
    return spans.getFinishedSpanItems().stream()
        .filter(span -> span.getKind() == kind && span.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private List<Attributes> series(SpanKind kind) {
    String name = "mcp." + kind.name().toLowerCase(Locale.ROOT) + ".operation.duration";
    return metrics.collectAllMetrics().stream()
        .filter(metric -> metric.getName().equals(name) && metric.getUnit().equals("s"))
        .flatMap(metric -> metric.getHistogramData().getPoints().stream())
        .map(point -> point.getAttributes())
        .toList();
  }

  private void assertFailed(String name, String type) {
    for (SpanKind kind : List.of(CLIENT, SERVER)) {
      assertThat(span(kind, name).getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
      assertThat(span(kind, name).getAttributes().get(stringKey("error.type"))).isEqualTo(type);
      assertThat(series(kind)).anyMatch(point -> type.equals(point.get(stringKey("error.type"))));
    }
  }

  @BothEras
  void bothEndsDescribeACallAlike(Revision revision) {
    connect(revision).callTool("echo", NONE);
    Attributes expected =
        Attributes.builder()
            .put("mcp.method.name", "tools/call")
            .put("mcp.protocol.version", revision.id())
            .put("gen_ai.operation.name", "execute_tool")
            .put("gen_ai.tool.name", "echo")
            .build();
    String id =
        span(SERVER, "tools/call echo").getAttributes().get(stringKey("jsonrpc.request.id"));
    assertThat(id).matches("\\d+");
    for (SpanKind kind : List.of(CLIENT, SERVER)) {
      assertThat(span(kind, "tools/call echo").getAttributes().asMap())
          .isEqualTo(expected.toBuilder().put("jsonrpc.request.id", id).build().asMap());
      assertThat(series(kind)).contains(expected);
    }
  }

  @BothEras
  void oneTraceRunsThroughANestedClient(Revision revision) {
    connect(revision).callTool("nested", NONE);
    List<SpanData> chain =
        List.of(
            span(CLIENT, "tools/call nested"),
            span(SERVER, "tools/call nested"),
            span(CLIENT, "tools/call echo"),
            span(SERVER, "tools/call echo"));
    for (int i = 1; i < chain.size(); i++) {
      assertThat(chain.get(i).getTraceId()).isEqualTo(chain.get(0).getTraceId());
      assertThat(chain.get(i).getParentSpanId()).isEqualTo(chain.get(i - 1).getSpanId());
    }
    assertThat(chain.get(3).getParentSpanContext().isRemote()).isTrue();
  }

  @BothEras
  void errorsAreRecordedByKind(Revision revision) {
    McpClient client = connect(revision);
    assertThat(client.callTool("fail", NONE).isError()).isTrue();
    assertFailed("tools/call fail", "tool_error");
    assertThat(client.callTool("echo", Map.of("secret", "secret")).isError()).isTrue();
    assertThatThrownBy(() -> client.callTool("refuse", NONE)).isInstanceOf(RpcException.class);
    assertFailed("tools/call refuse", "42");
    assertThat(
            span(SERVER, "tools/call refuse")
                .getAttributes()
                .get(stringKey("rpc.response.status_code")))
        .isEqualTo("42");
  }

  @BothEras
  void aCancelledCallEndsBothSpans(Revision revision) throws InterruptedException {
    McpClient client = connect(revision);
    assertThatThrownBy(
            () -> client.callTool("hang", NONE, new CallOptions().cancelOn(cancellation)))
        .isInstanceOf(CancellationException.class);
    assertThat(toolEnded.await(10, TimeUnit.SECONDS)).isTrue();
    assertFailed("tools/call hang", "cancelled");
  }

  @BothEras
  void aTaskAndItsPollsJoinTheCallersTrace(Revision revision) {
    McpClient client = connect(revision);
    Span turn = sdk.getTracer("test").spanBuilder("turn").startSpan();
    try (Scope ignored = turn.makeCurrent()) {
      assertThat(client.callTool("report", NONE).text()).isEqualTo("done");
    }
    for (String name :
        List.of("tools/call report", revision.isStateless() ? "tasks/get" : "tools/call report")) {
      assertThat(span(SERVER, name).getTraceId()).isEqualTo(turn.getSpanContext().getTraceId());
      assertThat(span(SERVER, name).getStatus().getStatusCode()).isEqualTo(StatusCode.UNSET);
    }
  }

  @BothEras
  void unknownNamesShareASeries(Revision revision) {
    McpClient client = connect(revision);
    for (int i = 0; i < 20; i++) {
      String name = "junk" + i;
      assertThatThrownBy(() -> client.callTool(name, NONE)).isInstanceOf(RpcException.class);
      assertThatThrownBy(() -> client.request(name, NONE)).isInstanceOf(RpcException.class);
      assertThatThrownBy(() -> client.readResource("db://me:secret@" + name + "/a?key=secret"))
          .isInstanceOf(RpcException.class);
    }
    assertThat(series(CLIENT) + " " + series(SERVER)).doesNotContain("junk");
    assertFailed("tools/call", "-32602");
    assertFailed("_OTHER", "-32601");
    assertFailed("resources/read", revision.isStateless() ? "-32602" : "-32002");
    assertThat(span(SERVER, "resources/read").getAttributes().get(stringKey("mcp.resource.uri")))
        .isEqualTo("db://junk0/a");
  }

  @Test
  void seriesAreBoundedWhenThePeerAcceptsAnyName() {
    Interceptor client = McpTelemetry.client(sdk);
    for (int i = 0; i < 1500; i++) {
      client.intercept(
          new Invocation("tools/call", JsonObject.of("name", "t" + i), Revision.V2026_07_28),
          call -> NONE);
    }
    assertThat(series(CLIENT)).hasSize(1001);
  }

  @Test
  void theTransportsSpanIsLinkedOrIsTheParentIfMetaNamesNone() {
    Interceptor server = McpTelemetry.server(sdk);
    Span http = sdk.getTracer("test").spanBuilder("POST").startSpan();
    try (Scope ignored = http.makeCurrent()) {
      Map.<String, Object>of(
              "good", "00-" + TRACE + "-00f067aa0ba902b7-01", "text", "nonsense", "number", 7)
          .forEach(
              (method, parent) ->
                  server.intercept(
                      new Invocation(
                          method,
                          JsonObject.of("_meta", JsonObject.of("traceparent", parent)),
                          Revision.V2026_07_28),
                      call -> NONE));
    }
    assertThat(span(SERVER, "good").getTraceId()).isEqualTo(TRACE);
    assertThat(span(SERVER, "good").getLinks())
        .extracting(link -> link.getSpanContext())
        .containsExactly(http.getSpanContext());
    assertThat(span(SERVER, "text").getParentSpanContext()).isEqualTo(http.getSpanContext());
    assertThat(span(SERVER, "number").getParentSpanContext()).isEqualTo(http.getSpanContext());
  }
}
