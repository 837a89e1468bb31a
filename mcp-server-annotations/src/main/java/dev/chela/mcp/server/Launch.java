package dev.chela.mcp.server;

import dev.chela.mcp.protocol.internal.Secrets;
import dev.chela.mcp.protocol.transport.Service;
import dev.chela.mcp.stdio.StdioServer;

/** Runs a server as a program: reads the command line, serves, and exits. */
final class Launch {
  private Launch() {}

  static void run(Service server, Settings settings, String[] args) {
    String given = String.join(" ", args);
    if (args.length > 0
        && !given.equals("--transport stdio")
        && !given.equals("--transport=stdio")) {
      System.err.println(
          "Unknown arguments: " + Secrets.mask(given) + "\nUsage: [--transport stdio]");
      System.exit(2);
    }
    try {
      StdioServer.serve(server, settings.shutdownGrace);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    // The application's own threads must not keep a server alive that has lost its client.
    System.exit(0);
  }
}
