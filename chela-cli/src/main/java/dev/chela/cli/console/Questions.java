package dev.chela.cli.console;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.Elicitation;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts a server's questions to the person at the terminal, one question at a time. */
public final class Questions {
  /** Finds the host as a browser does: after the last "@", and before any slash or backslash. */
  private static final Pattern WEB_ADDRESS =
      Pattern.compile("(?i)https?://(?:[^/\\\\?#\\s]*@)?([^/\\\\?#@\\s]+)(?:[/\\\\?#]\\S*)?");

  private final Console console;
  private final String target;

  private final ReentrantLock turn = new ReentrantLock(true);
  private volatile String asker;

  /** A read cannot be interrupted, so one that a withdrawn question began serves the next. */
  @GuardedBy("turn")
  private @Nullable CompletableFuture<Optional<String>> reading;

  public Questions(Console console, String target) {
    this.console = console;
    this.target = target;
    asker = target;
  }

  /** A server can call itself anything, so what the user typed to start it comes first. */
  public void comeFrom(Implementation server) {
    asker = server.name().isBlank() ? target : target + " (" + server.name() + ")";
  }

  public ElicitationResult ask(Elicitation question) {
    try {
      turn.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return ElicitationResult.cancel();
    }
    try {
      if (reading != null && reading.isDone()) {
        // Discard a line that was typed for an earlier question, which was then withdrawn.
        reading = null;
      }
      console.log(Console.oneLine(asker) + " asks:");
      quote(question.message());
      String url = question.url();
      return url == null ? form(question.schema()) : visit(url);
    } catch (Refusal refusal) {
      return refusal.declined ? ElicitationResult.decline() : ElicitationResult.cancel();
    } finally {
      turn.unlock();
    }
  }

  @GuardedBy("turn")
  private ElicitationResult form(JsonObject schema) {
    List<FormField> fields = FormField.allOf(schema);
    if (fields.isEmpty()) {
      return agrees("Confirm?") ? ElicitationResult.accept(Map.of()) : ElicitationResult.decline();
    } else if (fields.size() == 1 && fields.get(0).isBoolean()) {
      return confirm(fields.get(0));
    }
    console.log("Type :decline to refuse, or :cancel to dismiss the question.");
    while (true) {
      JsonObject.Builder answers = JsonObject.builder();
      for (FormField field : fields) {
        answers.putOptional(field.name(), fill(field));
      }
      String choice =
          fields.size() == 1
              ? "yes"
              : choose("Send these answers? [Y/n/redo]", "yes", "no", "redo");
      if (!choice.equals("redo")) {
        return choice.equals("yes")
            ? ElicitationResult.accept(answers.build())
            : ElicitationResult.decline();
      }
    }
  }

  /** Only a typed yes is a yes, whatever default the server gives. */
  @GuardedBy("turn")
  private ElicitationResult confirm(FormField field) {
    quote(field.description());
    boolean yes = agrees(field.label().replaceFirst("\\??$", "?"));
    // A server that wants a confirmation may take any accepted form for one.
    return yes || !field.name().toLowerCase(Locale.ROOT).contains("confirm")
        ? ElicitationResult.accept(Map.of(field.name(), yes))
        : ElicitationResult.decline();
  }

  @GuardedBy("turn")
  private @Nullable Object fill(FormField field) {
    console.log("");
    quote(field.description());
    field.menu().forEach(this::quote);
    while (true) {
      try {
        return field.read(line(field.prompt()));
      } catch (ChelaException e) {
        console.log(Console.oneLine(String.valueOf(e.getMessage())));
      }
    }
  }

  /** Nothing here opens or fetches the page. */
  @GuardedBy("turn")
  private ElicitationResult visit(String url) {
    console.log("URL:  " + Console.oneLine(url));
    Matcher address = WEB_ADDRESS.matcher(url);
    if (!address.matches()) {
      console.warn("Declined, since that is not an http or https address.");
      return ElicitationResult.decline();
    }
    String host = address.group(1).toLowerCase(Locale.ROOT);
    console.log("Host: " + host);
    if (host.contains("xn--") || !host.matches("[a-z0-9._:\\[\\]-]+")) {
      console.warn("The host has international or encoded characters, and may imitate another.");
    }
    if (!agrees("Will you visit it?")) {
      return ElicitationResult.decline();
    }
    line("Open it in your browser, and press Enter when you are done:");
    return ElicitationResult.accept();
  }

  @GuardedBy("turn")
  private boolean agrees(String question) {
    return choose(question + " [y/N]", "no", "yes").equals("yes");
  }

  /** Returns the word that is typed whole or by its initial; the first is the default. */
  @GuardedBy("turn")
  private String choose(String prompt, String... words) {
    while (true) {
      String typed = line(prompt).strip();
      for (String word : words) {
        if (typed.isEmpty()
            || typed.equalsIgnoreCase(word)
            || typed.equalsIgnoreCase(word.substring(0, 1))) {
          return word;
        }
      }
      console.log("Type " + String.join(" or ", words) + ".");
    }
  }

  /** Indents a server's text, so that it cannot pass for ours. */
  private void quote(String text) {
    text.strip().lines().forEach(line -> console.log("  " + line));
  }

  @GuardedBy("turn")
  private String line(String prompt) {
    console.prompt(prompt);
    if (reading == null) {
      reading = CompletableFuture.supplyAsync(this::readLine, Threads::execute);
    }
    Optional<String> line = Optional.empty();
    try {
      line = reading.get();
      reading = null;
    } catch (InterruptedException e) {
      console.endPrompt(false);
      console.warn("The question was withdrawn.");
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      console.endPrompt(false);
      console.warn("Cannot read the answer: " + e.getCause());
    }
    console.endPrompt(line.isPresent());
    String command = line.orElse(":cancel").strip();
    if (command.equals(":cancel") || command.equals(":decline")) {
      throw new Refusal(command.equals(":decline"));
    }
    return line.orElseThrow();
  }

  private Optional<String> readLine() {
    try {
      return Optional.ofNullable(console.keyboard.readLine());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Leaves a question from any of its prompts. */
  private static final class Refusal extends RuntimeException {
    private final boolean declined;

    Refusal(boolean declined) {
      this.declined = declined;
    }
  }
}
