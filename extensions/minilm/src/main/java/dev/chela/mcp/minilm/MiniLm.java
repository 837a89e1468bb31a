package dev.chela.mcp.minilm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.router.Embedder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The 8-bit all-MiniLM-L6-v2, run in this process. {@link Embedder#builtIn} finds it. */
public final class MiniLm implements Embedder {
  private static final String FILE = "all-minilm-l6-v2-q";
  private static final int DIMENSIONS = 384;

  /** The length that it was trained on. */
  private static final int MAX_TOKENS = 128;

  private record Model(OrtEnvironment runtime, OrtSession session, WordPieces tokenizer) {}

  // There is one for the process, since it takes a second and 100 MB to load.
  @GuardedBy("MiniLm.class")
  private static @Nullable Model model;

  @GuardedBy("MiniLm.class")
  private static @Nullable String failure;

  /** Loads nothing yet. */
  public MiniLm() {}

  @Override
  public String id() {
    return "all-MiniLM-L6-v2";
  }

  /** One text a run: this model quantises each run by its own range, so batches change vectors. */
  @Override
  public List<float[]> embed(List<String> texts, boolean areQueries) {
    Model loaded = load();
    return texts.parallelStream().map(text -> embed(loaded, text)).toList();
  }

  private static float[] embed(Model loaded, String text) {
    long[] ids = loaded.tokenizer.encode(text, MAX_TOKENS);
    long[] ones = new long[ids.length];
    Arrays.fill(ones, 1);
    try (OnnxTensor tokens = OnnxTensor.createTensor(loaded.runtime, new long[][] {ids});
        OnnxTensor mask = OnnxTensor.createTensor(loaded.runtime, new long[][] {ones});
        OnnxTensor types = OnnxTensor.createTensor(loaded.runtime, new long[1][ids.length]);
        OrtSession.Result result =
            loaded.session.run(
                Map.of("input_ids", tokens, "attention_mask", mask, "token_type_ids", types))) {
      FloatBuffer states = ((OnnxTensor) result.get(0)).getFloatBuffer();
      float[] sum = new float[DIMENSIONS];
      for (int i = 0; i < states.limit(); i++) {
        sum[i % DIMENSIONS] += states.get(i);
      }
      return sum;
    } catch (OrtException e) {
      throw new McpException("The built-in model failed: " + e.getMessage(), e);
    }
  }

  private static synchronized Model load() {
    if (model == null && failure == null) {
      CompletableFuture<WordPieces> tokenizer =
          CompletableFuture.supplyAsync(
              () ->
                  new WordPieces(
                      ((JsonObject) requireNonNull(Json.parse(resource("-tokenizer.json"))))
                          .object("model")
                          .object("vocab")),
              Threads::execute);
      CompletableFuture<byte[]> weights =
          CompletableFuture.supplyAsync(() -> resource(".onnx"), Threads::execute);
      try {
        OrtEnvironment runtime = OrtEnvironment.getEnvironment();
        runtime.setTelemetry(false);
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
          options.setIntraOpNumThreads(1);
          model =
              new Model(runtime, runtime.createSession(weights.join(), options), tokenizer.join());
        }
      } catch (OrtException | LinkageError | RuntimeException e) {
        failure =
            "The built-in model cannot be loaded here: " + requireNonNullElse(e.getCause(), e);
      }
    }
    if (model == null) {
      throw new McpException(requireNonNull(failure));
    }
    return model;
  }

  private static byte[] resource(String ending) {
    try (InputStream in = MiniLm.class.getClassLoader().getResourceAsStream(FILE + ending)) {
      return requireNonNull(in, "The model's jar is missing").readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
