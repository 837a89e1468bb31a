package dev.chela.openclaw.cli;

import dev.chela.mcp.oauth.ResourceServer;
import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.internal.Secrets;
import dev.chela.mcp.server.McpServer;
import dev.chela.openclaw.ChelaException;
import dev.chela.openclaw.proxy.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
final class ProxyCommand implements Callable<Integer> {
  private static final String TOKEN_VARIABLE = "CHELA_PROXY_TOKEN";

  private final Console console;

  @Parameters(hidden = true)
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the bearer token that clients must send over HTTP.")
  private @Nullable Path tokenFile;

  /** Taken only to be refused with a reason. */
  @Option(names = "--allow-unauthenticated", hidden = true)
  private boolean allowUnauthenticated;

  @Mixin private TargetOptions target = new TargetOptions();
  @Mixin private ServeOptions serving = new ServeOptions();

  ProxyCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    List<String> extra = target.after(words);
    if (!extra.isEmpty()) {
      throw new ChelaException(
          "proxy takes one target, but also got " + Json.describe(Secrets.mask(extra.get(0))));
    } else if (allowUnauthenticated) {
      throw new ChelaException(
          "proxy has no --allow-unauthenticated, because it lends its credentials to its clients");
    } else if (tokenFile != null && !serving.isHttp()) {
      throw new ChelaException("--token-file needs --transport streamable-http or sse");
    }
    McpServer.Builder server = McpServer.builder("chela-proxy", Chela.version());
    if (serving.isHttp()) {
      server.authenticate(authenticator());
    }
    // A mistake on the command line shows now, and not when the first client comes.
    var unused = target.resolve(words, console);
    Proxy proxy =
        new Proxy(
            () -> target.resolve(words, console).client(),
            () -> target.version(words),
            this::report);
    Runtime.getRuntime().addShutdownHook(new Thread(proxy::close, "chela-proxy-stop"));
    server.relay(proxy).build().run(serving.arguments().toArray(new String[0]));
    return Chela.OK;
  }

  private String report(String failure) {
    console.warn(failure);
    return console.mask(failure);
  }

  private Authenticator authenticator() {
    String token =
        tokenFile != null
            ? Console.secretIn(tokenFile, "--token-file")
            : console.environment.getOrDefault(TOKEN_VARIABLE, "");
    if (tokenFile == null && token.isBlank()) {
      throw new ChelaException(
          "Over HTTP the proxy lends its credentials to its clients, so they need a bearer token."
              + " Put one in a file for --token-file, or in "
              + TOKEN_VARIABLE
              + ".\nTo make one: (umask 077; openssl rand -hex 32 > token)");
    }
    console.hide(token.strip());
    try {
      return ResourceServer.staticToken(token.strip());
    } catch (IllegalArgumentException e) {
      throw new ChelaException(
          (tokenFile != null ? tokenFile : TOKEN_VARIABLE)
              + " has no usable token. "
              + e.getMessage(),
          e);
    }
  }
}
