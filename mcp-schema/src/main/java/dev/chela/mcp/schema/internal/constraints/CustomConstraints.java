package dev.chela.mcp.schema.internal.constraints;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ElementKind;
import jakarta.validation.Path;
import jakarta.validation.Validation;
import jakarta.validation.ValidationException;
import jakarta.validation.Validator;
import jakarta.validation.metadata.BeanDescriptor;
import jakarta.validation.metadata.PropertyDescriptor;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Has a validation provider check the constraints that users and providers define. */
public final class CustomConstraints {
  @GuardedBy("CustomConstraints.class")
  private static @Nullable Validator shared;

  private final Validator validator = validator();

  private CustomConstraints() {}

  private static synchronized Validator validator() {
    if (shared == null) {
      shared = Validation.buildDefaultValidatorFactory().getValidator();
    }
    return shared;
  }

  /**
   * Returns the checker for a class with this constraint, or null after a report.
   *
   * @param seen whether the provider has found the constraint in the class
   */
  private static @Nullable CustomConstraints of(
      Class<?> owner,
      Annotation constraint,
      Predicate<BeanDescriptor> seen,
      Consumer<String> report) {
    String name = "@" + constraint.annotationType().getSimpleName();
    try {
      if (seen.test(validator().getConstraintsForClass(owner))) {
        return new CustomConstraints();
      }
      report.accept(
          name
              + " would be ignored. Put it on a field, a getter, or a parameter of a method that is not static.");
    } catch (jakarta.validation.NoProviderFoundException e) {
      report.accept(
          name
              + " needs a Jakarta Validation provider. Add org.hibernate.validator:hibernate-validator and org.glassfish.expressly:expressly.");
    } catch (ValidationException e) {
      report.accept("the validation provider cannot check " + name + ": " + e.getMessage());
    }
    return null;
  }

  /** Returns the checker for a constraint on a property, or on the class if the name is empty. */
  static @Nullable CustomConstraints ofProperty(
      Class<?> owner, String name, Annotation constraint, Consumer<String> report) {
    return of(
        owner,
        constraint,
        bean -> name.isEmpty() || has(bean.getConstraintsForProperty(name), constraint),
        report);
  }

  private static boolean has(@Nullable PropertyDescriptor property, Annotation constraint) {
    return property != null
        && (!property.getConstrainedContainerElementTypes().isEmpty()
            || property.getConstraintDescriptors().stream()
                .anyMatch(one -> one.getAnnotation().equals(constraint)));
  }

  /** Returns the checker for a constraint on a method's parameter. */
  public static @Nullable CustomConstraints ofMethod(
      Class<?> owner, Method method, Annotation constraint, Consumer<String> report) {
    return of(
        owner,
        constraint,
        bean -> bean.getConstraintsForMethod(method.getName(), method.getParameterTypes()) != null,
        report);
  }

  /** Returns the problems of a call's arguments, under their JSON names; null if none. */
  public @Nullable Problems checkCall(
      Object receiver, Method method, @Nullable Object[] values, List<String> names) {
    Set<ConstraintViolation<Object>> violations =
        new HashSet<>(validator.forExecutables().validateParameters(receiver, method, values));
    // Skip standard constraints: they are checked already, or are on a parameter supplied later.
    violations.removeIf(
        one -> {
          Annotation constraint = one.getConstraintDescriptor().getAnnotation();
          Path.Node last = null;
          for (Path.Node node : one.getPropertyPath()) {
            last = node;
          }
          return last != null
              && last.getKind() == ElementKind.PARAMETER
              && Annotations.isStandard(constraint)
              && List.of(method.getParameterAnnotations()[position(last)]).contains(constraint);
        });
    return problems(
        violations,
        node ->
            node.getKind() == ElementKind.PARAMETER ? names.get(position(node)) : node.getName());
  }

  private static int position(Path.Node parameter) {
    return parameter.as(Path.ParameterNode.class).getParameterIndex();
  }

  /** Returns the problems of an object, under the JSON names of its properties; null if none. */
  @Nullable Problems check(Object value, Map<String, String> names, Set<String> unbound) {
    Set<ConstraintViolation<Object>> violations = new HashSet<>(validator.validate(value));
    // The provider also looks at the fields that a caller cannot set.
    violations.removeIf(
        one ->
            Annotations.isStandard(one.getConstraintDescriptor().getAnnotation())
                && unbound.contains(one.getPropertyPath().iterator().next().getName()));
    return problems(violations, node -> names.getOrDefault(node.getName(), node.getName()));
  }

  private static @Nullable Problems problems(
      Set<ConstraintViolation<Object>> violations, Function<Path.Node, String> naming) {
    List<ConstraintViolation<Object>> sorted = new ArrayList<>(violations);
    sorted.sort(Comparator.comparing(one -> one.getPropertyPath() + one.getMessage()));
    Problems all = null;
    for (ConstraintViolation<Object> violation : sorted) {
      Deque<Object> steps = new ArrayDeque<>();
      for (Path.Node node : violation.getPropertyPath()) {
        if (node.getIndex() != null || node.getKey() != null) {
          steps.push(node.getIndex() != null ? node.getIndex() : node.getKey().toString());
        }
        if (node.getKind() == ElementKind.PROPERTY || node.getKind() == ElementKind.PARAMETER) {
          steps.push(naming.apply(node));
        }
      }
      Problems problem = Problems.of(Problems.sentence(violation.getMessage()));
      steps.forEach(problem::at);
      all = problem.after(all);
    }
    return all;
  }
}
