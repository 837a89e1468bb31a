package dev.chela.mcp.server.internal.serving;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.protocol.internal.web.HttpSupport;
import dev.chela.mcp.protocol.transport.Service;
import dev.chela.mcp.stdio.StdioServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** Runs a server as a program: reads the command line, serves, and exits. */
public final class Launch {
  private static final String USAGE =
      "Usage: [--transport stdio|streamable-http|sse] [--host ADDRESS] [--port N] [--allow-host NAME]... [--allow-origin ORIGIN]... [--allow-unauthenticated] [--store redis://HOST:PORT]";

  private static final String UNAUTHENTICATED = "--allow-unauthenticated";

  private Launch() {}

  public static void run(Service server, Engine engine, String[] args) {
    try {
      Map<String, List<String>> options = args.length == 0 ? Map.of() : parse(args);
      if (options.isEmpty()) {
        StdioServer.serve(server);
      } else {
        List<String> stores = options.get("--store");
        if (stores != null) {
          engine.start(Store.connect(stores.get(stores.size() - 1)));
        }
        Registration http = HttpSupport.load().serve(server, options);
        Runtime.getRuntime().addShutdownHook(new Thread(http::close, "chela-stop"));
        new CountDownLatch(1).await();
      }
    } catch (IllegalArgumentException | IllegalStateException | TransportException e) {
      System.err.println(
          e.getMessage() + (e instanceof IllegalArgumentException ? "\n" + USAGE : ""));
      System.exit(2);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    // The application's own threads must not keep a server alive that has lost its client.
    System.exit(0);
  }

  /** Returns the options for HTTP, or none for stdio. */
  private static Map<String, List<String>> parse(String[] args) {
    List<String> known =
        List.of("--transport", "--host", "--port", "--allow-host", "--allow-origin", "--store");
    Map<String, List<String>> options = new HashMap<>();
    String transport = "stdio";
    for (int i = 0; i < args.length; i++) {
      if (args[i].equals(UNAUTHENTICATED)) {
        options.put(UNAUTHENTICATED, List.of());
        continue;
      }
      String[] sides = args[i].split("=", 2);
      if (!known.contains(sides[0])) {
        String shown = Json.describe(Secrets.mask(args[i]));
        throw new IllegalArgumentException(
            "Unknown argument " + shown + "." + Spelling.suggestion(sides[0], known));
      } else if (sides.length == 1 && i + 1 == args.length) {
        throw new IllegalArgumentException(sides[0] + " needs a value.");
      }
      String value = sides.length == 2 ? sides[1] : args[++i];
      options.putIfAbsent(sides[0], new ArrayList<>());
      requireNonNull(options.get(sides[0])).add(value);
      transport = sides[0].equals("--transport") ? value : transport;
    }
    if (!List.of("stdio", "streamable-http", "http", "sse").contains(transport)) {
      throw new IllegalArgumentException("Unknown transport " + Json.describe(transport) + ".");
    } else if (!transport.equals("stdio")) {
      return options;
    }
    options.remove("--transport");
    if (!options.isEmpty()) {
      throw new IllegalArgumentException(
          options.keySet().iterator().next() + " needs --transport streamable-http or sse.");
    }
    return options;
  }
}
