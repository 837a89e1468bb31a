package dev.chela.mcp.server.internal.declaring;

import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import java.lang.annotation.Annotation;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds a class's handler methods, also those that it inherits or is a proxy for. */
final class AnnotatedMethods {
  private AnnotatedMethods() {}

  /** Returns each method once, as its nearest annotated declaration, in order of name. */
  static List<Method> of(Class<?> type) {
    Map<String, Method> found = new TreeMap<>();
    for (Method method : declared(type)) {
      if (!method.isSynthetic() && isHandler(method) && !isOverridden(method, found.values())) {
        found.put(method.getName() + " " + method, method);
      }
    }
    return new ArrayList<>(found.values());
  }

  /** Returns the one method of a name that an annotation refers to, ready to be called. */
  static Method helper(Class<?> type, String name, Function<String, DeclarationException> mistake) {
    List<Method> found = new ArrayList<>();
    Set<String> names = new TreeSet<>();
    for (Method method : declared(type)) {
      names.add(method.getName());
      if (method.getName().equals(name) && !method.isSynthetic() && !isOverridden(method, found)) {
        found.add(method);
      }
    }
    if (found.size() != 1) {
      String proxy =
          Proxy.isProxyClass(type) ? " A JDK proxy has only its interfaces' methods." : "";
      String count =
          found.isEmpty()
              ? "is none." + Spelling.suggestion(name, names) + proxy
              : "are several. Rename one.";
      throw mistake.apply("it names the method " + name + ", of which there " + count);
    }
    open(found.get(0), type);
    return found.get(0);
  }

  /**
   * Makes a method callable, and checks that a call to it would reach the object behind a proxy.
   */
  static void open(Method method, Class<?> type) {
    int modifiers = method.getModifiers();
    if (Modifier.isPrivate(modifiers)
        && (isHandler(method) || (isProxy(type) && !Modifier.isStatic(modifiers)))) {
      throw BoundMethod.mistake(
          method,
          "a handler cannot be private, since a proxy would not see the call. Remove \"private\".");
    } else if (Modifier.isFinal(modifiers)
        && !Modifier.isStatic(modifiers)
        && isProxy(type)
        && method.getDeclaringClass() != type) {
      throw BoundMethod.mistake(
          method, "it is final, so the proxy cannot pass the call on. Remove \"final\".");
    } else if (Proxy.isProxyClass(type) && losesTypeArguments(method, type)) {
      throw BoundMethod.mistake(
          method,
          "a JDK proxy does not keep the type arguments of "
              + method.getDeclaringClass().getSimpleName()
              + ". Give them in an interface that extends it, or proxy the class.");
    } else if (!method.trySetAccessible()) {
      throw BoundMethod.mistake(
          method,
          "its module hides it. Add \"opens "
              + method.getDeclaringClass().getPackageName()
              + ";\" to module-info.java.");
    }
  }

  /** A parameter of an unknown type would take any JSON, and fail in a cast at each call. */
  private static boolean losesTypeArguments(Method method, Class<?> proxy) {
    Class<?> declaring = method.getDeclaringClass();
    for (Class<?> contract : proxy.getInterfaces()) {
      if (declaring.isAssignableFrom(contract) && contract.getTypeParameters().length == 0) {
        return false;
      }
    }
    List<String> words =
        List.of(Arrays.toString(method.getGenericParameterTypes()).split("[\\[\\]<>, ]"));
    return Stream.of(declaring.getTypeParameters())
        .anyMatch(variable -> words.contains(variable.getName()));
  }

  /** Some generated classes copy the annotations of what they stand for, but never its Javadoc. */
  static boolean isProxy(Class<?> type) {
    String name = type.getName();
    return Proxy.isProxyClass(type)
        || name.contains("$$")
        || name.contains("$ByteBuddy")
        || name.contains("$MockitoMock$")
        || name.endsWith("_ClientProxy");
  }

  private static List<Method> declared(Class<?> type) {
    List<Method> methods = new ArrayList<>();
    for (Class<?> declaring : hierarchy(type)) {
      if (!isProxy(declaring)) {
        methods.addAll(Arrays.asList(declaring.getDeclaredMethods()));
      }
    }
    return methods;
  }

  /** Returns the class, its superclasses and then its interfaces, leaving out the JDK's own. */
  static List<Class<?>> hierarchy(Class<?> type) {
    List<Class<?>> types = new ArrayList<>();
    for (Class<?> c = type; c != null && c.getClassLoader() != null; c = c.getSuperclass()) {
      types.add(c);
    }
    for (int i = 0; i < types.size(); i++) {
      for (Class<?> implemented : types.get(i).getInterfaces()) {
        // An interface comes after every interface that extends it.
        int earlier = types.indexOf(implemented);
        if (earlier >= 0) {
          types.remove(earlier);
          i -= earlier < i ? 1 : 0;
        }
        if (implemented.getClassLoader() != null) {
          types.add(implemented);
        }
      }
    }
    return types;
  }

  private static boolean isHandler(Method method) {
    for (Annotation annotation : method.getDeclaredAnnotations()) {
      if (annotation instanceof Tool
          || annotation instanceof Resource
          || annotation instanceof Prompt) {
        return true;
      }
    }
    return false;
  }

  private static boolean isOverridden(Method method, Collection<Method> nearer) {
    for (Method other : nearer) {
      if (other.getDeclaringClass() != method.getDeclaringClass() && standsFor(method, other)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a call to {@code method} would reach {@code override}. */
  static boolean standsFor(Method method, Method override) {
    Class<?>[] given = override.getParameterTypes();
    Class<?>[] declared = method.getParameterTypes();
    boolean same = override.getName().equals(method.getName()) && given.length == declared.length;
    for (int i = 0; same && i < given.length; i++) {
      Type generic = method.getGenericParameterTypes()[i];
      boolean isVariable = generic instanceof TypeVariable || generic instanceof GenericArrayType;
      same = isVariable ? declared[i].isAssignableFrom(given[i]) : declared[i] == given[i];
    }
    return same;
  }
}
