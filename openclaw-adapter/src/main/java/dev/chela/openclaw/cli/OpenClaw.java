package dev.chela.openclaw.cli;

import dev.chela.cli.commands.Host;
import dev.chela.cli.lint.Finding;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.openclaw.OwnSecrets;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.diagnosis.OpenClawRules;
import dev.chela.openclaw.registry.LiveRegistry;
import dev.chela.openclaw.registry.Registry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The OpenClaw installation that a command line chooses, as the general commands see it. */
final class OpenClaw implements Host {
  private final Map<String, String> environment;

  /** The profile that the command line names. */
  @Nullable String profile;

  /** The folder whose {@code .env} may be read, or null for a command that a host starts. */
  @Nullable Path workspace = Path.of("");

  OpenClaw(Map<String, String> environment, @Nullable String profile) {
    this.environment = environment;
    this.profile = profile;
  }

  Installation installation() {
    return Installation.find(environment, profile).in(workspace);
  }

  @Override
  public String name() {
    return "OpenClaw";
  }

  @Override
  public Revision revision() {
    return OpenClawRules.REVISION;
  }

  @Override
  public List<Finding> refusals(List<JsonObject> pages) {
    return OpenClawRules.check(pages, tool -> true);
  }

  @Override
  public void withholdSecrets(Map<String, String> environment, List<String> command) {
    OwnSecrets.withhold(environment, command);
  }

  @Override
  public SavedTarget saved(String name) {
    return new SavedName(
        new LiveRegistry(installation(), installation -> Registry.holding(installation, name)),
        name);
  }
}
