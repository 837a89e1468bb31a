package dev.chela.cli.commands;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.cli.console.Console;
import dev.chela.mcp.oauth.ResourceServer;
import dev.chela.mcp.server.McpServer;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The bearer token that clients need, because the command uses the user's credentials. */
public final class TokenOption {
  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the bearer token that clients must send over HTTP.")
  private @Nullable Path file;

  /** Taken only to be refused with a reason. */
  @Option(names = "--allow-unauthenticated", hidden = true)
  private boolean allowUnauthenticated;

  /** Makes a server on HTTP ask for the token. */
  public void protect(
      McpServer.Builder server, String command, ServeOptions serving, Console console) {
    if (allowUnauthenticated) {
      throw new ChelaException(
          command
              + " has no --allow-unauthenticated, because it lends its credentials to its clients");
    } else if (!serving.isHttp()) {
      if (file != null) {
        throw new ChelaException("--token-file needs --transport streamable-http or sse");
      }
      return;
    }
    String variable = "CHELA_" + command.toUpperCase(Locale.ROOT) + "_TOKEN";
    String token =
        file != null
            ? TextFiles.secret(file, "--token-file")
            : console.environment.getOrDefault(variable, "").strip();
    if (token.isEmpty()) {
      throw new ChelaException(
          "Over HTTP the "
              + command
              + " lends its credentials to its clients, so they need a bearer token. Put one in a file for --token-file, or in "
              + variable
              + ".\nTo make one: (umask 077; openssl rand -hex 32 > token)");
    }
    console.hide(token);
    try {
      server.authenticate(ResourceServer.staticToken(token));
    } catch (IllegalArgumentException e) {
      throw new ChelaException(
          (file != null ? file : variable) + " has no usable token. " + e.getMessage(), e);
    }
  }
}
