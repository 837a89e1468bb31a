package dev.chela.cli.pages;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a page needs from the command that serves it. */
public interface PageBackend {
  /** Returns the name of the one server to inspect, or null if the page manages the saved ones. */
  @Nullable String onlyTarget();

  /** Opens a file that adds to the inspector's or replaces one of them, or returns null. */
  default @Nullable InputStream pageFile(String name) {
    return null;
  }

  /** Does a job that is not the inspector's. {@code updates} reach the page before the result. */
  default JsonObject run(String job, JsonObject request, Consumer<JsonObject> updates) {
    throw new ChelaException("The page cannot run that");
  }

  /** Returns a server to inspect. {@code log} takes the lines of its log. */
  Subject subject(String name, Consumer<String> log);

  /** A server that can be started again and again. */
  interface Subject {
    /** Compiles it if need be, and returns a client whose transport {@code tap} has wrapped. */
    McpClient.Builder client(UnaryOperator<ClientTransport> tap);

    /** Returns the file that it is made from, or null. */
    @Nullable Path file();

    /** Returns text without its secrets. */
    String mask(String text);
  }
}
