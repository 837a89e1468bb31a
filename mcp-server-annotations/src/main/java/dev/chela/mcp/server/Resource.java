package dev.chela.mcp.server;

import dev.chela.mcp.protocol.ResourceContents;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Optional;

/**
 * Makes a method a resource, or a family of them if its URI is a template such as {@code
 * notes://{id}}. Each variable is decoded and bound to the parameter of its name.
 *
 * <p>It returns a string; bytes; {@link ResourceContents} or a collection of them; or any other
 * value, which is sent as JSON. Null or an empty {@link Optional} means that there is no such
 * resource. Otherwise it is like a {@link Tool} method.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Resource {
  /** The URI, or a URI template (RFC 6570). */
  String value();

  /** The resource's name; the default is the method's. */
  String name() default "";

  /** A name to show people. */
  String title() default "";

  /** What the resource holds; the default is the method's Javadoc. */
  String description() default "";

  /** The media type; by default plain text, an octet stream or JSON, by what is returned. */
  String mimeType() default "";

  /**
   * Whether a variable may hold an absolute path or a {@code ..} segment. By default such a value
   * is refused, so that {@code folder.resolve(name)} stays in its folder.
   */
  boolean allowPaths() default false;

  /** The OAuth scopes that a caller needs; see {@link Tool#scopes}. */
  String[] scopes() default {};
}
