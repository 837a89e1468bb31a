package dev.chela.openclaw.cli;

import dev.chela.cli.commands.Host;
import dev.chela.cli.commands.TargetOptions;
import dev.chela.cli.console.Console;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.openclaw.registry.Connections;
import dev.chela.openclaw.registry.LiveRegistry;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.ToolGate;
import java.util.function.UnaryOperator;

/** A saved server as a command's target, behind its tool filter and the deny list. */
record SavedName(LiveRegistry live, String name) implements Host.SavedTarget {
  @Override
  public McpClient.Builder client(Console console, UnaryOperator<ClientTransport> wrap) {
    Registry registry = live.get();
    if (!registry.entries().containsKey(name)) {
      throw TargetOptions.unknown(name, registry.entries().keySet());
    }
    SavedServer server = registry.enabledServer(name).direct();
    console.concealing = server::conceal;
    console.unknownToolAdvice =
        server.written().containsKey("toolFilter")
                || registry.config().object("tools").containsKey("deny")
            ? "\nIts toolFilter, or tools.deny in "
                + registry.installation()
                + ", may withhold others."
            : "";
    ClientTransport transport = Connections.transport(server);
    if (console.verbose && transport instanceof StdioTransport child) {
      transport = child.onStderr(console::log);
    }
    return Connections.client(server, wrap.apply(transport)).intercept(new ToolGate(live, name));
  }

  @Override
  public Object version() {
    return live.get().addressState(name);
  }

  @Override
  public boolean permits(String method) {
    return new ToolGate(live, name).permits(method);
  }
}
