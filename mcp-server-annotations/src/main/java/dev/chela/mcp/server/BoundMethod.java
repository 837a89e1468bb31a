package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.Signature;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** A method of an object, called with JSON arguments and with what the server supplies. */
final class BoundMethod {
  static final String PROCESSOR_ADVICE =
      "Pass -proc:full to javac (JDK 23 and later), add dev.chela:mcp-schema to the processor path"
          + " if you set one, or give each annotation a description.";

  private final Object target;
  private final Method method;
  private final Class<?>[] parameterTypes;
  private final boolean[] supplied;
  final Signature signature;

  BoundMethod(Object target, Method method, Settings settings) {
    this.target = target;
    this.method = method;
    if (Modifier.isPrivate(method.getModifiers())) {
      throw mistake(
          method,
          "a handler cannot be private, since a proxy would not see the call. Remove \"private\".");
    } else if (!method.trySetAccessible()) {
      throw mistake(
          method,
          "its module hides it. Add \"opens "
              + method.getDeclaringClass().getPackageName()
              + ";\" to module-info.java.");
    }
    parameterTypes = method.getParameterTypes();
    supplied = new boolean[parameterTypes.length];
    for (int i = 0; i < supplied.length; i++) {
      Class<?> type = parameterTypes[i];
      supplied[i] =
          type == Progress.class || type == Cancellation.class || type == RequestContext.class;
    }
    Signature strict = settings.types.signature(method, target.getClass(), supplied);
    signature = settings.ignoreUnknownArguments ? strict.ignoringUnknown() : strict;
  }

  static String describe(Method method) {
    return method.getDeclaringClass().getSimpleName() + "." + method.getName();
  }

  static DeclarationException mistake(Method method, String problem) {
    return new DeclarationException(describe(method) + ": " + problem);
  }

  /** Returns the annotation's description, or else the Javadoc. */
  String description(String annotated) {
    String description = annotated.isEmpty() ? signature.description() : annotated;
    if (description == null) {
      throw mistake(
          method,
          "it has no description, because Chela's annotation processor did not run. "
              + PROCESSOR_ADVICE);
    }
    return description;
  }

  /**
   * Binds the arguments.
   *
   * @throws BindingException if they do not fit
   */
  @Nullable Object[] bind(JsonObject arguments, RequestContext context) {
    @Nullable Object[] values = signature.bind(arguments);
    for (int i = 0; i < values.length; i++) {
      if (supplied[i]) {
        Class<?> type = parameterTypes[i];
        values[i] =
            type == Progress.class
                ? context.progress()
                : type == Cancellation.class ? context.cancellation() : context;
      }
    }
    return values;
  }

  @Nullable Object invoke(@Nullable Object[] values) throws ReflectiveOperationException {
    return method.invoke(target, values);
  }
}
