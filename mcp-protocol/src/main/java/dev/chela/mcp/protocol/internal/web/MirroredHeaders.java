package dev.chela.mcp.protocol.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a stateless request that HTTP repeats in headers, so that proxies can route on them.
 */
public final class MirroredHeaders {
  private static final String KEYWORD = "x-mcp-header";
  private static final String OPEN = "=?base64?";
  private static final String CLOSE = "?=";

  /** Each header's name, and the path of its argument. */
  private final Map<String, List<String>> paths = new LinkedHashMap<>();

  private MirroredHeaders() {}

  /**
   * Finds the arguments that a tool's schema marks with {@code x-mcp-header}.
   *
   * @throws IllegalArgumentException if a mark breaks the protocol's rules
   */
  public static MirroredHeaders of(JsonObject inputSchema) {
    MirroredHeaders headers = new MirroredHeaders();
    if (inputSchema.containsKeyAtAnyDepth(KEYWORD)) {
      headers.collect(inputSchema, List.of());
    }
    return headers;
  }

  /** Returns what {@code Mcp-Name} must carry for a request, or null if it needs none. */
  public static @Nullable String name(String method, JsonObject params) {
    return switch (method) {
      case "tools/call", "prompts/get" -> params.string("name");
      case "resources/read" -> params.string("uri");
      case "tasks/get", "tasks/update", "tasks/cancel" -> params.string("taskId");
      default -> null;
    };
  }

  /** Returns whether HTTP allows a name for a header. */
  public static boolean isHeaderName(String name) {
    return name.matches("[\\w!#$%&'*+.^`|~-]+");
  }

  /** Returns a header value that stands for any text. */
  public static String encode(String text) {
    boolean plain = !isEncoded(text) && text.strip().length() == text.length();
    for (int i = 0; plain && i < text.length(); i++) {
      plain = text.charAt(i) >= ' ' && text.charAt(i) <= '~';
    }
    return plain ? text : OPEN + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + CLOSE;
  }

  /**
   * Checks that a header says what the body does.
   *
   * @param body a scalar, or null if the header must be absent
   * @throws RpcException if it does not
   */
  public static void require(String name, @Nullable String header, @Nullable Object body) {
    if (header == null ? body == null : body != null && matches(decode(name, header), body)) {
      return;
    }
    throw mismatch(
        name,
        header == null
            ? "is missing; it must be " + Json.describe(body)
            : "is " + Json.describe(header) + ", but the body has " + Json.describe(body));
  }

  /** Returns whether no argument is marked. */
  public boolean isEmpty() {
    return paths.isEmpty();
  }

  /** Returns the headers for a call's arguments. */
  public Map<String, String> headersFor(JsonObject arguments) {
    Map<String, String> headers = new LinkedHashMap<>();
    paths.forEach(
        (name, path) -> {
          Object value = at(arguments, path);
          if (value != null) {
            headers.put(name, encode(value.toString()));
          }
        });
    return headers;
  }

  /** Checks a call's headers, whose names match in any case, as {@link #require} does. */
  public void check(Map<String, String> headers, JsonObject arguments) {
    paths.forEach((name, path) -> require(name, headers.get(name), at(arguments, path)));
  }

  /** Takes a null path where no chain of {@code properties} leads. */
  private void collect(@Nullable Object json, @Nullable List<String> path) {
    if (json instanceof List<?> schemas) {
      for (Object schema : schemas) {
        collect(schema, null);
      }
    } else if (json instanceof JsonObject schema) {
      for (Map.Entry<String, @Nullable Object> member : schema.entrySet()) {
        if (member.getKey().equals(KEYWORD)) {
          add(member.getValue(), schema, path);
        } else if (member.getKey().equals("properties")
            && member.getValue() instanceof JsonObject properties) {
          for (Map.Entry<String, @Nullable Object> property : properties.entrySet()) {
            collect(property.getValue(), path == null ? null : append(path, property.getKey()));
          }
        } else if (!Schemas.DATA.contains(member.getKey())) {
          collect(member.getValue(), null);
        }
      }
    }
  }

  private void add(@Nullable Object mark, JsonObject schema, @Nullable List<String> path) {
    Set<String> types = Schemas.types(schema);
    String name = "Mcp-Param-" + mark;
    String problem = null;
    if (!(mark instanceof String token && isHeaderName(token))) {
      problem = "is not a header name";
    } else if (path == null || path.isEmpty()) {
      problem = "is not on a property that \"properties\" alone leads to";
    } else if (types.isEmpty() || !Set.of("string", "integer", "boolean").containsAll(types)) {
      problem = "is not on a string, an integer or a boolean";
    } else if (paths.keySet().stream().anyMatch(name::equalsIgnoreCase)) {
      problem = "is used twice";
    } else {
      paths.put(name, path);
      return;
    }
    throw new IllegalArgumentException(KEYWORD + " " + Json.describe(mark) + " " + problem + ".");
  }

  private static List<String> append(List<String> path, String name) {
    List<String> longer = new ArrayList<>(path);
    longer.add(name);
    return longer;
  }

  /** An object that came as JSON text is looked into, since binding would accept it. */
  private static @Nullable Object at(JsonObject arguments, List<String> path) {
    Object value = arguments;
    for (String name : path) {
      try {
        value = value instanceof String text ? Json.parse(text) : value;
      } catch (JsonException notAnObject) {
        return null;
      }
      value = value instanceof JsonObject object ? object.get(name) : null;
    }
    return value;
  }

  private static boolean matches(String header, Object body) {
    try {
      return body instanceof Number
          ? header.length() <= 1000
              && new BigDecimal(header).compareTo(new BigDecimal(body.toString())) == 0
          : header.equals(body.toString());
    } catch (NumberFormatException e) {
      return false;
    }
  }

  private static String decode(String name, String header) {
    if (!isEncoded(header)) {
      for (int i = 0; i < header.length(); i++) {
        if (header.charAt(i) > '~') {
          throw mismatch(
              name, "has characters outside ASCII, which must be sent as " + OPEN + "..." + CLOSE);
        }
      }
      return header;
    }
    String base64 = header.substring(OPEN.length(), header.length() - CLOSE.length());
    try {
      if (base64.length() % 4 == 0) {
        return new String(Base64.getDecoder().decode(base64), UTF_8);
      }
    } catch (IllegalArgumentException e) {
      // Refused below, like missing padding.
    }
    throw mismatch(name, "is not valid Base64");
  }

  private static boolean isEncoded(String text) {
    return text.startsWith(OPEN)
        && text.endsWith(CLOSE)
        && text.length() >= OPEN.length() + CLOSE.length();
  }

  private static RpcException mismatch(String name, String problem) {
    return new RpcException(RpcException.HEADER_MISMATCH, "The " + name + " header " + problem);
  }
}
