package dev.chela.cli.source;

import static java.util.Objects.requireNonNullElse;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.McpServer;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts a program: by its {@code main} if it has one, or else by serving its annotated classes.
 */
final class EntryPoint {
  private final String fileName;
  private final String name;
  private final ClassLoader loader;
  private final List<Class<?>> classes = new ArrayList<>();

  private EntryPoint(String fileName, ClassLoader loader) {
    this.fileName = fileName;
    this.name = fileName.replaceFirst("(?<=.)\\.[^.]*$", "");
    this.loader = loader;
  }

  static EntryPoint of(String fileName, List<String> classNames, ClassLoader loader) {
    EntryPoint entry = new EntryPoint(fileName, loader);
    for (String className : classNames) {
      try {
        entry.classes.add(Class.forName(className, false, loader));
      } catch (ClassNotFoundException | LinkageError e) {
        throw entry.failure(e);
      }
    }
    return entry;
  }

  void start(String[] args) {
    try {
      if (!callMain(args)) {
        serve(args);
      } else if (isLastThread()) {
        System.err.println(
            fileName
                + ": main has returned, so nothing is being served. End it with .build().run(args), or remove it.");
      }
    } catch (InvocationTargetException | ExceptionInInitializerError e) {
      throw failure(requireNonNullElse(e.getCause(), e));
    } catch (ReflectiveOperationException | LinkageError e) {
      throw failure(e);
    }
  }

  /** Returns whether the JVM will exit with this thread. */
  private static boolean isLastThread() {
    return Thread.getAllStackTraces().keySet().stream()
        .allMatch(thread -> thread.isDaemon() || thread.equals(Thread.currentThread()));
  }

  /** Takes every form of {@code main} that Java 25 does. */
  private boolean callMain(String[] args) throws ReflectiveOperationException {
    List<Class<?>> candidates = new ArrayList<>(classes);
    for (Class<?> type : classes) {
      if (type.getSimpleName().equals(name)) {
        candidates.add(0, type);
      }
    }
    for (Class<?> type : candidates) {
      Method main = findMain(type);
      if (main != null) {
        main.setAccessible(true);
        Object receiver = Modifier.isStatic(main.getModifiers()) ? null : instantiate(type);
        main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {args});
        return true;
      }
    }
    return false;
  }

  private static @Nullable Method findMain(Class<?> type) {
    Method found = null;
    for (Method method : methods(type)) {
      int modifiers = method.getModifiers();
      if (!method.getName().equals("main")
          || method.getReturnType() != void.class
          || Modifier.isPrivate(modifiers)
          || (Modifier.isAbstract(type.getModifiers()) && !Modifier.isStatic(modifiers))
          || isHandler(method)) {
        continue;
      }
      if (Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class})) {
        return method;
      } else if (method.getParameterCount() == 0 && found == null) {
        found = method;
      }
    }
    return found;
  }

  /** Goes by reflection, since the program may have a copy of the SDK of its own. */
  private void serve(String[] args) throws ReflectiveOperationException {
    List<Class<?>> served = new ArrayList<>();
    for (Class<?> type : classes) {
      if (!Modifier.isAbstract(type.getModifiers()) && hasHandler(type)) {
        served.add(type);
      }
    }
    if (served.isEmpty()) {
      throw new ChelaException(
          fileName
              + " has nothing to serve. Give a top-level class a @Tool, @Resource or @Prompt method, or a main method.");
    }
    Class<?> server = loader.loadClass(McpServer.class.getName());
    Object builder =
        server.getMethod("builder", String.class, String.class).invoke(null, name, "1.0");
    for (Class<?> type : served) {
      if (!isExtended(type, served)) {
        builder.getClass().getMethod("add", Object.class).invoke(builder, instantiate(type));
      }
    }
    Object built = builder.getClass().getMethod("build").invoke(builder);
    server.getMethod("run", String[].class).invoke(built, (Object) args);
  }

  /** A subclass serves the tools that it inherits, so its superclass must not do so as well. */
  private static boolean isExtended(Class<?> type, List<Class<?>> others) {
    for (Class<?> other : others) {
      if (other != type && type.isAssignableFrom(other)) {
        return true;
      }
    }
    return false;
  }

  private Object instantiate(Class<?> type) throws ReflectiveOperationException {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (NoSuchMethodException e) {
      throw new ChelaException(
          fileName
              + ": "
              + type.getSimpleName()
              + " has no constructor without parameters. Add one, or a static main method that"
              + " builds the server.",
          e);
    }
  }

  private static boolean hasHandler(Class<?> type) {
    for (Method method : methods(type)) {
      if (isHandler(method)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isHandler(Method method) {
    for (Annotation annotation : method.getDeclaredAnnotations()) {
      if (annotation.annotationType().getPackageName().equals(McpServer.class.getPackageName())) {
        return true;
      }
    }
    return false;
  }

  /** Returns a type's methods and then its supertypes', leaving out the JDK's own. */
  private static List<Method> methods(@Nullable Class<?> type) {
    List<Method> methods = new ArrayList<>();
    if (type != null && !type.getModule().isNamed()) {
      methods.addAll(List.of(type.getDeclaredMethods()));
      methods.addAll(methods(type.getSuperclass()));
      for (Class<?> implemented : type.getInterfaces()) {
        methods.addAll(methods(implemented));
      }
    }
    return methods;
  }

  /** Names the exception, its causes and the line of the user's file that it came through. */
  private ChelaException failure(Throwable thrown) {
    if (thrown.getClass().getName().equals(DeclarationException.class.getName())) {
      return new ChelaException(fileName + ": " + thrown.getMessage(), thrown);
    }
    String place =
        Stream.of(thrown.getStackTrace())
            .filter(frame -> fileName.equals(frame.getFileName()))
            .map(frame -> fileName + ":" + frame.getLineNumber())
            .findFirst()
            .orElse(fileName);
    String causes =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .limit(10)
            .map(Throwable::toString)
            .collect(Collectors.joining("\n  caused by "));
    return new ChelaException(place + ": failed to start: " + causes, thrown);
  }
}
