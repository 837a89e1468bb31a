package dev.chela.scanned.twice;

import dev.chela.mcp.server.Tool;

/** A concrete class with a tool, which its subclass would serve again. */
public class Base {
  public static final class Sub extends Base {}

  public interface Greeter {
    @Tool
    default String greet() {
      return "Hello";
    }
  }

  @Tool
  protected String who() {
    return getClass().getSimpleName();
  }
}
