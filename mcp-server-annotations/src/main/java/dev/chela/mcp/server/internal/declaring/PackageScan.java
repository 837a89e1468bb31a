package dev.chela.mcp.server.internal.declaring;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import io.github.classgraph.ClassGraph;
import io.github.classgraph.ClassInfo;
import io.github.classgraph.ScanResult;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the classes with handlers in a package, and gets an object of each. */
public final class PackageScan {
  private final List<Object> objects = new ArrayList<>();
  private final Map<Method, Class<?>> servedBy = new HashMap<>();

  private PackageScan() {}

  /** Returns the objects in the order of their classes' names, or reports every mistake. */
  public static List<Object> objects(String packageName, Function<Class<?>, Object> instances) {
    if (!packageName.matches("\\p{javaJavaIdentifierPart}+(\\.\\p{javaJavaIdentifierPart}+)*")) {
      throw new IllegalArgumentException(
          "scan takes a package's name, such as \"com.acme\", but got "
              + Json.describe(packageName));
    }
    ClassLoader loader =
        Objects.requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), PackageScan.class.getClassLoader());
    PackageScan scan = new PackageScan();
    List<String> mistakes = new ArrayList<>();
    for (String name : candidates(packageName, loader)) {
      try {
        Class<?> type = Class.forName(name, false, loader);
        // An anonymous or local class belongs to the code around it.
        if (type.getCanonicalName() != null && !AnnotatedMethods.isProxy(type)) {
          scan.add(type, instances.apply(type));
        }
      } catch (ClassNotFoundException | NoClassDefFoundError e) {
        mistakes.add(
            "%s has handlers but cannot be loaded: %s. Add what it needs to the class path."
                .formatted(name, e));
      } catch (DeclarationException e) {
        mistakes.add(e.getMessage());
      }
    }
    if (!mistakes.isEmpty()) {
      throw new DeclarationException(String.join("\n", mistakes));
    } else if (scan.objects.isEmpty()) {
      throw new DeclarationException(
          "No concrete class in or under the package "
              + packageName
              + " has a @Tool, @Resource or @Prompt method. Check the name and the class path.");
    }
    return scan.objects;
  }

  /** Makes an object with its class's constructor that takes nothing. */
  public static Object construct(Class<?> type) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      if (!Modifier.isPrivate(constructor.getModifiers()) && constructor.trySetAccessible()) {
        return constructor.newInstance();
      }
    } catch (InvocationTargetException e) {
      // Its message may hold a secret, so it goes only in the cause.
      throw new IllegalStateException(
          "The constructor of " + type.getName() + " failed", e.getCause());
    } catch (ReflectiveOperationException e) {
      // The same advice serves for a constructor that is missing or hidden.
    }
    throw new DeclarationException(
        type.getName()
            + " has no accessible constructor without parameters. "
            + (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())
                ? "Make the class static"
                : "Add one")
            + ", or make the object yourself with scan(packageName, instances).");
  }

  private void add(Class<?> type, @Nullable Object object) {
    if (object == null) {
      throw new DeclarationException(
          "scan's function returned null for " + type.getName() + ". Return an object of it.");
    }
    List<Method> served = AnnotatedMethods.of(object.getClass());
    if (Proxy.isProxyClass(object.getClass())) {
      List<String> lost = ProxyTargets.lost(type, served);
      if (!lost.isEmpty()) {
        throw new DeclarationException(String.join("\n", lost));
      }
    }
    for (Method method : type.isInstance(object) ? List.<Method>of() : AnnotatedMethods.of(type)) {
      if (served.stream().noneMatch(other -> AnnotatedMethods.standsFor(other, method))) {
        throw BoundMethod.mistake(
            method,
            "scan's function returned a "
                + object.getClass().getName()
                + ", which does not have it.");
      }
    }
    // A container may answer for a class and its subclass with one object.
    if (objects.stream().anyMatch(earlier -> earlier == object)) {
      return;
    }
    for (Method method : served) {
      Class<?> earlier = servedBy.putIfAbsent(method, type);
      if (earlier != null) {
        throw BoundMethod.mistake(
            method,
            "both %s and %s would serve it.".formatted(earlier.getName(), type.getName())
                + " Make a base class abstract, or add() the one you want in place of scanning.");
      }
    }
    objects.add(object);
  }

  private static List<String> candidates(String packageName, ClassLoader loader) {
    try {
      return ClassFiles.withHandlers(packageName, loader);
    } catch (NoClassDefFoundError e) {
      throw new IllegalStateException(
          "scan needs ClassGraph. Add the dependency io.github.classgraph:classgraph:5.0.2, or add() each object.",
          e);
    }
  }

  /** The only class that links to ClassGraph. Reading class files leaves other classes unloaded. */
  private static final class ClassFiles {
    static List<String> withHandlers(String packageName, ClassLoader loader) {
      try (ScanResult result =
          new ClassGraph()
              .enableClassLoaders(loader)
              .enableNonSystemModules()
              .acceptPackages(packageName)
              .enableClassInfo()
              .enableMethodInfo()
              .enableAnnotationInfo()
              .ignoreClassVisibility()
              .ignoreMethodVisibility()
              .scan()) {
        return result.getAllStandardClasses().stream()
            .filter(type -> !type.isAbstract())
            .filter(
                type ->
                    type.hasMethodAnnotation(Tool.class)
                        || type.hasMethodAnnotation(Resource.class)
                        || type.hasMethodAnnotation(Prompt.class))
            .map(ClassInfo::getName)
            .sorted()
            .toList();
      }
    }
  }
}
