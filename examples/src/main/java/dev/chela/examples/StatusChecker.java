package dev.chela.examples;

import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** An asynchronous tool with a structured result. It holds no thread while it waits. */
public class StatusChecker {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /**
   * How a URL answered.
   *
   * @param code the HTTP status code
   * @param up whether the code is below 400
   * @param millis how long the answer took
   */
  public record Status(int code, boolean up, long millis) {}

  /**
   * Check whether a web address answers, and how quickly. Redirects are not followed.
   *
   * @param url an http or https address
   * @param timeoutSeconds how long to wait for the answer
   */
  @Tool(readOnly = true, openWorld = true)
  public CompletionStage<Status> checkStatus(
      URI url, @Param(defaultValue = "10") int timeoutSeconds) {
    if (url.getHost() == null || !url.toString().matches("(?i)https?://.*")) {
      throw new ToolException("Give a whole address that starts with http:// or https://.");
    } else if (timeoutSeconds < 1) {
      throw new ToolException("timeoutSeconds must be at least 1.");
    }
    HttpRequest request =
        HttpRequest.newBuilder(url).timeout(Duration.ofSeconds(timeoutSeconds)).build();
    long start = System.nanoTime();
    return http.sendAsync(request, HttpResponse.BodyHandlers.ofInputStream())
        .handle(
            (response, failure) -> {
              if (failure != null) {
                throw new ToolException(
                    url.getHost() + " " + explain(failure, timeoutSeconds), failure);
              }
              skipBody(response);
              int code = response.statusCode();
              return new Status(code, code < 400, (System.nanoTime() - start) / 1_000_000);
            });
  }

  private static String explain(Throwable failure, int timeoutSeconds) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    if (cause instanceof HttpTimeoutException) {
      return "did not answer within " + timeoutSeconds + " s.";
    }
    return cause instanceof ConnectException ? "could not be reached." : "failed: " + cause;
  }

  /** The timeout covers only the headers, and a body may never end. */
  private static void skipBody(HttpResponse<InputStream> response) {
    try {
      response.body().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void main(String[] args) {
    McpServer.builder("status-checker", "1.0").add(new StatusChecker()).build().run(args);
  }
}
