package dev.chela.mcp.server.internal.declaring;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.SamplingRequest;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.JsonTypes;
import dev.chela.mcp.server.Answer;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.Confirmation;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Resolve;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A parameter whose value comes from a question: how to make the question, and use the answer. */
final class AskedParameter {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{|\\{([\\w$.-]+)}");
  private static final int DEFAULT_MAX_TOKENS = 1024;

  final int position;
  final String key;

  /** The positions of the parameters that the question is made from. */
  final List<Integer> needs = new ArrayList<>();

  private final Method method;
  private final List<String> names;
  private final Class<?> declared;
  final Source source;

  interface Source {
    Question<?> question(@Nullable Object[] values, RequestContext context)
        throws ReflectiveOperationException;
  }

  AskedParameter(Object target, Method method, int position, List<String> names, JsonTypes types) {
    this.method = method;
    this.position = position;
    this.names = names;
    Parameter parameter = method.getParameters()[position];
    declared = parameter.getType();
    AnnotatedType answerType = parameter.getAnnotatedType();
    if ((declared == Answer.class || declared == Optional.class)
        && answerType instanceof AnnotatedParameterizedType wrapper) {
      answerType = wrapper.getAnnotatedActualTypeArguments()[0];
    }
    Ask ask = parameter.getAnnotation(Ask.class);
    Resolve resolve = parameter.getAnnotation(Resolve.class);
    if (ask != null && resolve != null) {
      throw mistake("it has both @Ask and @Resolve. Keep one.");
    }
    String named = ask != null ? ask.key() : requireNonNull(resolve).key();
    key = named.isEmpty() ? names.get(position) : named;
    if (key.isEmpty()) {
      throw mistake(
          "its name is not in the class file. Run the annotation processor (-proc:full), or set the annotation's key.");
    }
    source =
        ask != null
            ? fromMessage(ask.value(), answerType, target.getClass(), types)
            : fromResolver(target, requireNonNull(resolve).value(), answerType.getType(), types);
  }

  /** Returns what the parameter is given, or null if its type cannot say that the user declined. */
  @Nullable Object value(Answer<?> answer) {
    if (declared == Answer.class) {
      return answer;
    } else if (declared == Optional.class) {
      return answer.value();
    }
    return declared == Confirmation.class && !answer.isAccepted()
        ? answer.outcome()
        : answer.value().orElse(null);
  }

  DeclarationException mistake(String problem) {
    String name =
        names.get(position).isEmpty()
            ? Integer.toString(position + 1)
            : "'" + names.get(position) + "'";
    return new DeclarationException(
        BoundMethod.describe(method) + ", parameter " + name + ": " + problem);
  }

  private Source fromMessage(
      String template, AnnotatedType answerType, Class<?> owner, JsonTypes types) {
    Type type = answerType.getType();
    if (type instanceof ParameterizedType list
        && list.getRawType() == List.class
        && list.getActualTypeArguments()[0] == Root.class) {
      return (values, context) -> Question.roots();
    } else if (template.isBlank()) {
      throw mistake("@Ask needs a message.");
    }
    PLACEHOLDER
        .matcher(template)
        .results()
        .filter(found -> found.group(1) != null)
        .forEach(found -> need(found.group(1)));
    Function<String, Question<?>> question;
    if (type == Confirmation.class) {
      question = Question::confirm;
    } else if (type == SamplingResult.class) {
      question = prompt -> Question.sampling(SamplingRequest.of(prompt, DEFAULT_MAX_TOKENS));
    } else {
      try {
        JsonType<Object> form = types.of(answerType, owner);
        question = message -> Question.of(message, form);
        var unused = question.apply(template);
      } catch (DeclarationException e) {
        throw mistake(String.valueOf(e.getMessage()));
      }
    }
    return (values, context) -> question.apply(fill(template, values, types));
  }

  private String fill(String template, @Nullable Object[] values, JsonTypes types) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found ->
                found.group(1) == null
                    ? "{"
                    : Matcher.quoteReplacement(show(values[names.indexOf(found.group(1))], types)));
  }

  private Source fromResolver(Object target, String name, Type answerType, JsonTypes types) {
    Method resolver = AnnotatedMethods.helper(target.getClass(), name, this::mistake);
    if (!(resolver.getGenericReturnType() instanceof ParameterizedType returned)
        || returned.getRawType() != Question.class
        || !isSame(returned.getActualTypeArguments()[0], answerType)) {
      throw mistake(
          "its resolver %s must return Question<%s>."
              .formatted(name, boxed(answerType).getTypeName().replace("java.lang.", "")));
    }
    List<String> wanted = BoundMethod.parameterNames(resolver, target.getClass(), types);
    Class<?>[] wantedTypes = resolver.getParameterTypes();
    int[] positions = new int[wantedTypes.length];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = BoundMethod.isSupplied(wantedTypes[i]) ? -1 : need(wanted.get(i));
      if (positions[i] >= 0
          && !isSame(
              resolver.getGenericParameterTypes()[i],
              method.getGenericParameterTypes()[positions[i]])) {
        throw mistake(
            "its resolver %s must take '%s' as the type that the handler does."
                .formatted(name, wanted.get(i)));
      }
    }
    return (values, context) -> {
      @Nullable Object[] arguments = new Object[positions.length];
      for (int i = 0; i < positions.length; i++) {
        arguments[i] =
            positions[i] < 0 ? BoundMethod.supply(wantedTypes[i], context) : values[positions[i]];
      }
      return (Question<?>)
          requireNonNull(
              resolver.invoke(target, arguments),
              "A resolver returned null; return Question.answered(value) to ask nothing");
    };
  }

  private int need(String name) {
    if (name.isEmpty()) {
      throw mistake(
          "its resolver's parameter names are not in the class file. Run the annotation processor (-proc:full).");
    }
    int found = names.indexOf(name);
    if (found < 0) {
      throw mistake(
          "its question needs '%s', which is not a parameter.%s"
              .formatted(name, Spelling.suggestion(name, names)));
    }
    needs.add(found);
    return found;
  }

  private static boolean isSame(Type a, Type b) {
    return boxed(a).equals(boxed(b));
  }

  private static Type boxed(Type type) {
    return type instanceof Class<?> raw ? MethodType.methodType(raw).wrap().returnType() : type;
  }

  private static String show(@Nullable Object value, JsonTypes types) {
    if (value instanceof Answer<?> answer) {
      return show(answer.value(), types);
    } else if (value instanceof SamplingResult sampled) {
      return sampled.text();
    }
    return Objects.toString(types.encode(value), "");
  }
}
