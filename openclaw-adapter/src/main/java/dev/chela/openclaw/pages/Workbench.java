package dev.chela.openclaw.pages;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.openclaw.config.Installation;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the pages borrow from the command line, so that both run the same code. */
public interface Workbench {
  /** Returns the name of the one server to inspect, or null if the page manages the saved ones. */
  @Nullable String onlyTarget();

  /** Returns where the saved servers are. */
  Installation installation();

  /** Runs a {@code chela} command, giving each line that it prints, and returns its exit code. */
  int run(List<String> args, Consumer<String> out, Consumer<String> err);

  /**
   * Returns a server that is to be inspected, and has the lines of its log given to {@code log}.
   */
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
