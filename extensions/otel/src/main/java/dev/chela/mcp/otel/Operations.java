package dev.chela.mcp.otel;

import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Records the requests of one side as spans and durations. */
final class Operations {
  private static final String SCOPE = "dev.chela.mcp.otel";
  private static final String ERROR_TYPE = "error.type";
  private static final String STATUS_CODE = "rpc.response.status_code";
  private static final int MAX_TEXT = 256;
  private static final List<Double> BUCKETS =
      List.of(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0);

  /** The parts of a URI where credentials are found: user information, query and fragment. */
  private static final Pattern PRIVATE_PARTS = Pattern.compile("(?s)(?<=//)[^/?#]*@|[?#].*");

  private final SpanKind kind;
  private final Tracer tracer;
  private final DoubleHistogram duration;
  private final Labels methods = new Labels(100, "tools/call", "prompts/get", "resources/read");
  private final Labels targets = new Labels(1000);
  private final Labels codes = new Labels(100);

  Operations(OpenTelemetry telemetry, SpanKind kind) {
    this.kind = kind;
    tracer = telemetry.getTracer(SCOPE);
    duration =
        telemetry
            .getMeter(SCOPE)
            .histogramBuilder(
                kind == SpanKind.SERVER
                    ? "mcp.server.operation.duration"
                    : "mcp.client.operation.duration")
            .setDescription("The time from an MCP request to its response.")
            .setUnit("s")
            .setExplicitBucketBoundariesAdvice(BUCKETS)
            .build();
  }

  /** Prepares a span, with all that a sampler can know beforehand. */
  SpanBuilder span(Invocation call) {
    String method = clip(call.method());
    String target = target(call);
    AttributesBuilder attributes = describe(call, method, target);
    if (call.id() != null) {
      attributes.put("jsonrpc.request.id", clip(call.id().toString()));
    }
    if (method.startsWith("resources/") && call.params().get("uri") instanceof String uri) {
      attributes.put("mcp.resource.uri", clip(PRIVATE_PARTS.matcher(uri).replaceAll("")));
    }
    return tracer
        .spanBuilder(spanName(method, target))
        .setSpanKind(kind)
        .setAllAttributes(attributes.build());
  }

  /** Runs the request inside the span. */
  JsonObject observe(SpanBuilder builder, Context parent, Invocation call, Interceptor.Chain next) {
    long start = System.nanoTime();
    Span span = builder.setParent(parent).startSpan();
    String errorType = null;
    Integer code = null;
    try (Scope ignored = parent.with(span).makeCurrent()) {
      JsonObject result = next.proceed(call);
      if (call.method().equals("tools/call") && result.isTrue("isError")) {
        errorType = "tool_error";
      }
      return result;
    } catch (Throwable e) {
      code = code(e, call);
      errorType = code != null ? code.toString() : errorType(e);
      throw e;
    } finally {
      end(span, call, errorType, code, (System.nanoTime() - start) / 1e9);
    }
  }

  private void end(
      Span span,
      Invocation call,
      @Nullable String errorType,
      @Nullable Integer code,
      double seconds) {
    // These two codes are how a server says that it has no such method, tool or prompt.
    boolean methodExists = code == null || code != RpcException.METHOD_NOT_FOUND;
    boolean targetExists = methodExists && (code == null || code != RpcException.INVALID_PARAMS);
    String method = methods.of(clip(call.method()), methodExists);
    String named = target(call);
    String target = named == null ? null : targets.of(named, targetExists);
    AttributesBuilder series = describe(call, method, target);
    if (errorType != null) {
      // No description: an error's message may quote the arguments.
      span.setStatus(StatusCode.ERROR).setAttribute(ERROR_TYPE, errorType);
      String label = code == null ? errorType : codes.of(errorType, true);
      series.put(ERROR_TYPE, label);
      if (code != null) {
        span.setAttribute(STATUS_CODE, errorType);
        series.put(STATUS_CODE, label);
      }
    }
    duration.record(seconds, series.build(), Context.current().with(span));
    span.updateName(spanName(method, target)).end();
  }

  /** Returns the JSON-RPC error code that is on the wire for a failure, if any. */
  private @Nullable Integer code(Throwable failure, Invocation call) {
    if (failure instanceof RpcException error) {
      return (kind == SpanKind.SERVER ? Dialect.error(error, call.revision()) : error).code();
    }
    return kind == SpanKind.SERVER && !(failure instanceof CancellationException)
        ? RpcException.INTERNAL_ERROR
        : null;
  }

  private static String errorType(Throwable failure) {
    if (failure instanceof CancellationException) {
      return "cancelled";
    }
    return failure instanceof McpTimeoutException ? "timeout" : failure.getClass().getName();
  }

  private static AttributesBuilder describe(
      Invocation call, String method, @Nullable String target) {
    AttributesBuilder attributes =
        Attributes.builder()
            .put("mcp.method.name", method)
            .put("mcp.protocol.version", call.revision().id());
    boolean tool = method.equals("tools/call");
    if (tool) {
      attributes.put("gen_ai.operation.name", "execute_tool");
    }
    return target == null
        ? attributes
        : attributes.put(tool ? "gen_ai.tool.name" : "gen_ai.prompt.name", target);
  }

  /** Returns the tool or prompt that the request is about. */
  private static @Nullable String target(Invocation call) {
    Object name =
        switch (call.method()) {
          case "tools/call", "prompts/get" -> call.params().get("name");
          case "completion/complete" -> call.params().object("ref").get("name");
          default -> null;
        };
    return name instanceof String text ? clip(text) : null;
  }

  private static String spanName(String method, @Nullable String target) {
    return target == null || target.equals(Labels.OTHER) ? method : method + " " + target;
  }

  private static String clip(String text) {
    return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT);
  }
}
