package dev.chela.mcp.client;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names the tool that a method of a {@linkplain McpClient#proxy typed client} calls. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface ToolName {
  /** The tool's name, exactly as the server lists it. */
  String value();
}
