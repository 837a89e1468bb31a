package dev.chela.mcp.server.internal.declaring;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks behind a JDK proxy, which shows only its interfaces, for handlers that would be lost. */
final class ProxyTargets {
  private static final int MAX_LAYERS = 8;

  private ProxyTargets() {}

  /** Returns the classes of the objects that a proxy passes calls to, as far as it shows them. */
  static List<Class<?>> of(Object proxy) {
    List<Class<?>> classes = new ArrayList<>();
    add(proxy, classes, MAX_LAYERS);
    return classes;
  }

  private static void add(Object object, List<Class<?>> classes, int layers) {
    if (!Proxy.isProxyClass(object.getClass())) {
      classes.add(object.getClass());
      return;
    }
    try {
      // Spring names the class even if it has made no object of it yet.
      if (call(object, "org.springframework.core.DecoratingProxy", "getDecoratedClass")
              instanceof Class<?> target
          && !Proxy.isProxyClass(target)) {
        classes.add(target);
        return;
      }
      for (Object held : layers == 0 ? List.of() : held(object)) {
        if (Stream.of(object.getClass().getInterfaces())
            .anyMatch(one -> one.isInstance(held) && !AnnotatedMethods.of(one).isEmpty())) {
          add(held, classes, layers - 1);
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("A proxy failed when asked for its target", e);
    }
  }

  /** Calls a method of an interface that is known by name; null if the object lacks that. */
  private static @Nullable Object call(Object object, String contract, String method)
      throws ReflectiveOperationException {
    for (Class<?> type : AnnotatedMethods.hierarchy(object.getClass())) {
      if (type.getName().equals(contract)) {
        return type.getMethod(method).invoke(object);
      }
    }
    return null;
  }

  /** Returns the target of Spring's proxy, or else all that a proxy's handler holds. */
  private static List<Object> held(Object proxy) throws ReflectiveOperationException {
    Object source = call(proxy, "org.springframework.aop.framework.Advised", "getTargetSource");
    if (source != null) {
      return Stream.ofNullable(call(source, "org.springframework.aop.TargetSource", "getTarget"))
          .toList();
    }
    List<Object> held = new ArrayList<>();
    Object handler = Proxy.getInvocationHandler(proxy);
    for (Class<?> type = handler.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())
            && field.trySetAccessible()
            && field.get(handler) != null) {
          held.add(field.get(handler));
        }
      }
    }
    return held;
  }

  /** Returns a line for each handler of a class that its proxy lacks, or annotates otherwise. */
  static List<String> lost(Class<?> target, List<Method> served) {
    return AnnotatedMethods.of(target).stream()
        .filter(method -> served.stream().noneMatch(shown -> isSame(shown, method)))
        .map(
            method ->
                BoundMethod.describe(method)
                    + ": the object is a JDK proxy, which shows only its interfaces. Declare and"
                    + " annotate the method on an interface, or proxy the class (in Spring,"
                    + " proxyTargetClass = true).")
        .toList();
  }

  private static boolean isSame(Method shown, Method method) {
    return AnnotatedMethods.standsFor(shown, method) && ours(shown).equals(ours(method));
  }

  /** Returns Chela's annotations on a method, and then those on each parameter. */
  private static List<?> ours(Method method) {
    return Stream.concat(
            Stream.<Annotation[]>of(method.getDeclaredAnnotations()),
            Arrays.stream(method.getParameterAnnotations()))
        .map(
            all ->
                Stream.of(all)
                    .filter(one -> one.annotationType().getName().startsWith("dev.chela.mcp."))
                    .collect(Collectors.toSet()))
        .toList();
  }
}
