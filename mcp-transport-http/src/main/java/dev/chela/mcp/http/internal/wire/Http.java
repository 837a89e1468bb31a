package dev.chela.mcp.http.internal.wire;

import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.messages.WarmUp;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;

/** The names, sizes and checks that both ends of a connection use. */
public final class Http {
  public static final String JSON = "application/json";
  public static final String EVENTS = "text/event-stream";
  public static final String SESSION = "Mcp-Session-Id";
  public static final String REVISION = "MCP-Protocol-Version";
  public static final String CANCELLED = "notifications/cancelled";

  /**
   * The JDK copies each write into a native buffer of its whole size, which the thread then keeps.
   * Whole replies would use up the JVM's direct memory, whose limit is the size of the heap.
   */
  public static final int MAX_WRITE = 64 << 10;

  private static final AtomicBoolean WARMED_UP = new AtomicBoolean();

  private Http() {}

  /** Shortens Jetty's first start in a process, by loading on another core what it will need. */
  public static void warmUp() {
    if (!WARMED_UP.getAndSet(true)) {
      WarmUp.start();
      // Jetty's table of media types asks for these, which the JDK is slow to list the first time.
      Threads.execute(Locale::getAvailableLocales);
    }
  }

  public static boolean isRequest(@Nullable Message message, String method) {
    return message instanceof Message.Request request && request.method().equals(method);
  }

  public static boolean isNotification(Message message, String method) {
    return message instanceof Message.Notification news && news.method().equals(method);
  }

  /** Returns headers by a name in any case, with repeated ones joined. */
  public static Map<String, String> toMap(HttpFields fields) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    fields.forEach(
        field -> headers.merge(field.getName(), field.getValue(), (a, b) -> a + ", " + b));
    return Collections.unmodifiableMap(headers);
  }
}
