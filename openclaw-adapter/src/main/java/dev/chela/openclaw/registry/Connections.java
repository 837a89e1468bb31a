package dev.chela.openclaw.registry;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.cli.targets.ShellWords;
import dev.chela.cli.targets.Urls;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.oauth.OAuthClient;
import dev.chela.mcp.oauth.TokenStore;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.stdio.StdioTransport;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns an entry into the means of reaching its server. */
public final class Connections {
  private Connections() {}

  /**
   * Returns a client's builder with the server's transport, credentials and timeouts.
   *
   * @throws ChelaException if the entry cannot be used
   */
  public static McpClient.Builder client(SavedServer server) {
    return client(server, transport(server));
  }

  /** Returns a client's builder with the server's timeouts. */
  public static McpClient.Builder client(SavedServer server, ClientTransport transport) {
    return McpClient.builder(transport)
        .connectTimeout(duration(server.connectMillis()))
        .requestTimeout(duration(server.requestMillis()))
        .intercept(
            (call, next) ->
                call.method().equals("tools/list")
                    ? withoutNamesakes(next.proceed(call))
                    : next.proceed(call));
  }

  /** Returns the way to a server. Its failures may quote secrets, so {@code conceal} them. */
  public static ClientTransport transport(SavedServer server) {
    requireUsable(server);
    if (!server.isStdio()) {
      return remote(server);
    }
    JsonObject entry = server.resolved();
    StdioTransport child =
        StdioTransport.command(
                Stream.concat(
                        Stream.of(entry.string("command", "")), entry.strings("args").stream())
                    .toList())
            .onlyEnv(ChildEnvironment.of(server))
            .concealing(server::conceal)
            .named("`" + server.launch() + "`");
    return entry.string("cwd", "").isBlank()
        ? child
        : child.directory(Path.of(entry.string("cwd", "")));
  }

  /** Returns the sign-in of a server that uses OAuth. */
  public static OAuthClient oauth(SavedServer server) {
    requireUsable(server);
    JsonObject entry = server.resolved();
    JsonObject oauth = entry.object("oauth");
    if ("per-requester".equals(oauth.get("identity")) || oauth.containsKey("authProfileId")) {
      throw new ChelaException(
          "The credentials of "
              + Json.describe(server.name())
              + " are per requester or in an auth profile, which only OpenClaw can use");
    }
    try {
      OAuthClient.Builder builder =
          OAuthClient.builder(http(server))
              .store(TokenStore.inFolder(server.installation.ownFolder().resolve("tokens")))
              .account(server.name())
              .scopes(oauth.string("scope", ""))
              .signInAdvice("Run chela mcp login " + ShellWords.quote(server.name()));
      Optional.ofNullable(oauth.string("redirectUrl"))
          .map(URI::create)
          .ifPresent(builder::redirectUri);
      Optional.ofNullable(oauth.string("clientMetadataUrl"))
          .map(URI::create)
          .ifPresent(builder::clientMetadata);
      JsonObject own = entry.object("chela");
      if (own.get("clientId") instanceof String id) {
        String file = own.string("clientSecretFile");
        builder.client(id, file == null ? null : TextFiles.secret(Path.of(file)));
      }
      return builder.build();
    } catch (IllegalArgumentException e) {
      throw new ChelaException(server.conceal(String.valueOf(e.getMessage())));
    }
  }

  /** Apart from {@link #transport}, so that a stdio server loads none of this. */
  private static ClientTransport remote(SavedServer server) {
    return server.usesOAuth() ? oauth(server).transport() : http(server);
  }

  private static HttpTransport http(SavedServer server) {
    JsonObject entry = server.resolved();
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    entry.object("headers").forEach((name, value) -> headers.put(name, String.valueOf(value)));
    if (server.usesOAuth()) {
      headers.remove("Authorization");
    }
    HttpTransport http =
        (HttpTransport)
            Urls.transport(
                entry.string("url", "").strip(), headers, server.installation.environment());
    if (entry.containsKey("clientCert")
        || entry.containsKey("clientKey")
        || Boolean.FALSE.equals(entry.get("sslVerify"))) {
      http = http.tls(Tls.context(entry));
    }
    http = http.named(server.launch());
    return "sse".equals(server.transport()) ? http.olderSse() : http.streamableHttp();
  }

  /**
   * Nobody can tell which of two tools with one name a call would run, so OpenClaw offers neither.
   */
  private static JsonObject withoutNamesakes(JsonObject page) {
    List<JsonObject> tools = page.objects("tools", tool -> tool);
    Map<String, Long> counts =
        tools.stream()
            .collect(Collectors.groupingBy(tool -> tool.string("name", ""), Collectors.counting()));
    return page.with(
        "tools",
        tools.stream()
            .filter(tool -> counts.getOrDefault(tool.string("name", ""), 0L) == 1)
            .toList());
  }

  private static void requireUsable(SavedServer server) {
    List<String> unset = server.unsetVariables();
    if (!unset.isEmpty()) {
      List<String> refused = unset.stream().filter(server.offered()::contains).toList();
      throw new ChelaException(
          String.join(", ", unset)
              + (unset.size() == 1 ? " is not set. Set it" : " are not set. Set them")
              + " in the environment, or in "
              + server.installation.stateFolder().resolve(".env")
              + (refused.isEmpty()
                  ? ""
                  : ". The .env of the current folder may not set "
                      + String.join(", ", refused)
                      + ", since that could choose what runs or where a secret goes"));
    }
    server.requireValid();
    if (server.transport() == null) {
      throw new ChelaException(
          "MCP server " + Json.describe(server.name()) + " needs a command or a url");
    }
  }

  private static Duration duration(Number millis) {
    return Duration.ofMillis((long) Math.min(Math.ceil(millis.doubleValue()), Integer.MAX_VALUE));
  }
}
