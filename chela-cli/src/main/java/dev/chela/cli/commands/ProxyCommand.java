package dev.chela.cli.commands;

import dev.chela.cli.ChelaException;
import dev.chela.cli.console.Console;
import dev.chela.cli.proxy.Proxy;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.server.McpServer;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    customSynopsis = "chela proxy [OPTIONS] TARGET",
    description = {
      "Serve any server over another transport, or in another revision.",
      "",
      TargetOptions.HELP,
      "Over HTTP, clients need the bearer token in --token-file or CHELA_PROXY_TOKEN.",
      ""
    },
    footer = {
      "%nExamples:",
      "  chela proxy https://example.com/mcp",
      "  chela proxy --stdio 'node server.js' --transport sse --token-file token"
    })
final class ProxyCommand extends TargetCommand {

  @Mixin private TokenOption token = new TokenOption();

  @Mixin private ServeOptions serving = new ServeOptions();

  ProxyCommand(Console console, Host host) {
    super(console, host);
  }

  @Override
  public Integer call() {
    List<String> extra = target.after(words);
    if (!extra.isEmpty()) {
      throw new ChelaException(
          "proxy takes one target, but also got " + Json.describe(Secrets.mask(extra.get(0))));
    }
    McpServer.Builder server = McpServer.builder("chela-proxy", Cli.version());
    token.protect(server, "proxy", serving, console);
    // A mistake on the command line shows now, and not when the first client comes.
    var unused = target.resolve(words, console);
    Proxy proxy =
        new Proxy(
            () -> target.resolve(words, console).client(),
            target::version,
            this::report,
            target::permits);
    Runtime.getRuntime().addShutdownHook(new Thread(proxy::close, "chela-proxy-stop"));
    server.relay(proxy).build().run(serving.arguments().toArray(new String[0]));
    return Cli.OK;
  }

  private String report(String failure) {
    console.warn(failure);
    return console.mask(failure);
  }
}
