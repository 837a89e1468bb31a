package dev.chela.cli.commands;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that serves. */
public final class ServeOptions {
  @Option(
      names = "--transport",
      paramLabel = "NAME",
      description = "stdio (the default), streamable-http or sse.")
  private @Nullable String transport;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address to listen on; the default is 127.0.0.1.")
  private @Nullable String host;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port to listen on; the default is 8080, and 0 takes a free one.")
  private @Nullable String port;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      description = "Accept requests to this host name. Repeat it for more.")
  private List<String> allowedHosts = new ArrayList<>();

  @Option(
      names = "--allow-origin",
      paramLabel = "ORIGIN",
      description = "Let this origin's web pages use the server. Repeat it for more.")
  private List<String> allowedOrigins = new ArrayList<>();

  public boolean isHttp() {
    return transport != null && List.of("streamable-http", "http", "sse").contains(transport);
  }

  /** Returns the options as {@code McpServer.run} takes them. */
  public List<String> arguments() {
    // The server checks these, so that they mean the same however it is started.
    List<String> args = new ArrayList<>();
    pass("--transport", transport, args);
    allowedHosts.forEach(name -> pass("--allow-host", name, args));
    allowedOrigins.forEach(origin -> pass("--allow-origin", origin, args));
    pass("--host", host, args);
    pass("--port", port, args);
    return args;
  }

  private static void pass(String option, @Nullable String value, List<String> args) {
    if (value != null) {
      args.addAll(List.of(option, value));
    }
  }
}
