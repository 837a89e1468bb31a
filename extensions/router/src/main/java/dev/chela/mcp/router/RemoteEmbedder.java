package dev.chela.mcp.router;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A model behind {@code POST /embeddings}. */
final class RemoteEmbedder implements Embedder {
  /** A search would rather go by words alone than wait. A batch may have to load the model. */
  private static final Duration QUERY_LIMIT = Duration.ofSeconds(10);

  private static final Duration BATCH_LIMIT = Duration.ofMinutes(2);
  private static final int BATCH_TRIES = 3;
  private static final int MAX_REPLY_BYTES = 32 << 20;

  private final URI endpoint;
  private final String model;
  private final Map<String, String> headers;

  RemoteEmbedder(URI baseUrl, String model, Map<String, String> headers) {
    if (baseUrl.getHost() == null || !String.valueOf(baseUrl.getScheme()).matches("https?")) {
      throw new IllegalArgumentException("The embedding service needs an http or https URL");
    }
    endpoint = URI.create(baseUrl.toString().replaceFirst("/*(\\?|$)", "/embeddings$1"));
    this.model = model;
    this.headers = Map.copyOf(headers);
  }

  @Override
  public String id() {
    return model
        + " at "
        + endpoint.getHost()
        + (endpoint.getPort() < 0 ? "" : ":" + endpoint.getPort());
  }

  @Override
  public List<float[]> embed(List<String> texts, boolean areQueries) {
    String prefix = prefix(areQueries);
    String body =
        JsonObject.of("model", model, "input", texts.stream().map(text -> prefix + text).toList())
            .toString();
    try {
      HttpResponse<String> response = post(body, areQueries ? QUERY_LIMIT : BATCH_LIMIT);
      for (int tries = 1;
          !areQueries
              && tries < BATCH_TRIES
              && (response.statusCode() == 429 || response.statusCode() >= 500);
          tries++) {
        Thread.sleep(250L << tries);
        response = post(body, BATCH_LIMIT);
      }
      return vectors(response, texts.size());
    } catch (InterruptedException e) {
      throw Threads.interrupted("Embedding");
    }
  }

  /** These models were trained with such prefixes, and are worse without them. */
  private String prefix(boolean isQuery) {
    if (model.contains("embeddinggemma")) {
      return isQuery ? "task: search result | query: " : "title: none | text: ";
    } else if (model.contains("nomic-embed")) {
      return isQuery ? "search_query: " : "search_document: ";
    }
    return model.matches("(.*[/-])?e5-.*") ? (isQuery ? "query: " : "passage: ") : "";
  }

  private HttpResponse<String> post(String body, Duration limit) throws InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(endpoint)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body));
    try {
      headers.forEach(request::setHeader);
    } catch (IllegalArgumentException quotesTheValue) {
      throw failure("cannot be sent one of its headers");
    }
    Future<HttpResponse<String>> response =
        Http.CLIENT.sendAsync(request.build(), head -> boundedText());
    try {
      return response.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof McpException tooLarge
          ? tooLarge
          : failure("cannot be reached: " + e.getCause());
    } catch (TimeoutException e) {
      throw failure("did not answer in " + Threads.describe(limit));
    } finally {
      response.cancel(true);
    }
  }

  private HttpResponse.BodySubscriber<String> boundedText() {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    return HttpResponse.BodySubscribers.mapping(
        HttpResponse.BodySubscribers.ofByteArrayConsumer(
            part -> {
              byte[] bytes = part.orElse(new byte[0]);
              if (body.size() + bytes.length > MAX_REPLY_BYTES) {
                throw failure("answered with more than " + MAX_REPLY_BYTES + " bytes");
              }
              body.writeBytes(bytes);
            }),
        done -> body.toString(UTF_8));
  }

  private List<float[]> vectors(HttpResponse<String> response, int count) {
    JsonObject answer;
    try {
      answer = JsonObject.parse(response.body());
    } catch (JsonException e) {
      answer = JsonObject.EMPTY;
    }
    List<float[]> vectors =
        answer.objects("data", item -> item).stream()
            .sorted(
                Comparator.comparingInt(
                    item -> requireNonNullElse(item.number("index"), 0).intValue()))
            .map(item -> floats(item.list("embedding")))
            .filter(vector -> vector.length > 0)
            .toList();
    if (response.statusCode() != 200 || vectors.size() != count) {
      // A refusal of a key may quote it.
      String said =
          response.statusCode() == 401 || response.statusCode() == 403
              ? "check the apiKey"
              : answer
                  .object("error")
                  .string("message", answer.string("error", "it is not a vector for each text"));
      throw failure("answered with HTTP " + response.statusCode() + ": " + Secrets.mask(said));
    }
    return vectors;
  }

  private static float[] floats(List<?> numbers) {
    float[] vector = new float[numbers.size()];
    for (int i = 0; i < vector.length; i++) {
      vector[i] = numbers.get(i) instanceof Number number ? number.floatValue() : 0;
    }
    return vector;
  }

  private McpException failure(String what) {
    return new McpException("The embedding model " + id() + " " + what);
  }

  private static final class Http {
    static final HttpClient CLIENT =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }
}
