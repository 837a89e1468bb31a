package dev.chela.mcp.server;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Like {@link Ask}, for a question that has to be worked out.
 *
 * <p>The named method belongs to the same object and returns a {@link Question}. It takes, by name,
 * any of the handler's other parameters, earlier answers included. It runs again in each round of
 * questions, so it must only read. If it then gives another question, the user is asked again.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Resolve {
  /** The method's name. */
  String value();

  /** What the question is called on the wire; the default is the parameter's name. */
  String key() default "";
}
