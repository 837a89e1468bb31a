package dev.chela.mcp.server;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds a class's handler methods, also those that it inherits or is a proxy for. */
final class AnnotatedMethods {
  private AnnotatedMethods() {}

  /** Returns each method once, as its nearest annotated declaration, in order of name. */
  static List<Method> of(Class<?> type) {
    Map<String, Method> found = new TreeMap<>();
    for (Class<?> declaring : hierarchy(type)) {
      for (Method method : declaring.getDeclaredMethods()) {
        if (!method.isSynthetic() && isHandler(method) && !isOverridden(method, found.values())) {
          found.put(method.getName() + " " + method, method);
        }
      }
    }
    return new ArrayList<>(found.values());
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
    return method.isAnnotationPresent(Tool.class);
  }

  private static boolean isOverridden(Method method, Collection<Method> nearer) {
    for (Method other : nearer) {
      if (other.getDeclaringClass() != method.getDeclaringClass()
          && other.getName().equals(method.getName())
          && takesTheSame(other, method)) {
        return true;
      }
    }
    return false;
  }

  private static boolean takesTheSame(Method override, Method method) {
    Class<?>[] given = override.getParameterTypes();
    Class<?>[] declared = method.getParameterTypes();
    boolean same = given.length == declared.length;
    for (int i = 0; same && i < given.length; i++) {
      boolean isVariable = !(method.getGenericParameterTypes()[i] instanceof Class);
      same = isVariable ? declared[i].isAssignableFrom(given[i]) : declared[i] == given[i];
    }
    return same;
  }
}
