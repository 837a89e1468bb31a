package dev.chela.openclaw.config;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads a setting that holds a secret, names a variable, or is a {@code {source, provider, id}}.
 */
public final class SecretReferences {
  private final Installation installation;
  private final Variables variables;
  private final JsonObject providers;

  /** Takes the config that has the providers. */
  public SecretReferences(Installation installation, Config config) {
    this.installation = installation;
    variables = config.variables();
    providers = config.json().object("secrets").object("providers");
  }

  /**
   * Returns the secret.
   *
   * @param what names the setting in messages
   * @throws ChelaException if it has no value, or is in a place that only OpenClaw can read
   */
  public String resolve(Object setting, String what) {
    if (!(setting instanceof JsonObject reference)) {
      String text =
          String.valueOf(setting).strip().replaceFirst("^\\$([A-Z][A-Z0-9_]*)$", "\\${$1}");
      Variables.namedIn(text).forEach(name -> variable(name, what));
      return variables.resolve(text);
    }
    JsonObject provider = providers.object(reference.string("provider", "default"));
    String id = reference.string("id", "");
    String source = reference.string("source", "");
    if (source.equals("env")
        && (!provider.containsKey("allowlist") || provider.strings("allowlist").contains(id))) {
      return variable(id, what);
    } else if (source.equals("file") && provider.get("path") instanceof String path) {
      Path file = installation.expand(variables.resolve(path));
      return "singleValue".equals(provider.get("mode"))
          ? TextFiles.secret(file)
          : pointedTo(file, id);
    }
    throw new ChelaException(
        "Chela cannot read "
            + what
            + " from its \""
            + source
            + "\" provider. Give it with a flag or in a file.");
  }

  private String variable(String name, String what) {
    String value = variables.get(name);
    if (value == null) {
      throw new ChelaException(name + " is not set, and it holds " + what);
    }
    return value;
  }

  private static String pointedTo(Path file, String pointer) {
    Object value;
    try {
      value = JsonObject.parse(TextFiles.secret(file));
    } catch (JsonException quotesTheFile) {
      throw new ChelaException(file + " is not a JSON object");
    }
    List<String> steps = List.of(pointer.split("/", -1));
    for (String step : steps.subList(1, steps.size())) {
      value =
          value instanceof JsonObject object
              ? object.get(step.replace("~1", "/").replace("~0", "~"))
              : null;
    }
    if (value instanceof String secret) {
      return secret;
    }
    throw new ChelaException(file + " has no text at " + pointer);
  }
}
