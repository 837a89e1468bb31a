package dev.chela.cli.pages;

import static java.util.Objects.requireNonNull;

import dev.chela.cli.ChelaException;
import dev.chela.cli.JsonStrings;
import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ServerDescription;
import dev.chela.mcp.protocol.Elicitation;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.threads.Sweeper;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One server, open in one page, and started afresh whenever its file is saved. */
final class Inspector {
  private static final Pattern BEARER = Pattern.compile("(?<=Bearer )[\\w.~+/=-]{16,}");
  private static final Duration WATCH_PERIOD = Duration.ofMillis(40);

  /** The page has a button for cancelling. */
  private static final Duration NO_LIMIT = Duration.ofDays(1);

  private final PageBackend.Subject subject;
  private final Consumer<JsonObject> page;
  private final Map<String, CompletableFuture<JsonObject>> questions = new ConcurrentHashMap<>();
  private volatile @Nullable McpClient client;
  private volatile boolean closed;

  /** What each masked name or choice stands for, since the page sends those back. */
  private final Map<String, String> originals = new ConcurrentHashMap<>();

  private volatile @Nullable McpClient starting;

  // Only the watcher uses these.
  private Object started = "";
  private Object lastSeen = "";

  Inspector(PageBackend backend, String name, Consumer<JsonObject> page) {
    this.page = page;
    subject =
        backend.subject(name, line -> page.accept(JsonObject.of("event", "log", "line", line)));
  }

  void start() {
    if (subject.file() != null) {
      started = stamp();
      new Sweeper(WATCH_PERIOD, this::watch, () -> closed).wake();
    }
    restart();
  }

  /** If the new version does not compile, the old one goes on running. */
  void restart() {
    McpClient stuck = starting;
    if (stuck != null) {
      stuck.close();
    }
    replace();
  }

  private synchronized void replace() {
    tell("starting", JsonObject.EMPTY);
    try {
      McpClient next =
          subject
              .client(transport -> new Tap(transport, entry -> tell("traffic", entry)))
              .onElicitation(this::ask)
              .onUrlElicitation(this::ask)
              .onLog(
                  LogLevel.DEBUG,
                  message ->
                      log("[" + message.level().id() + "] " + masked(message.json()).get("data")))
              .build();
      // The old process may hold a port or a lock that the new one needs.
      end(next);
      starting = next;
      ServerDescription server = next.server();
      describe(next);
      Runnable changed = () -> describe(next);
      follow(() -> next.onToolsChanged(changed));
      follow(() -> server.offers("resources") ? next.onResourcesChanged(changed) : null);
      follow(() -> server.offers("prompts") ? next.onPromptsChanged(changed) : null);
    } catch (McpException | ChelaException | InvalidPathException e) {
      tell("failed", JsonObject.of("message", e.getMessage()));
    } finally {
      starting = null;
    }
  }

  JsonObject request(String method, JsonObject shown, Consumer<JsonObject> updates) {
    JsonObject params = unmasked(shown);
    McpClient current = client;
    if (current == null) {
      throw new ChelaException("The server is not running");
    }
    McpClient waiting =
        current.with(
            new CallOptions()
                .timeout(NO_LIMIT)
                .uncheckedOutput()
                .onProgress(update -> updates.accept(masked(update.json()))));
    try {
      return masked(
          method.equals("tools/call")
              ? waiting.callTool(params.string("name", ""), params.object("arguments")).json()
              : waiting.request(method, params));
    } catch (McpException e) {
      throw new ChelaException(
          subject.mask(
              (e instanceof RpcException error ? "Error " + error.code() + ": " : "")
                  + e.getMessage()));
    }
  }

  void answer(String question, JsonObject answer) {
    questions.getOrDefault(question, new CompletableFuture<>()).complete(unmasked(answer));
  }

  void close() {
    closed = true;
    end(null);
  }

  private void end(@Nullable McpClient next) {
    McpClient old = client;
    client = next;
    if (old != null) {
      old.close();
    }
    if (closed && next != null) {
      next.close();
    }
  }

  private void describe(McpClient from) {
    ServerDescription server = from.server();
    JsonObject offered =
        JsonObject.of(
            "info",
            server.info(),
            "revision",
            server.revision().id(),
            "instructions",
            server.instructions(),
            "watches",
            subject.file() != null,
            "tools",
            listed("tools", server.offers("tools"), from::listTools),
            "resources",
            listed("resources", server.offers("resources"), from::listResources),
            "templates",
            listed("templates", server.offers("resources"), from::listResourceTemplates),
            "prompts",
            listed("prompts", server.offers("prompts"), from::listPrompts));
    if (from.equals(client)) {
      tell("ready", remembered(offered));
    }
  }

  /** A list that fails must not hide the others. */
  private List<?> listed(String kind, boolean isOffered, Supplier<List<?>> list) {
    try {
      return isOffered ? list.get() : List.of();
    } catch (McpException e) {
      if (kind.equals("tools") && !(e instanceof RpcException)) {
        throw e;
      }
      log("Cannot list its " + kind + ": " + e.getMessage());
      return List.of();
    }
  }

  private static void follow(Supplier<@Nullable Object> subscription) {
    try {
      var unused = subscription.get();
    } catch (RpcException e) {
      // The page has a button for restarting.
    }
  }

  private ElicitationResult ask(Elicitation question) {
    String id = UUID.randomUUID().toString();
    CompletableFuture<JsonObject> answer = new CompletableFuture<>();
    questions.put(id, answer);
    tell("question", JsonObject.of("question", id, "params", remembered(question.json())));
    try {
      return new ElicitationResult(answer.get());
    } catch (InterruptedException | ExecutionException e) {
      tell("withdrawn", JsonObject.of("question", id));
      throw Threads.interrupted("A question");
    } finally {
      questions.remove(id);
    }
  }

  /** An editor may write in steps, so the file has to look the same twice. */
  private void watch() {
    Object now = stamp();
    if (!now.equals(started) && now.equals(lastSeen) && !closed) {
      started = now;
      Threads.execute(this::restart);
    }
    lastSeen = now;
  }

  private Object stamp() {
    File file = requireNonNull(subject.file()).toFile();
    return List.of(file.lastModified(), file.length());
  }

  private void log(String line) {
    tell("log", JsonObject.of("line", line));
  }

  private void tell(String event, JsonObject details) {
    if (!closed) {
      page.accept(masked(details).with("event", event));
    }
  }

  private JsonObject remembered(JsonObject definitions) {
    JsonStrings.forEach(
        definitions,
        text -> {
          String shown = mask(text);
          if (!shown.equals(text) && !shown.equals(Secrets.MASK)) {
            originals.put(shown, text);
          }
        });
    return definitions;
  }

  private JsonObject unmasked(JsonObject json) {
    return JsonStrings.map(json, text -> originals.getOrDefault(text, text));
  }

  private JsonObject masked(JsonObject json) {
    return JsonStrings.map(json, this::mask, this::mask);
  }

  /** A server may echo the token that a sign-in gave it. */
  private String mask(String text) {
    return BEARER.matcher(subject.mask(text)).replaceAll(Secrets.MASK);
  }
}
