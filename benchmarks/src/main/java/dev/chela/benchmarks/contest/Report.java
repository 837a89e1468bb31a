package dev.chela.benchmarks.contest;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** The results, as a Markdown table. */
record Report(List<Workload> workloads, List<Contestant> all) {
  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    lines.add(row("Workload", all.stream().map(each -> each.name)));
    lines.add("|---|" + String.join("", Collections.nCopies(all.size(), "--:|")));
    for (Workload workload : workloads) {
      all.stream()
          .flatMap(each -> each.medians(workload).keySet().stream())
          .distinct()
          .forEach(
              label ->
                  lines.add(
                      row(
                          workload + ", " + label,
                          all.stream().map(each -> cell(each, workload, label)))));
    }
    lines.add(
        "\nMedians. In brackets: how many times better than the best peer that did not fail.");
    all.forEach(
        each ->
            each.failures.forEach(
                (workload, cause) ->
                    lines.add("- " + each.name + " failed " + workload + ": " + cause)));
    return String.join("\n", lines);
  }

  private static String row(String title, Stream<String> cells) {
    return "| " + title + " | " + String.join(" | ", cells.toList()) + " |";
  }

  private String cell(Contestant who, Workload workload, String label) {
    Double own = who.medians(workload).get(label);
    if (own == null) {
      return who.failures.containsKey(workload) ? "fails" : "";
    }
    String ratio =
        all.stream()
            .filter(peer -> who.isChela() && !peer.isChela() && own > 0)
            .map(peer -> peer.medians(workload).get(label))
            .filter(Objects::nonNull)
            .map(peer -> label.endsWith("/s") ? own / peer : peer / own)
            .min(Double::compare)
            .map(least -> String.format(Locale.ROOT, " (%.2fx)", least))
            .orElse("");
    return String.format(Locale.ROOT, own >= 100 || own == 0 ? "%,.0f" : "%.1f", own) + ratio;
  }
}
