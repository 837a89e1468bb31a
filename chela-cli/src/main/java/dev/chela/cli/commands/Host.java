package dev.chela.cli.commands;

import dev.chela.cli.console.Console;
import dev.chela.cli.lint.Finding;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What the general commands ask about the MCP host that the program is assembled for. */
public interface Host {
  /** Returns its name, for messages. */
  String name();

  /** Returns the newest revision that it speaks. */
  Revision revision();

  /** Returns what would make it refuse a server, given the pages of its {@code tools/list}. */
  List<Finding> refusals(List<JsonObject> pages);

  /** Removes from a child's environment the secrets that its command has no use for. */
  void withholdSecrets(Map<String, String> environment, List<String> command);

  /** Returns the server that is saved under a name. It need not exist until it is used. */
  SavedTarget saved(String name);

  /** A saved server, whose entry may change while a command runs. */
  interface SavedTarget {
    /**
     * Returns a client whose transport {@code wrap} has wrapped, and has the console mask the
     * server's secrets.
     */
    McpClient.Builder client(Console console, UnaryOperator<ClientTransport> wrap);

    /** Returns a value that changes whenever open connections have to be replaced. */
    Object version();

    /** Returns whether the host lets requests with this method through. */
    boolean permits(String method);
  }
}
