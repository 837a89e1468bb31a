package dev.chela.soak;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * What a JVM holds after a full collection.
 *
 * @param busyThreads those that are not waiting in a pool for work
 * @param objects the live instances of Chela's classes
 */
record Census(
    long threads,
    long busyThreads,
    long sockets,
    long pipes,
    long processes,
    long objects,
    long heapKib,
    long directKib) {

  static Census take() throws IOException, JMException {
    List<String[]> rows = histogram().lines().map(line -> line.strip().split(" +")).toList();
    Collection<StackTraceElement[]> stacks = Thread.getAllStackTraces().values();
    return new Census(
        stacks.size(),
        stacks.stream().filter(stack -> Stream.of(stack).noneMatch(Census::awaitsWork)).count(),
        descriptors("socket:"),
        descriptors("pipe:"),
        ProcessHandle.current().descendants().count(),
        rows.stream()
            .filter(row -> row.length > 3 && row[3].startsWith("dev.chela.mcp."))
            .mapToLong(row -> Long.parseLong(row[1]))
            .sum(),
        Long.parseLong(rows.get(rows.size() - 1)[2]) >> 10,
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum()
            >> 10);
  }

  /** Reads what {@link #toString} wrote. */
  static Census parse(String text) {
    long[] n = Stream.of(text.split("\\D+")).skip(1).mapToLong(Long::parseLong).toArray();
    return new Census(n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7]);
  }

  /** Returns the instances and bytes of each class, largest first, and then their total. */
  static String histogram() throws JMException {
    return (String)
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
  }

  private static boolean awaitsWork(StackTraceElement frame) {
    return List.of("getTask", "idleJobPoll", "waitForTask").contains(frame.getMethodName());
  }

  private static long descriptors(String kind) throws IOException {
    long count = 0;
    try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
      for (Path link : links.toList()) {
        try {
          count += Files.readSymbolicLink(link).toString().startsWith(kind) ? 1 : 0;
        } catch (NoSuchFileException e) {
          // It was closed since the listing.
        }
      }
    }
    return count;
  }
}
