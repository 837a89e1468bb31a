package dev.chela.mcp.client;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ProgressUpdate;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How to wait for a request. Immutable: each method returns a changed copy. */
@CheckReturnValue
public final class CallOptions {
  final @Nullable Duration timeout;
  final @Nullable Duration maxTimeout;
  final @Nullable Consumer<ProgressUpdate> progress;
  final @Nullable Cancellation cancellation;
  final JsonObject meta;
  final Map<String, String> headers;
  final boolean checksOutput;

  /** Makes options that leave everything to the client's defaults. */
  public CallOptions() {
    this(null, null, null, null, JsonObject.EMPTY, Map.of(), true);
  }

  private CallOptions(
      @Nullable Duration timeout,
      @Nullable Duration maxTimeout,
      @Nullable Consumer<ProgressUpdate> progress,
      @Nullable Cancellation cancellation,
      JsonObject meta,
      Map<String, String> headers,
      boolean checksOutput) {
    this.checksOutput = checksOutput;
    this.headers = headers;
    this.timeout = timeout;
    this.maxTimeout = maxTimeout;
    this.progress = progress;
    this.cancellation = cancellation;
    this.meta = meta;
  }

  /**
   * Sets how long to wait for the answer. When the time is up the request is cancelled, but the
   * server may already have acted on it.
   */
  public CallOptions timeout(Duration timeout) {
    Threads.requirePositive("timeout", timeout);
    return new CallOptions(
        timeout, maxTimeout, progress, cancellation, meta, headers, checksOutput);
  }

  /** Returns the timeout, or null if none is set. */
  public @Nullable Duration timeout() {
    return timeout;
  }

  /** Returns what cancels the call, or null. */
  public @Nullable Cancellation cancellation() {
    return cancellation;
  }

  /** Lets each progress update restart the timeout, up to this much time in all. */
  public CallOptions maxTimeout(Duration maxTimeout) {
    Threads.requirePositive("maxTimeout", maxTimeout);
    return new CallOptions(
        timeout, maxTimeout, progress, cancellation, meta, headers, checksOutput);
  }

  /** Asks for progress. The listener runs on the calling thread, in order and before the result. */
  public CallOptions onProgress(Consumer<ProgressUpdate> listener) {
    return new CallOptions(
        timeout, maxTimeout, requireNonNull(listener), cancellation, meta, headers, checksOutput);
  }

  /** Cancels the request when the signal is given. Interrupting the calling thread does so too. */
  public CallOptions cancelOn(Cancellation cancellation) {
    return new CallOptions(
        timeout, maxTimeout, progress, requireNonNull(cancellation), meta, headers, checksOutput);
  }

  /** Adds a {@linkplain dev.chela.mcp.protocol.Json JSON value} to the request's {@code _meta}. */
  public CallOptions meta(String key, Object value) {
    return new CallOptions(
        timeout, maxTimeout, progress, cancellation, meta.with(key, value), headers, checksOutput);
  }

  /** Adds an HTTP header to the request. Other transports ignore it. */
  public CallOptions header(String name, String value) {
    return withHeaders(merged(headers, Map.of(name, value)));
  }

  /** Returns a tool's result without checking it against the output schema, as a relay should. */
  public CallOptions uncheckedOutput() {
    return new CallOptions(timeout, maxTimeout, progress, cancellation, meta, headers, false);
  }

  /** Returns the options for connecting, which has a timeout of its own. */
  CallOptions withoutTimeouts() {
    return new CallOptions(null, null, progress, cancellation, meta, headers, checksOutput);
  }

  /** Returns the options for one of the quick requests by which a task is followed. */
  CallOptions forRequestAboutTask() {
    return new CallOptions(null, null, null, null, JsonObject.EMPTY, headers, checksOutput);
  }

  /** Returns a copy that has this very map as its headers. */
  CallOptions withHeaders(Map<String, String> all) {
    return new CallOptions(timeout, maxTimeout, progress, cancellation, meta, all, checksOutput);
  }

  /** Returns these options, with the others' wherever these say nothing. */
  CallOptions over(CallOptions others) {
    return new CallOptions(
        timeout != null ? timeout : others.timeout,
        maxTimeout != null ? maxTimeout : others.maxTimeout,
        progress != null ? progress : others.progress,
        cancellation != null ? cancellation : others.cancellation,
        others.meta.withAll(meta),
        merged(others.headers, headers),
        checksOutput && others.checksOutput);
  }

  private static Map<String, String> merged(Map<String, String> first, Map<String, String> second) {
    if (second.isEmpty()) {
      return first;
    }
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(first);
    all.putAll(second);
    return all;
  }

  boolean wantsProgress() {
    return progress != null || maxTimeout != null;
  }

  Duration timeoutOrDefault() {
    return timeout != null ? timeout : Duration.ofSeconds(60);
  }

  /** Returns the time allowed in all. */
  Duration ceiling() {
    Duration each = timeoutOrDefault();
    return maxTimeout != null && maxTimeout.compareTo(each) > 0 ? maxTimeout : each;
  }
}
