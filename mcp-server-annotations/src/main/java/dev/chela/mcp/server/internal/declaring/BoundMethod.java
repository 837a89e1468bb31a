package dev.chela.mcp.server.internal.declaring;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonTypes;
import dev.chela.mcp.schema.internal.methods.Signature;
import dev.chela.mcp.server.Answer;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.Complete;
import dev.chela.mcp.server.Confirmation;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Resolve;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.TaskContext;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.TaskWork;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Settings;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A method of an object as a handler: binds its arguments, asks its questions, and calls it. */
final class BoundMethod implements Handler {
  static final String PROCESSOR_ADVICE =
      "Pass -proc:full to javac (JDK 23 and later), add dev.chela:mcp-schema to the processor path"
          + " if you set one, or give each annotation a description.";

  final Signature signature;
  private final Object target;
  private final Method method;
  private final List<String> scopes;
  private final Class<?>[] parameterTypes;
  private final boolean[] supplied;
  private final @Nullable QuestionPlan plan;
  private final TaskSupport task;
  private final boolean asksInline;
  private final Map<String, Method> completers = new HashMap<>();

  BoundMethod(Object target, Method method, String[] scopes, Settings settings) {
    this.scopes = List.of(scopes);
    this.target = target;
    this.method = method;
    AnnotatedMethods.open(method, target.getClass());
    parameterTypes = method.getParameterTypes();
    supplied = new boolean[parameterTypes.length];
    boolean[] unbound = new boolean[parameterTypes.length];
    List<Integer> asked = new ArrayList<>();
    Annotation[][] annotations = method.getParameterAnnotations();
    for (int i = 0; i < supplied.length; i++) {
      supplied[i] = isSupplied(parameterTypes[i]);
      unbound[i] = supplied[i];
      for (Annotation annotation : annotations[i]) {
        if ((annotation instanceof Ask || annotation instanceof Resolve) && !unbound[i]) {
          unbound[i] = true;
          asked.add(i);
        }
      }
      Class<?> type = parameterTypes[i];
      if (!unbound[i] && (type == Confirmation.class || type == Answer.class)) {
        throw mistake(
            method,
            "a "
                + type.getSimpleName()
                + " parameter needs @Ask or @Resolve, or the model would supply it.");
      }
    }
    Tool tool = method.getAnnotation(Tool.class);
    task = tool == null ? TaskSupport.NONE : tool.task();
    asksInline = Arrays.asList(parameterTypes).contains(TaskContext.class);
    if (asksInline && task == TaskSupport.NONE) {
      throw mistake(
          method,
          "only a task can take a TaskContext. Set @Tool(task = ...), or take a RequestContext and use @Ask.");
    } else if (task != TaskSupport.NONE
        && (method.isAnnotationPresent(Prompt.class)
            || method.isAnnotationPresent(Resource.class))) {
      throw mistake(
          method, "only tools can be tasks. Give the prompt or resource a method of its own.");
    }
    Signature strict = Signature.of(settings.types, method, target.getClass(), unbound);
    signature = settings.ignoreUnknownArguments ? strict.ignoringUnknown() : strict;
    List<AskedParameter> questions = new ArrayList<>();
    for (int i : asked) {
      questions.add(new AskedParameter(target, method, i, signature.names(), settings.types));
    }
    plan = asked.isEmpty() ? null : new QuestionPlan(questions);
    for (int i = 0; i < annotations.length; i++) {
      for (Annotation annotation : annotations[i]) {
        if (annotation instanceof Complete complete) {
          completers.put(signature.names().get(i), completer(complete.value()));
        }
      }
    }
  }

  static String describe(Method method) {
    return method.getDeclaringClass().getSimpleName() + "." + method.getName();
  }

  static DeclarationException mistake(Method method, String problem) {
    return new DeclarationException(describe(method) + ": " + problem);
  }

  static boolean isSupplied(Class<?> type) {
    return type == Progress.class
        || type == Cancellation.class
        || type == RequestContext.class
        || type == Caller.class
        || type == TaskContext.class;
  }

  static Object supply(Class<?> type, RequestContext context) {
    if (type == Progress.class) {
      return context.progress();
    }
    return type == Cancellation.class
        ? context.cancellation()
        : type == Caller.class ? context.caller() : context;
  }

  /** Returns the parameters' names, whether or not their types have a JSON form. */
  static List<String> parameterNames(Method method, Class<?> owner, JsonTypes types) {
    boolean[] all = new boolean[method.getParameterCount()];
    Arrays.fill(all, true);
    return Signature.of(types, method, owner, all).names();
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

  /** Returns whether a call could end in {@link TaskWork}, at once or through a future. */
  boolean mayStartTask() {
    Class<?> result = method.getReturnType();
    return task != TaskSupport.NONE
        || result.isAssignableFrom(TaskWork.class)
        || CompletionStage.class.isAssignableFrom(result);
  }

  @Override
  public @Nullable Object call(JsonObject arguments, RequestContext context)
      throws ReflectiveOperationException {
    // Refuse a client that this tool could not serve, before it is asked anything.
    if (task == TaskSupport.REQUIRED || (asksInline && !((Call) context).hasSession())) {
      ((Call) context).requireTasks();
    }
    @Nullable Object[] values;
    try {
      values = signature.bind(target, arguments);
    } catch (BindingException e) {
      throw new ToolException(String.valueOf(e.getMessage()));
    }
    Object questions =
        plan == null ? null : plan.fillAnswers(withSupplied(values, context), context);
    if (questions != null) {
      return questions;
    }
    return task == TaskSupport.NONE
        ? method.invoke(target, withSupplied(values, context))
        : new TaskWork(task, later -> method.invoke(target, withSupplied(values, later)));
  }

  private @Nullable Object[] withSupplied(@Nullable Object[] values, RequestContext context) {
    for (int i = 0; i < values.length; i++) {
      if (supplied[i]) {
        values[i] = supply(parameterTypes[i], context);
      }
    }
    return values;
  }

  @Override
  public List<String> scopes() {
    return scopes;
  }

  @Override
  public List<String> complete(
      String argument, String typed, JsonObject others, RequestContext context)
      throws ReflectiveOperationException {
    Method completer = completers.get(argument);
    if (completer != null) {
      Class<?>[] types = completer.getParameterTypes();
      Object[] values = new Object[types.length];
      values[0] = typed;
      for (int i = 1; i < types.length; i++) {
        values[i] = types[i] == JsonObject.class ? others : supply(types[i], context);
      }
      return ((Collection<?>) requireNonNull(completer.invoke(target, values)))
          .stream().map(String::valueOf).toList();
    }
    JsonObject schema = signature.inputSchema().object("properties").object(argument);
    List<String> all =
        "boolean".equals(schema.get("type")) ? List.of("true", "false") : schema.strings("enum");
    return all.stream()
        .filter(value -> value.regionMatches(true, 0, typed, 0, typed.length()))
        .toList();
  }

  private Method completer(String name) {
    Method completer =
        AnnotatedMethods.helper(target.getClass(), name, problem -> mistake(method, problem));
    List<Class<?>> takes = List.of(completer.getParameterTypes());
    if (method.isAnnotationPresent(Tool.class)) {
      throw mistake(
          method,
          "the protocol completes the arguments of prompts and resources, but not of tools. Remove @Complete.");
    } else if (!Collection.class.isAssignableFrom(completer.getReturnType())
        || takes.indexOf(String.class) != 0
        || !takes.stream().skip(1).allMatch(type -> type == JsonObject.class || isSupplied(type))) {
      throw mistake(
          method,
          "its completer must look like List<String> "
              + name
              + "(String typed), and may also take a JsonObject and a RequestContext.");
    }
    return completer;
  }
}
