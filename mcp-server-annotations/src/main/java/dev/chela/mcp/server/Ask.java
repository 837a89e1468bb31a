package dev.chela.mcp.server;

import dev.chela.mcp.protocol.SamplingResult;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Optional;

/**
 * Gets a parameter from the client before the method runs. The type says what is asked for:
 *
 * <ul>
 *   <li>{@link Confirmation}: a yes or no from the user
 *   <li>a record of scalars, or one scalar or enum: a form for the user
 *   <li>{@link SamplingResult}: the host's model's answer to the message
 *   <li>{@code List<Root>}: the host's roots
 * </ul>
 *
 * <p>To learn that the user declined, take an {@link Answer} or {@link Optional} of the type. With
 * the bare type, a declined question fails the request and the method does not run.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Ask {
  /**
   * The message. {@code {name}} stands for another parameter's value, and <code>{{</code> for a
   * brace.
   */
  String value() default "";

  /** What the question is called on the wire; the default is the parameter's name. */
  String key() default "";
}
