package dev.chela.mcp.http;

import dev.chela.mcp.protocol.internal.messages.WarmUp;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.Locale;

/** Shortens Jetty's first start in a process. */
final class JettyStart {
  private static boolean prepared;

  private JettyStart() {}

  static synchronized void prepare() {
    if (!prepared) {
      prepared = true;
      // Jetty would start all of JMX to choose between 8 and 16, for the padding of a queue.
      System.getProperties().putIfAbsent("org.eclipse.jetty.util.referencesPerCacheLine", "16");
      WarmUp.start();
      // Jetty's table of media types asks for these, which the JDK is slow to list the first time.
      Threads.execute(Locale::getAvailableLocales);
    }
  }
}
