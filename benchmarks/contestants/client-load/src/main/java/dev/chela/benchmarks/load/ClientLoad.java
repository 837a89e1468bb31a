package dev.chela.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;

/** Makes a connected client call {@code add}, as the driver tells it to. */
public final class ClientLoad {
  private ClientLoad() {}

  /**
   * Prints 1 after the first call. For each line {@code THREADS MILLISECONDS} on the input, it then
   * prints how many calls that many threads made in that time.
   *
   * @param addSeven returns the text of the result of adding 7 to a number
   */
  public static void obey(IntFunction<String> addSeven) throws Exception {
    System.out.println(callUntil(System.nanoTime(), addSeven));
    ExecutorService threads = Executors.newCachedThreadPool();
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = orders.readLine()) != null; ) {
      String[] order = line.split(" ", 2);
      long end = System.nanoTime() + Long.parseLong(order[1]) * 1_000_000;
      Callable<Integer> caller = () -> callUntil(end, addSeven);
      int calls = 0;
      for (Future<Integer> made :
          threads.invokeAll(Collections.nCopies(Integer.parseInt(order[0]), caller))) {
        calls += made.get();
      }
      System.out.println(calls);
    }
    threads.shutdown();
  }

  private static int callUntil(long end, IntFunction<String> addSeven) {
    // Each thread has its own sums, so that crossed replies show.
    int first = ThreadLocalRandom.current().nextInt(1 << 20);
    int calls = 0;
    do {
      String sum = addSeven.apply(first + calls);
      if (Integer.parseInt(sum) != first + calls++ + 7) {
        throw new IllegalStateException("A wrong sum: " + sum);
      }
    } while (System.nanoTime() < end);
    return calls;
  }
}
