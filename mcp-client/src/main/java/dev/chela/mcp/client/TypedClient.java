package dev.chela.mcp.client;

import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonTypes;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stands behind a user's interface, and turns its methods into tool calls. */
final class TypedClient implements InvocationHandler {
  private static final Object[] NO_ARGUMENTS = {};

  private final McpClient client;
  private final Class<?> type;
  private final Map<Method, ToolMethod> calls = new HashMap<>();
  private final Map<Method, MethodHandle> hiddenDefaults = new HashMap<>();

  private TypedClient(McpClient client, Class<?> type) {
    this.client = client;
    this.type = type;
  }

  static <T> T create(McpClient client, Class<T> type, JsonTypes types) {
    if (!type.isInterface()) {
      throw new DeclarationException(
          type.getName() + " is not an interface. Declare one with a method for each tool.");
    }
    TypedClient handler =
        new TypedClient(
            // Binding checks what the interface relies on, and can take it from the text.
            client.with(new CallOptions().uncheckedOutput()), type);
    List<ToolDefinition> tools = client.listTools();
    List<String> problems = new ArrayList<>();
    for (Method method : type.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers()) && !isOfObject(method)) {
        handler.calls.put(method, new ToolMethod(method, type, types, tools, problems));
      } else if (method.isDefault()
          && !Modifier.isPublic(method.getDeclaringClass().getModifiers())) {
        handler.hiddenDefaults.put(method, body(method));
      }
    }
    if (!problems.isEmpty()) {
      throw new DeclarationException(
          type.getSimpleName()
              + " does not fit the server's tools:\n"
              + problems.stream().sorted().distinct().collect(Collectors.joining("\n")));
    }
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A proxy is equal only to itself.
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
      throws Throwable {
    Object[] arguments = given == null ? NO_ARGUMENTS : given;
    ToolMethod call = calls.get(method);
    if (call != null) {
      return call.invoke(client, arguments);
    } else if (method.isDefault()) {
      MethodHandle hidden = hiddenDefaults.get(method);
      return hidden == null
          ? InvocationHandler.invokeDefault(proxy, method, arguments)
          : hidden.bindTo(proxy).invokeWithArguments(arguments);
    }
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      default -> "MCP client for " + type.getName();
    };
  }

  /** An interface may declare {@code toString} again, which does not make it a tool. */
  private static boolean isOfObject(Method method) {
    return Stream.of(Object.class.getMethods())
        .anyMatch(
            own ->
                own.getName().equals(method.getName())
                    && Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
  }

  /** {@code invokeDefault} refuses an interface that is not public. */
  private static MethodHandle body(Method method) {
    Class<?> owner = method.getDeclaringClass();
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .unreflectSpecial(method, owner)
          .asFixedArity();
    } catch (IllegalAccessException e) {
      throw new DeclarationException(
          "The default methods of "
              + owner.getName()
              + " cannot be called. Make it public, or open its package.");
    }
  }
}
