package dev.chela.mcp.router;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.secrets.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The index as it is stored: the format's number, the length of a JSON header, the header, a vector
 * for each of its texts, and a checksum.
 *
 * @param vectors of unit length, by the text that was embedded
 * @param modelFailure why some texts have no vector, or null
 */
record IndexFile(
    Map<String, Listing> servers,
    String model,
    Map<String, float[]> vectors,
    @Nullable String modelFailure) {
  static final IndexFile EMPTY = new IndexFile(Map.of(), "", Map.of(), null);

  private static final int FORMAT = 1;

  /** Reads the file. All of it can be made again, so one that is no use counts as empty. */
  static IndexFile read(Path file) {
    try {
      byte[] bytes = Files.readAllBytes(file);
      ByteBuffer in = ByteBuffer.wrap(bytes);
      if (in.getInt() != FORMAT || in.getInt(bytes.length - Integer.BYTES) != checksum(bytes)) {
        throw new IOException("it is damaged, or in another format");
      }
      byte[] text = new byte[in.getInt()];
      in.get(text);
      JsonObject header = JsonObject.parse(new String(text, UTF_8));
      Map<String, Listing> servers = new LinkedHashMap<>();
      for (JsonObject server : header.objects("servers", each -> each)) {
        servers.put(
            server.string("name", ""),
            new Listing(
                server.string("version", ""),
                Instant.ofEpochMilli(requireNonNull(server.number("time")).longValue()),
                server.objects("tools", ToolDefinition::new),
                server.string("failure")));
      }
      Map<String, float[]> vectors = new HashMap<>();
      var floats = in.asFloatBuffer();
      for (String embedded : header.strings("texts")) {
        float[] vector = new float[requireNonNull(header.number("dimensions")).intValue()];
        floats.get(vector);
        vectors.put(embedded, vector);
      }
      return new IndexFile(
          servers, header.string("model", ""), vectors, header.string("modelFailure"));
    } catch (NoSuchFileException e) {
      return EMPTY;
    } catch (IOException | RuntimeException e) {
      String cause = requireNonNullElse(e.getMessage(), "it is cut short");
      Log.warn("The index " + file + " will be made afresh, because " + cause);
      return EMPTY;
    }
  }

  int dimensions() {
    return vectors.values().stream().findAny().map(vector -> vector.length).orElse(0);
  }

  void write(Path file) {
    List<String> texts = new ArrayList<>(vectors.keySet());
    List<JsonObject> listings = new ArrayList<>();
    servers.forEach(
        (name, server) ->
            listings.add(
                JsonObject.of("name", name, "version", server.version())
                    .with("time", server.time().toEpochMilli())
                    .with("tools", server.tools())
                    .withOptional("failure", server.failure())));
    byte[] header =
        JsonObject.of(
                "servers", listings, "model", model, "dimensions", dimensions(), "texts", texts)
            .withOptional("modelFailure", modelFailure)
            .toString()
            .getBytes(UTF_8);
    ByteBuffer out =
        ByteBuffer.allocate(
            3 * Integer.BYTES + header.length + texts.size() * dimensions() * Float.BYTES);
    var floats = out.putInt(FORMAT).putInt(header.length).put(header).asFloatBuffer();
    texts.forEach(text -> floats.put(vectors.get(text)));
    out.putInt(out.capacity() - Integer.BYTES, checksum(out.array()));
    try {
      PrivateFiles.createFolder(requireNonNull(file.toAbsolutePath().getParent()));
      PrivateFiles.replace(file, out.array());
    } catch (IOException e) {
      throw new McpException("Cannot write the index " + file + ": " + e, e);
    }
  }

  private static int checksum(byte[] bytes) {
    CRC32 sum = new CRC32();
    sum.update(bytes, 0, bytes.length - Integer.BYTES);
    return (int) sum.getValue();
  }
}
