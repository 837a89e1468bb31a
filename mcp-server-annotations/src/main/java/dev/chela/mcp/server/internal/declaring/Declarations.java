package dev.chela.mcp.server.internal.declaring;

import dev.chela.mcp.protocol.Definition;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.internal.calls.Settings;
import dev.chela.mcp.server.internal.offerings.Entry;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns what was added to a server into entries, and reports all the mistakes in it together. */
public final class Declarations {
  private final Settings settings;
  private final Map<String, Object> origins = new HashMap<>();
  private final List<Entry> entries = new ArrayList<>();
  private final List<String> mistakes = new ArrayList<>();

  /** A definition with a lambda for a handler. */
  public record Plain(Definition definition, Handler handler) {}

  public Declarations(Settings settings) {
    this.settings = settings;
  }

  public Declarations add(Object handlers) {
    if (handlers instanceof Plain plain) {
      try {
        keep(Entry.of(plain.definition(), plain.handler(), settings), "the builder");
      } catch (DeclarationException e) {
        mistakes.add(e.getMessage());
      }
      return this;
    }
    List<Method> methods = AnnotatedMethods.of(handlers.getClass());
    if (methods.isEmpty()) {
      mistakes.add(
          handlers instanceof Class<?> type
              ? "add() takes an object, not a class: write add(new " + type.getSimpleName() + "())."
              : handlers.getClass().getName()
                  + " has no @Tool, @Resource or @Prompt method. If it is a proxy for an"
                  + " interface, annotate the interface's methods.");
    }
    List<Class<?>> behind =
        Proxy.isProxyClass(handlers.getClass()) ? ProxyTargets.of(handlers) : List.of();
    for (Method method : methods) {
      try {
        for (Class<?> target : behind) {
          // Called for its check of the annotations on the target's own parameters.
          var unused = BoundMethod.parameterNames(method, target, settings.types);
        }
        for (Entry entry : MethodEntries.of(handlers, method, settings)) {
          keep(entry, method);
        }
      } catch (DeclarationException e) {
        mistakes.add(e.getMessage());
      }
    }
    for (Class<?> target : behind) {
      mistakes.addAll(ProxyTargets.lost(target, methods));
    }
    return this;
  }

  public List<Entry> entries() {
    if (!mistakes.isEmpty()) {
      String all = String.join("\n", mistakes);
      String advice = BoundMethod.PROCESSOR_ADVICE;
      // Give the advice once, however many methods lack a description.
      throw new DeclarationException(
          all.contains(advice) ? all.replace(" " + advice, "") + "\n" + advice : all);
    }
    return entries;
  }

  private void keep(Entry entry, Object origin) {
    Object earlier = origins.putIfAbsent(entry.label(), origin);
    if (earlier != null) {
      mistakes.add(
          "%s is declared by both %s and %s. Give one another name."
              .formatted(entry.label(), describe(earlier), describe(origin)));
    }
    entries.add(entry);
  }

  private static String describe(Object origin) {
    return origin instanceof Method method
        ? Stream.of(method.getParameterTypes())
            .map(Class::getSimpleName)
            .collect(Collectors.joining(", ", BoundMethod.describe(method) + "(", ")"))
        : origin.toString();
  }
}
