package dev.chela.examples;

import dev.chela.mcp.client.catalogue.ModelText;
import dev.chela.openclaw.runtime.McpRuntime;

/** A host that uses the servers in OpenClaw's config. */
public final class OpenClawHost {
  private OpenClawHost() {}

  /** With no arguments, lists the tools. With a tool's name and its JSON arguments, calls it. */
  public static void main(String[] args) {
    try (McpRuntime runtime = McpRuntime.open()) {
      if (args.length == 0) {
        runtime.tools().forEach(tool -> System.out.println(tool.name()));
      } else {
        System.out.println(ModelText.of(runtime.call(args[0], args.length > 1 ? args[1] : null)));
      }
    }
  }
}
