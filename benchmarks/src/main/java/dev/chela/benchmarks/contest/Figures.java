package dev.chela.benchmarks.contest;

import java.util.LinkedHashMap;
import java.util.Map;

/** One turn's measurements, by label. Under a label that ends in "/s", more is better. */
final class Figures {
  final Map<String, Double> byLabel = new LinkedHashMap<>();

  Figures with(String label, double value) {
    byLabel.put(label, value);
    return this;
  }
}
