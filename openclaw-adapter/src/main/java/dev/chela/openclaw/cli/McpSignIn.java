package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.targets.ShellWords;
import dev.chela.mcp.oauth.OAuthClient;
import dev.chela.mcp.oauth.SignIn;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.openclaw.registry.Connections;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands under {@code chela mcp} for OAuth. The tokens are Chela's own, never OpenClaw's. */
final class McpSignIn {
  private McpSignIn() {}

  /** Returns the {@code authStatus} of {@code status --json}, or null if that cannot be told. */
  static @Nullable JsonObject status(SavedServer server) {
    try {
      Optional<OAuthClient.Status> status = Connections.oauth(server).status();
      boolean signedIn = status.isPresent();
      return JsonObject.of(
              "hasTokens",
              signedIn,
              "requiresAuthorization",
              false,
              "hasClientInformation",
              signedIn,
              "hasCodeVerifier",
              false,
              "hasDiscoveryState",
              signedIn,
              "hasLastAuthorizationUrl",
              false,
              "state",
              signedIn ? "authorized" : "unauthenticated")
          .withOptional(
              "expiresAt",
              status.map(OAuthClient.Status::expiresAt).map(Instant::toEpochMilli).orElse(null));
    } catch (ChelaException | McpException unusable) {
      return null;
    }
  }

  private static SavedServer signingIn(Registry registry, String name) {
    SavedServer server = registry.server(name).direct();
    if (!server.usesOAuth()) {
      throw new ChelaException(
          "MCP server "
              + Json.write(name)
              + " does not use OAuth."
              + (server.isStdio()
                  ? ""
                  : " Run chela mcp configure " + ShellWords.quote(name) + " --auth oauth."));
    }
    return server;
  }

  @Command(
      description = "Sign in to a server.",
      footer = {
        "%nExamples:",
        "  chela mcp login docs",
        "  chela mcp login docs --client-id my-app --client-secret-file secret.txt"
      })
  static final class Login extends McpCommand.Named {
    @Option(
        names = "--code",
        paramLabel = "CODE",
        description =
            "Finish a sign-in with the whole URL that the browser was sent to. With some providers its code is enough.")
    private @Nullable String code;

    @Option(
        names = "--client-id",
        paramLabel = "ID",
        description = "A client that you registered with the provider. It is saved in the entry.")
    private @Nullable String clientId;

    @Option(
        names = "--client-secret-file",
        paramLabel = "FILE",
        description = "The file with its secret. Only the path is saved.")
    private @Nullable Path secretFile;

    @Override
    Registry registry() {
      return Registry.holding(openClaw.installation(), name);
    }

    void signIn(GroupCommand caller, Registry registry, String server) {
      console = caller.console;
      openClaw = caller.openClaw;
      name = server;
      var unused = run(registry);
    }

    @Override
    int run(Registry registry) {
      SavedServer server = signingIn(registry, name);
      if (secretFile != null && clientId == null) {
        throw new ChelaException("--client-secret-file needs --client-id");
      }
      OAuthClient oauth = Connections.oauth(server.with(withClient(server)));
      if (clientId != null) {
        edit(registry, name, this::withClient);
      }
      String typed = ShellWords.quote(name);
      if (code != null) {
        oauth.finishSignIn(code);
      } else {
        try (SignIn signIn = oauth.startSignIn()) {
          print(
              "Open this URL to authorize "
                  + Json.write(name)
                  + ":\n"
                  + signIn.url()
                  + "\nIf the browser cannot reach this machine, copy the address that it ends at, and run: chela mcp login "
                  + typed
                  + " --code 'ADDRESS'");
          if (!signIn.isListening()) {
            return OK;
          }
          signIn.await(Duration.ofMinutes(5));
        }
      }
      print("MCP OAuth credentials saved for " + Json.write(name) + ".");
      print(
          registry.isRouted()
              ? "This covers Chela, and every client of the router."
              : registry.server(name).isWrapped()
                  ? "This covers Chela, and OpenClaw's agents through chela proxy."
                  : "This covers Chela, but not OpenClaw's agents. For them, run chela mcp wrap "
                      + typed
                      + ", or openclaw mcp login "
                      + typed
                      + ".");
      return OK;
    }

    private JsonObject withClient(SavedServer server) {
      String file = secretFile == null ? null : secretFile.toAbsolutePath().toString();
      JsonObject own =
          server
              .written()
              .object("chela")
              .with("clientId", clientId)
              .withOptional("clientSecretFile", file);
      return clientId == null ? server.written() : server.written().with("chela", own);
    }
  }

  @Command(
      description = "Sign out of a server, and revoke the tokens where the provider can.",
      footer = {"%nExample:", "  chela mcp logout docs"})
  static final class Logout extends McpCommand.Named {
    @Override
    Registry registry() {
      return Registry.holding(openClaw.installation(), name);
    }

    @Override
    int run(Registry registry) {
      Connections.oauth(signingIn(registry, name)).signOut();
      print("MCP OAuth credentials cleared for " + Json.write(name) + ".");
      return OK;
    }
  }
}
