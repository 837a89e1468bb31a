package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the method that suggests values for this parameter of a {@link Prompt} or {@link Resource}.
 * Enums and booleans need none.
 *
 * <p>That method belongs to the same object, and returns a collection, best first. Its first
 * parameter is a string: what the user has typed. It may also take a {@link JsonObject} of the
 * arguments already chosen, and a {@link RequestContext}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Complete {
  /** The method's name. */
  String value();
}
