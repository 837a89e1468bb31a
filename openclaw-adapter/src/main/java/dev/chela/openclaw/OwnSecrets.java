package dev.chela.openclaw;

import dev.chela.mcp.protocol.internal.secrets.SecretVariables;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Keeps the secrets of Chela and of the Gateway from the programs that Chela starts. */
public final class OwnSecrets {
  private static final Pattern BRIDGE =
      Pattern.compile("(?i)(^|[ /\\\\.])(chela|openclaw)(\\.\\w+|@\\S+)? (.* )?mcp serve\\b");

  private OwnSecrets() {}

  /** Removes from a child's environment those that its command has no use for. */
  public static void withhold(Map<String, String> environment, List<String> command) {
    SecretVariables.withhold(environment, command);
    if (!BRIDGE.matcher(String.join(" ", command)).find()) {
      environment.keySet().removeIf(name -> name.matches("(?i)OPENCLAW_GATEWAY_(TOKEN|PASSWORD)"));
    }
  }
}
