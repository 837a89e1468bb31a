package dev.chela.mcp.schema.internal.reflect;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.schema.DeclarationException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the annotation processor saw in one class's source that reflection cannot: a properties file
 * beside the class file, so that shading moves the two together.
 *
 * <p>A property is named {@code key.fact} or {@code key.position.fact}. The key is a method, as in
 * {@code add(int,int)}, an enum constant, a {@linkplain #propertyKey bean property}, {@link #TYPE}
 * or {@link #COMPONENTS}. Types go by their simple names, which shading leaves alone.
 */
public final class SourceNotes {
  /** The property that holds the format's version. */
  public static final String VERSION = "version";

  /** The version of the format that this release writes and reads. */
  public static final String CURRENT_VERSION = "1";

  /** The key of a record's components. */
  public static final String COMPONENTS = "record()";

  /** The key of the class itself. */
  public static final String TYPE = "class";

  /** The fact that is a parameter's name. */
  public static final String NAME = "name";

  /** The fact that is a description. */
  public static final String DOC = "doc";

  /** The fact that is the text of a method's {@code @return}. */
  public static final String RETURNS = "returns";

  /** The fact that a declaration has a {@code @Nullable} which is not kept at run time. */
  public static final String NULLABLE = "nullable";

  private static final SourceNotes NONE = new SourceNotes(new Properties());

  /** Every tool of a class needs the same notes, so they are read once. */
  @GuardedBy("SourceNotes.class")
  private static final Map<Class<?>, SourceNotes> CACHE = new WeakHashMap<>();

  private final Properties facts;

  private SourceNotes(Properties facts) {
    this.facts = facts;
  }

  /** Returns the notes on a class, which are empty if the processor wrote none. */
  public static synchronized SourceNotes of(Class<?> type) {
    SourceNotes notes = CACHE.get(type);
    if (notes == null) {
      // Asking the class or its loader would first search every module of the JDK.
      try (InputStream in = type.getModule().getResourceAsStream(path(type.getName()))) {
        notes = in == null ? NONE : read(in, type.getName());
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read " + path(type.getName()), e);
      }
      CACHE.put(type, notes);
    }
    return notes;
  }

  /**
   * Reads the notes on the class with this binary name.
   *
   * @throws DeclarationException if they are in another format
   */
  public static SourceNotes read(InputStream in, String className) throws IOException {
    Properties facts = new Properties();
    facts.load(in);
    String version = facts.getProperty(VERSION, "unknown");
    if (!version.equals(CURRENT_VERSION)) {
      throw new DeclarationException(
          "%s has format version %s, but this mcp-schema reads version %s. Upgrade mcp-schema, or recompile %s with this one."
              .formatted(path(className), version, CURRENT_VERSION, className));
    }
    return new SourceNotes(facts);
  }

  /** Returns the name of the resource for the class with this binary name. */
  public static String path(String className) {
    return className.replace('.', '/') + ".chela.properties";
  }

  /** Returns a method's key. */
  public static String key(Method method) {
    List<String> types = new ArrayList<>();
    for (Class<?> type : method.getParameterTypes()) {
      types.add(type.getSimpleName());
    }
    return key(method.getName(), types);
  }

  /** Returns the key of a method, given the simple names of its erased parameter types. */
  public static String key(String name, List<String> types) {
    return name + "(" + String.join(",", types) + ")";
  }

  /** Returns the key of a bean property, which is the same for a field xPos and for getXPos(). */
  public static String propertyKey(String javaName) {
    return javaName.isEmpty()
        ? "#"
        : "#" + Character.toLowerCase(javaName.charAt(0)) + javaName.substring(1);
  }

  /**
   * Returns the description of a bean property of a class or its supertypes, or an empty string.
   *
   * @param javaName the field's name, or an accessor's without its "get", "is" or "set"
   */
  public static String property(Class<?> type, String javaName) {
    String doc = of(type).get(propertyKey(javaName), DOC);
    if (doc.isEmpty() && type.getSuperclass() != null) {
      doc = property(type.getSuperclass(), javaName);
    }
    for (Class<?> contract : type.getInterfaces()) {
      doc = doc.isEmpty() ? property(contract, javaName) : doc;
    }
    return doc;
  }

  /** Returns the description of a bean, record or sealed type itself, or an empty string. */
  public static String type(Class<?> type) {
    return of(type).get(TYPE, DOC);
  }

  /** Returns a fact about a method or constant, or an empty string. */
  public String get(String key, String fact) {
    return facts.getProperty(key + "." + fact, "");
  }

  /** Returns a fact about a parameter or component, or an empty string. */
  public String get(String key, int position, String fact) {
    return get(key + "." + position, fact);
  }

  /** Returns a method's description with what it returns, or null if there are no notes. */
  public @Nullable String description(String key) {
    if (facts.isEmpty()) {
      return null;
    }
    String doc = get(key, DOC);
    String returns = get(key, RETURNS);
    if (returns.isEmpty()) {
      return doc;
    }
    String gap = doc.isEmpty() ? "" : doc.endsWith(".") && !doc.contains("\n") ? " " : "\n\n";
    return doc + gap + "Returns " + returns + (returns.endsWith(".") ? "" : ".");
  }
}
