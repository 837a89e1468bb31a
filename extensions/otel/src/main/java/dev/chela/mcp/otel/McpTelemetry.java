package dev.chela.mcp.otel;

import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.messages.Meta;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Interceptors that give each request a span and a duration, by OpenTelemetry's conventions for
 * MCP. Context travels in {@code _meta}, through the configured propagators. Arguments, results and
 * error messages are never recorded.
 */
public final class McpTelemetry {
  private static final TextMapGetter<JsonObject> FROM_META =
      new TextMapGetter<>() {
        @Override
        @SuppressWarnings("deprecation") // The interface still demands it.
        public Iterable<String> keys(JsonObject meta) {
          return meta.keySet();
        }

        @Override
        public @Nullable String get(@Nullable JsonObject meta, String key) {
          return meta != null && meta.get(key) instanceof String value ? value : null;
        }
      };

  private McpTelemetry() {}

  /**
   * Returns an interceptor for a server. Its span continues the caller's trace, and is current
   * while the handler runs.
   */
  public static Interceptor server(OpenTelemetry telemetry) {
    Operations operations = new Operations(telemetry, SpanKind.SERVER);
    TextMapPropagator propagator = telemetry.getPropagators().getTextMapPropagator();
    return (call, next) -> {
      Context parent = sentContext(call, propagator);
      SpanBuilder span = operations.span(call);
      // The transport's span, such as that of an HTTP request, may belong to another trace.
      SpanContext ambient = Span.current().getSpanContext();
      if (ambient.isValid() && !ambient.equals(Span.fromContext(parent).getSpanContext())) {
        span.addLink(ambient);
      }
      return operations.observe(span, parent, call, next);
    };
  }

  /**
   * Returns an interceptor for a client. Its span is a child of the current one or, if there is
   * none, of the one that the request's {@code _meta} names.
   */
  public static Interceptor client(OpenTelemetry telemetry) {
    Operations operations = new Operations(telemetry, SpanKind.CLIENT);
    TextMapPropagator propagator = telemetry.getPropagators().getTextMapPropagator();
    return (call, next) ->
        operations.observe(
            operations.span(call),
            Span.current().getSpanContext().isValid()
                ? Context.current()
                : sentContext(call, propagator),
            call,
            traced -> next.proceed(withCurrentContext(traced, propagator)));
  }

  private static Context sentContext(Invocation call, TextMapPropagator propagator) {
    return propagator.extract(Context.current(), call.params().object("_meta"), FROM_META);
  }

  private static Invocation withCurrentContext(Invocation call, TextMapPropagator propagator) {
    Map<String, String> fields = new LinkedHashMap<>();
    propagator.inject(Context.current(), fields, (unused, key, value) -> fields.put(key, value));
    if (fields.isEmpty()) {
      return call;
    }
    JsonObject params = call.params();
    if (fields.containsKey("traceparent")) {
      // A tracestate belongs to the traceparent that it came with.
      params = params.with("_meta", params.object("_meta").without("tracestate"));
    }
    return call.withParams(Meta.add(params, JsonObject.copyOf(fields)));
  }
}
