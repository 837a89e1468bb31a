package dev.chela.openclaw.targets;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Keeps the secrets of Chela and of the Gateway from the programs that Chela starts. */
public final class OwnSecrets {
  private static final Pattern BRIDGE =
      Pattern.compile("(?i)(^|[ /\\\\.])(chela|openclaw)(\\.\\w+|@\\S+)? (.* )?mcp serve\\b");

  private OwnSecrets() {}

  /** Removes from a child's environment those that its command has no use for. */
  public static void withhold(Map<String, String> environment, List<String> command) {
    String line = String.join(" ", command);
    environment
        .keySet()
        .removeIf(
            name ->
                switch (name.toUpperCase(Locale.ROOT)) {
                  case "CHELA_PROXY_TOKEN", "CHELA_ROUTER_TOKEN" -> true;
                  case "CHELA_STATE_KEY", "CHELA_STORE_PASSWORD" -> !line.contains(" --store");
                  case "OPENCLAW_GATEWAY_TOKEN", "OPENCLAW_GATEWAY_PASSWORD" ->
                      !BRIDGE.matcher(line).find();
                  default -> false;
                });
  }
}
