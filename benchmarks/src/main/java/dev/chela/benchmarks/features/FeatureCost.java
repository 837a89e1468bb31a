package dev.chela.benchmarks.features;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.stdio.StdioTransport;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Times each feature through Chela's client, at its usual size and at ten times that. */
public final class FeatureCost {
  private FeatureCost() {}

  /** Takes the names of the features, or none for all. */
  public static void main(String[] args) {
    List<String> known = Stream.of(Feature.values()).map(Feature::name).toList();
    List<String> names = Stream.of(args).map(name -> name.toUpperCase(Locale.ROOT)).toList();
    if (!known.containsAll(names)) {
      System.err.println("The features are " + known);
      System.exit(2);
    }
    System.out.println(
        "| Feature | Size | Start to first use, ms | stdio, µs | × 10 | HTTP, µs | × 10 |");
    System.out.println("|---|---|--:|--:|--:|--:|--:|");
    try (McpClient warm = connect(stdio(Feature.TEXT))) {
      var unused =
          row(warm, Feature.TEXT)
              + row(warm, Feature.RECORDS)
              + overHttp(Feature.TEXT)
              + overHttp(Feature.TEXT);
    }
    for (Feature feature : Feature.values()) {
      if (names.isEmpty() || names.contains(feature.name())) {
        long start = LongStream.generate(() -> coldStart(feature)).limit(5).sorted().toArray()[2];
        try (McpClient client = connect(stdio(feature))) {
          System.out.printf(
              "| %s | %,d %s | %d | %s | %s |%n",
              feature,
              feature.size,
              feature.unit,
              start / 1_000_000,
              row(client, feature),
              overHttp(feature));
        }
      }
    }
  }

  static List<String> command(Feature feature) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-cp",
        System.getProperty("java.class.path"),
        FeatureServer.class.getName(),
        feature.name());
  }

  static String row(McpClient client, Feature feature) {
    var unused = Timing.median(feature.use(client, feature.size), feature.size);
    return Timing.median(feature.use(client, feature.size), feature.size)
        + " | "
        + Timing.median(feature.use(client, 10 * feature.size), 10 * feature.size);
  }

  private static long coldStart(Feature feature) {
    try (McpClient client = answering(stdio(feature)).build()) {
      return Timing.once(feature.use(client, feature.size), feature.size);
    }
  }

  private static String overHttp(Feature feature) {
    try (McpHttpServer server =
            McpHttpServer.builder()
                .serve("/mcp", FeatureServer.builder(feature.name()).build())
                .start();
        McpClient client = connect(McpClient.builder(server.uri("/mcp")))) {
      return row(client, feature);
    }
  }

  private static McpClient.Builder stdio(Feature feature) {
    return McpClient.builder(StdioTransport.command(command(feature)));
  }

  private static McpClient connect(McpClient.Builder client) {
    return answering(client).connect();
  }

  private static McpClient.Builder answering(McpClient.Builder client) {
    return client.onElicitation(
        question -> ElicitationResult.accept(Map.of("sku", question.message(), "quantity", 1)));
  }
}
