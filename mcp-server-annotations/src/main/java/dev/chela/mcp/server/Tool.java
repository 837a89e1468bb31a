package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.ToolResult;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.concurrent.CompletionStage;

/**
 * Makes a method a tool. Its Javadoc is the description, and its parameters are the input schema.
 *
 * <p>A parameter of type {@link Progress}, {@link Cancellation}, {@link Caller} or {@link
 * RequestContext} is supplied by the server and is not in the schema. The method may block, and may
 * be called on many threads at once. {@link Handler} says what it may throw.
 *
 * <p>It returns a string, number or other scalar, sent as text; an object, map or collection, sent
 * as structured content; a {@link Content} or a collection of them; a {@link ToolResult}; nothing;
 * or a {@link CompletionStage} of any of these.
 *
 * <p>The four hints take one value, as in {@code readOnly = true}. They are arrays only so that a
 * hint which is not given is not published.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Tool {
  /** The tool's name; the default is the method's. */
  String name() default "";

  /** A name to show people. */
  String title() default "";

  /** What the tool does, for the model; the default is the method's Javadoc. */
  String description() default "";

  /**
   * Whether the tool runs as a task, as suits one that takes minutes. Its {@link Ask} and {@link
   * Resolve} parameters are settled first, and it may take a {@link TaskContext} to ask more.
   */
  TaskSupport task() default TaskSupport.NONE;

  /**
   * The OAuth scopes that a caller needs, all of them. To others the tool is not listed, and a call
   * gets 403 with the scopes to ask for. They do not apply on stdio.
   */
  String[] scopes() default {};

  /** Whether the tool changes nothing. Hosts assume false. */
  boolean[] readOnly() default {};

  /** Whether the tool may delete or overwrite. Hosts assume true, unless it is read-only. */
  boolean[] destructive() default {};

  /** Whether repeating a call has no further effect. Hosts assume false. */
  boolean[] idempotent() default {};

  /** Whether the tool reaches things outside the server, such as the web. Hosts assume true. */
  boolean[] openWorld() default {};
}
