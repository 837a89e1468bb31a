package dev.chela.examples;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.server.Complete;
import dev.chela.mcp.server.Confirmation;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.Resolve;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** Notes, kept in memory: resources, completion, a prompt, changes and a confirmation. */
public class Notes {
  private static final String INDEX = "notes://index";

  private final Map<String, String> notes = new ConcurrentSkipListMap<>();
  private final Consumer<String> updated;

  private Notes(Consumer<String> updated) {
    this.updated = updated;
  }

  /** The names of all notes. */
  @Resource(INDEX)
  public List<String> index() {
    return List.copyOf(notes.keySet());
  }

  /** The text of one note. */
  @Resource(value = "notes://note/{name}", mimeType = "text/markdown")
  public Optional<String> note(@Complete("names") String name) {
    return Optional.ofNullable(notes.get(name));
  }

  /**
   * Add a line to a note, which is created if it is new.
   *
   * @param name letters a to z, digits and hyphens
   * @param text what to add
   */
  @Tool(destructive = false, openWorld = false)
  public String append(String name, String text) {
    if (!name.matches("[a-z0-9-]+")) {
      throw new ToolException(
          "A name has only the letters a to z, digits and hyphens, as in to-do.");
    }
    notes.merge(name, text, (before, added) -> before + "\n" + added);
    changed(name);
    return "Saved " + uri(name) + ".";
  }

  /**
   * Delete a note, if the user agrees.
   *
   * @param name the note's name
   */
  @Tool(destructive = true, openWorld = false)
  public String delete(String name, @Resolve("confirmDeleting") Confirmation sure) {
    if (!sure.isConfirmed()) {
      return "Kept " + name + ", since the user did not agree.";
    }
    notes.remove(name);
    changed(name);
    return "Deleted " + name + ".";
  }

  /**
   * Summarise a note.
   *
   * @param name the note's name
   */
  @Prompt
  public List<Content> summarise(@Complete("names") String name) {
    String text = note(name).orElseThrow(() -> RpcException.invalidParams(missing(name)));
    return List.of(
        Content.text("Summarise this note in one sentence."),
        Content.resource(ResourceContents.ofText(uri(name), "text/markdown", text)));
  }

  /** Runs before {@link #delete}, so nobody is asked about a note that is not there. */
  Question<Confirmation> confirmDeleting(String name) {
    String text = note(name).orElseThrow(() -> new ToolException(missing(name)));
    return Question.confirm("Delete " + name + " (" + text.length() + " characters)?");
  }

  List<String> names(String typed) {
    return index().stream().filter(name -> name.startsWith(typed)).toList();
  }

  private void changed(String name) {
    updated.accept(uri(name));
    updated.accept(INDEX);
  }

  private static String uri(String name) {
    return "notes://note/" + name;
  }

  private static String missing(String name) {
    return "There is no note called " + name + ". " + INDEX + " lists them.";
  }

  /** Returns a server with one note to start from. */
  public static McpServer server() {
    McpServer server = McpServer.builder("notes", "1.0").build();
    Notes notes = new Notes(server::resourceUpdated);
    notes.append("welcome", "Notes last until the server ends.");
    server.add(notes);
    return server;
  }

  public static void main(String[] args) {
    server().run(args);
  }
}
