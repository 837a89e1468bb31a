package dev.chela.examples;

import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;

/** The smallest server: one method, whose Javadoc and types describe the tool. */
public class Calculator {
  /**
   * Add two numbers and return the result.
   *
   * @param a the first number
   * @param b the second number
   */
  @Tool
  public int add(int a, int b) {
    return Math.addExact(a, b);
  }

  public static void main(String[] args) {
    McpServer.builder("calculator", "1.0").add(new Calculator()).build().run(args);
  }
}
