package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.PromptMessage;
import dev.chela.mcp.protocol.PromptResult;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method a prompt, which a user picks from the host's menu. Its Javadoc is the description,
 * and its parameters are the arguments, converted from the strings that the host sends.
 *
 * <p>It returns a string or a {@link Content}, as a turn of the user's; a {@link PromptMessage}; a
 * collection of these; or a {@link PromptResult}. Otherwise it is like a {@link Tool} method.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Prompt {
  /** The prompt's name; the default is the method's. */
  String name() default "";

  /** A name to show people. */
  String title() default "";

  /** What the prompt is for; the default is the method's Javadoc. */
  String description() default "";

  /** The OAuth scopes that a caller needs; see {@link Tool#scopes}. */
  String[] scopes() default {};
}
