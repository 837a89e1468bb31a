package dev.chela.mcp.schema;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names or describes a parameter or record component, or gives it a default. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.RECORD_COMPONENT})
public @interface Param {
  /** The {@link #defaultValue} that means "none", which leaves the empty string free for use. */
  String NO_DEFAULT = "\0no default\0";

  /** The name in JSON, if it is not the name in the source. */
  String name() default "";

  /** The description, in place of the one in the Javadoc. */
  String description() default "";

  /**
   * Makes the value optional, and stands in when it is absent. The text is bound as if a caller had
   * sent it in quotes: {@code "10"}, {@code "HIGH"}, {@code "[1, 2]"}. Text that does not bind is a
   * {@link DeclarationException}. Each call gets a list, map, array or record of its own.
   */
  String defaultValue() default NO_DEFAULT;

  /**
   * A name under which HTTP clients repeat the value in the header {@code Mcp-Param-NAME}, so that
   * proxies can route on it. For strings, integers and booleans that are not secret.
   */
  String header() default "";
}
