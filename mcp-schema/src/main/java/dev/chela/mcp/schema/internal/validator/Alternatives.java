package dev.chela.mcp.schema.internal.validator;

import dev.chela.mcp.protocol.internal.schemas.Schemas;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a value fits no branch of an {@code anyOf} or {@code oneOf}, the validator reports on every
 * branch. This keeps the branch that the caller most likely meant.
 */
final class Alternatives {
  /** The keywords that apply a schema to a member or an element. */
  static final Set<String> DESCENDING =
      Set.of(
          "properties",
          "patternProperties",
          "additionalProperties",
          "unevaluatedProperties",
          "items",
          "prefixItems",
          "additionalItems",
          "unevaluatedItems",
          "contains");

  /**
   * A union as applied to one value, by the ways to it through the schema and through the value.
   */
  private record Union(List<Object> route, List<Object> path) {}

  private Alternatives() {}

  static List<Violation> closest(List<Violation> violations) {
    return closest(violations, 0, 0);
  }

  /** The violations have the first {@code from} steps of their routes in common. */
  private static List<Violation> closest(List<Violation> violations, int from, int depth) {
    List<Violation> kept = new ArrayList<>();
    Map<Union, Map<Object, List<Violation>>> unions = new LinkedHashMap<>();
    for (Violation violation : violations) {
      Union union = firstUnion(violation, from, depth);
      if (union == null) {
        kept.add(violation);
      } else {
        unions
            .computeIfAbsent(union, key -> new LinkedHashMap<>())
            .computeIfAbsent(violation.route.get(union.route.size()), key -> new ArrayList<>())
            .add(violation);
      }
    }
    // Drop the vaguer error: a type beside an enum, and a oneOf beside the errors of its branches.
    Set<List<Object>> listed = new HashSet<>();
    kept.stream()
        .filter(Alternatives::listsValues)
        .forEach(violation -> listed.add(violation.path));
    kept.removeIf(
        violation ->
            violation.keyword.equals("type")
                ? listed.contains(violation.path)
                : unions.containsKey(new Union(violation.route, violation.path)));
    unions.forEach((union, branches) -> kept.addAll(choose(union, branches.values())));
    return kept;
  }

  private static @Nullable Union firstUnion(Violation violation, int from, int startDepth) {
    List<Object> route = violation.route;
    int depth = startDepth;
    for (int i = from; i < route.size() - 1; i++) {
      String step = route.get(i).toString();
      if (step.equals("anyOf") || step.equals("oneOf")) {
        return new Union(
            route.subList(0, i + 1),
            violation.path.subList(0, Math.min(depth, violation.path.size())));
      }
      depth += DESCENDING.contains(step) ? 1 : 0;
      // A member's name may look like a keyword.
      i += Schemas.NAMED.contains(step) ? 1 : 0;
    }
    return null;
  }

  private static List<Violation> choose(Union union, Collection<List<Violation>> branches) {
    int depth = union.path.size();
    List<List<Violation>> rightKind = new ArrayList<>();
    List<Violation> wrongKind = new ArrayList<>();
    for (List<Violation> branch : branches) {
      List<Violation> own = closest(branch, union.route.size() + 1, depth);
      own.stream()
          .filter(violation -> violation.isWrongKind() && violation.path.size() == depth)
          .findFirst()
          .ifPresentOrElse(wrongKind::add, () -> rightKind.add(own));
    }
    if (rightKind.isEmpty()) {
      wrongKind.stream().skip(1).forEach(wrongKind.get(0)::allowAlso);
      return wrongKind.subList(0, 1);
    }
    List<Violation> best =
        Collections.min(
            rightKind,
            Comparator.<List<Violation>>comparingLong(branch -> tags(branch, depth).count())
                .thenComparingLong(
                    branch ->
                        branch.stream().filter(one -> LooseArguments.meaning(one) == null).count())
                .thenComparingInt(List::size));
    // If the tag fits no branch, list every branch's tag as allowed.
    for (Violation tag : tags(best, depth).toList()) {
      rightKind.stream()
          .flatMap(branch -> tags(branch, depth))
          .filter(other -> !other.equals(tag) && other.path.equals(tag.path))
          .forEach(tag::allowAlso);
    }
    return best;
  }

  /** Returns the wrong members that tell branches apart, as {@code "kind": "circle"} does. */
  private static Stream<Violation> tags(List<Violation> branch, int depth) {
    return branch.stream()
        .filter(violation -> violation.path.size() == depth + 1 && violation.wantsOneValue());
  }

  private static boolean listsValues(Violation violation) {
    return violation.isWrongKind() && !violation.keyword.equals("type");
  }
}
