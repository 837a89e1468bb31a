package dev.chela.mcp.protocol.internal.secrets;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The environment variables that hold Chela's own secrets. */
public final class SecretVariables {
  private SecretVariables() {}

  /** Removes from a child's environment those that its command has no use for. */
  public static void withhold(Map<String, String> environment, List<String> command) {
    boolean sharesStore = String.join(" ", command).contains(" --store");
    environment
        .keySet()
        .removeIf(
            name ->
                switch (name.toUpperCase(Locale.ROOT)) {
                  case "CHELA_PROXY_TOKEN", "CHELA_ROUTER_TOKEN" -> true;
                  case "CHELA_STATE_KEY", "CHELA_STORE_PASSWORD" -> !sharesStore;
                  default -> false;
                });
  }
}
