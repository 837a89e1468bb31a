package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.registry.EntryRules;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Change some settings of a saved server, and put its keys in OpenClaw's spelling.",
    footer = {
      "%nExamples:",
      "  chela mcp configure docs --timeout 120 --probe",
      "  chela mcp configure docs --disable"
    })
final class McpConfigure extends McpCommand.Named {
  @Mixin private EntryOptions options = new EntryOptions();

  @Option(names = "--enable", description = "Switch it on.")
  private boolean enable;

  @Option(names = "--disable", description = "Switch it off.")
  private boolean disable;

  @Option(names = "--no-parallel", description = "Have OpenClaw make one call at a time.")
  private boolean noParallel;

  @Option(names = "--clear-tools", description = "Drop the tool filter.")
  private boolean clearTools;

  @Option(names = "--clear-timeouts", description = "Use the default timeouts.")
  private boolean clearTimeouts;

  @Option(names = "--clear-auth", description = "Stop using OAuth.")
  private boolean clearAuth;

  @Option(names = "--clear-tls", description = "Drop the TLS settings.")
  private boolean clearTls;

  @Option(names = "--probe", description = "Save only if the server then works.")
  private boolean probe;

  @Override
  int run(Registry registry) {
    SavedServer server = registry.server(name).direct();
    if (enable && disable) {
      throw new ChelaException("Give --enable or --disable, not both");
    } else if (options.needsHttp() && server.isStdio()) {
      throw new ChelaException("--auth and the OAuth and TLS flags are for a server with a url");
    } else if (probe && !disable) {
      requireWorking(server.with(changed(server)), true);
    }
    edit(registry, name, this::changed);
    print("Updated MCP server " + Json.write(name) + " in " + registry.installation() + ".");
    return OK;
  }

  private JsonObject changed(SavedServer server) {
    JsonObject entry = EntryRules.canonical(server.written());
    entry = without(entry, clearTimeouts, "requestTimeoutMs", "connectionTimeoutMs");
    entry = without(entry, clearTimeouts, "timeout", "connectTimeout", "connect_timeout");
    entry = without(entry, clearAuth, "auth", "oauth");
    entry = without(entry, clearTls, "sslVerify", "clientCert", "clientKey");
    entry = without(entry, noParallel, "supportsParallelToolCalls");
    entry = without(disable ? entry.with("enabled", false) : entry, enable, "enabled");
    return without(options.applyTo(entry), clearTools, "toolFilter");
  }

  private static JsonObject without(JsonObject entry, boolean asked, String... keys) {
    JsonObject rest = entry;
    for (String key : keys) {
      rest = asked ? rest.without(key) : rest;
    }
    return rest;
  }
}
