package dev.chela.cli.commands;

import dev.chela.cli.lint.Finding;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A host with no rules, and no saved servers. */
final class PlainHost implements Host {
  @Override
  public String name() {
    return "a host";
  }

  @Override
  public Revision revision() {
    return Revision.V2025_11_25;
  }

  @Override
  public List<Finding> refusals(List<JsonObject> pages) {
    return List.of();
  }

  @Override
  public void withholdSecrets(Map<String, String> environment, List<String> command) {}

  @Override
  public SavedTarget saved(String name) {
    throw TargetOptions.unknown(name, Set.of());
  }
}
