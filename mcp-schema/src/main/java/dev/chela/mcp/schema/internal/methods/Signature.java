package dev.chela.mcp.schema.internal.methods;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.constraints.CustomConstraints;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.Frameworks;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.reflect.KotlinClasses;
import dev.chela.mcp.schema.internal.reflect.NullMarks;
import dev.chela.mcp.schema.internal.reflect.SourceNotes;
import dev.chela.mcp.schema.internal.values.Member;
import dev.chela.mcp.schema.internal.values.Members;
import dev.chela.mcp.schema.internal.values.ModelBuilder;
import dev.chela.mcp.schema.internal.values.ModelRegistry;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A method's parameters as the members of one JSON object. It is safe to share between threads.
 *
 * @param names the JSON name of each parameter, in order; that of a supplied one may be empty
 * @param description the method's Javadoc as prose. That is empty if it has none, and null if the
 *     annotation processor did not run on the class that declares it
 */
public record Signature(
    Method method,
    Members members,
    List<String> names,
    @Nullable String description,
    Model.Mode mode,
    @Nullable CustomConstraints custom) {
  /**
   * Returns a method's parameters as the members of one JSON object.
   *
   * @param owner the class whose supertypes give the type variables their values
   * @param supplied for each parameter, whether the framework provides it; such a parameter is not
   *     in the schema, and needs neither a name nor a JSON form
   * @throws DeclarationException with every problem that the other parameters have
   */
  public static Signature of(
      ModelRegistry types, Method method, Class<?> owner, boolean[] supplied) {
    ModelBuilder builder = new ModelBuilder(types, true);
    String where = JavaType.of(method.getDeclaringClass()) + "." + method.getName();
    boolean kotlin = Annotations.isKotlin(method.getDeclaringClass());
    String misread = kotlin ? KotlinClasses.problem(method) : null;
    if (misread != null) {
      throw new DeclarationException(where + ": " + misread);
    }
    List<Method> relatives = relatives(method, owner);
    SourceNotes notes = SourceNotes.of(method.getDeclaringClass());
    String key = SourceNotes.key(method);
    Class<?>[] classes = method.getParameterTypes();
    Annotation[][] declared = method.getParameterAnnotations();
    AnnotatedType[] annotated = null;
    String[] names = new String[classes.length];
    List<Member> members = new ArrayList<>();
    for (int i = 0; i < classes.length; i++) {
      List<Annotation> annotations = new ArrayList<>(Arrays.asList(declared[i]));
      String name = name(method, i, Member.param(annotations), notes.get(key, i, SourceNotes.NAME));
      names[i] = name;
      String place = where + ", parameter " + (name.isEmpty() ? "" + (i + 1) : "'" + name + "'");
      String injected = injected(annotations, relatives, i);
      if (injected != null) {
        builder.report(place, injected);
      }
      if (supplied[i] || injected != null) {
        continue;
      } else if (name.isEmpty()) {
        builder.report(
            place,
            "its name is not in the class file. Run the annotation processor (-proc:full),"
                + " compile with -parameters, or add @Param(name = \"...\").");
      }
      // Reading annotated types slows start-up, and a primitive has no use for them.
      if (annotated == null && !classes[i].isPrimitive()) {
        annotated = method.getAnnotatedParameterTypes();
      }
      members.add(
          Member.of(
              builder,
              new Member.Source(place, name, i, annotations, notes, key),
              annotated == null ? null : annotated[i],
              classes[i],
              JavaType.of(owner)));
    }
    Members all = new Members(builder, members, classes.length);
    CustomConstraints custom = null;
    for (Member member : members) {
      if (kotlin && !member.optional && NullMarks.of(method).get(member.position)) {
        builder.report(
            member.place,
            "Kotlin's ? would be ignored, which makes it required. Use java.util.Optional, or @Param(defaultValue = \"...\").");
      }
      if (member.custom != null) {
        custom =
            CustomConstraints.ofMethod(
                owner, method, member.custom, problem -> builder.report(member.place, problem));
      }
    }
    builder.finish();
    return new Signature(
        method, all, List.of(names), notes.description(key), Model.Mode.ARGUMENTS, custom);
  }

  /** Returns the methods that override this one, or that it overrides. */
  private static List<Method> relatives(Method method, Class<?> owner) {
    List<Method> found = new ArrayList<>();
    for (Class<?> declarer : Annotations.hierarchy(owner)) {
      for (Method other :
          declarer == method.getDeclaringClass() ? new Method[0] : declarer.getDeclaredMethods()) {
        boolean same =
            other.getName().equals(method.getName())
                && other.getParameterCount() == method.getParameterCount();
        for (int i = 0; same && i < method.getParameterCount(); i++) {
          same =
              other.getParameterTypes()[i] == method.getParameterTypes()[i]
                  || other.getGenericParameterTypes()[i] instanceof TypeVariable
                  || method.getGenericParameterTypes()[i] instanceof TypeVariable;
        }
        if (same) {
          found.add(other);
        }
      }
    }
    return found;
  }

  /** Frameworks take a parameter's annotations from any declaration of its method. */
  private static @Nullable String injected(
      List<Annotation> own, List<Method> relatives, int position) {
    List<Annotation> all = new ArrayList<>(own);
    for (Method relative : relatives) {
      all.addAll(Arrays.asList(relative.getParameterAnnotations()[position]));
    }
    return all.isEmpty() ? null : Frameworks.injected(all);
  }

  private static String name(Method method, int position, @Nullable Param param, String recorded) {
    String name = Member.name(param, recorded);
    if (!name.isEmpty()) {
      return name;
    }
    Parameter parameter = method.getParameters()[position];
    return parameter.isNamePresent() ? parameter.getName() : "";
  }

  /** Returns a self-contained schema of the arguments, whose root is always an object. */
  public JsonObject inputSchema() {
    SchemaWriter writer = new SchemaWriter(mode);
    return writer.root(members.schema(writer));
  }

  /** Returns a variant that drops unknown members at every depth, and whose schema allows them. */
  @CheckReturnValue
  public Signature ignoringUnknown() {
    return new Signature(method, members, names, description, Model.Mode.LENIENT_ARGUMENTS, custom);
  }

  /**
   * Returns a new array with a value for each of the method's parameters. Supplied ones are null.
   *
   * @param receiver the object whose method is called, which a validation provider asks for
   * @throws BindingException with every problem found
   */
  public @Nullable Object[] bind(Object receiver, JsonObject arguments) {
    @Nullable Object[] values =
        (Object[]) requireNonNull(Problems.check(members.bind(arguments, mode, 0), mode.subject));
    if (custom != null) {
      Problems.check(custom.checkCall(receiver, method, values, names), mode.subject);
    }
    return values;
  }

  /**
   * Returns the arguments of a call as JSON, without those that are supplied, null or empty.
   *
   * @param arguments a value for each of the method's parameters
   * @throws BindingException if a required argument is null, or one cannot be written as JSON
   */
  public JsonObject encode(@Nullable Object[] arguments) {
    return (JsonObject)
        requireNonNull(Problems.check(members.encode(arguments, true, 0), mode.subject));
  }
}
