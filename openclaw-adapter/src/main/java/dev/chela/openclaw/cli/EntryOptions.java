package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.commands.TargetOptions;
import dev.chela.mcp.protocol.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that {@code add} and {@code configure} share. */
final class EntryOptions {
  @Option(
      names = "--include",
      paramLabel = "CSV",
      description = "Offer only these tools; * stands for any text.")
  private @Nullable String include;

  @Option(names = "--exclude", paramLabel = "CSV", description = "Withhold these tools.")
  private @Nullable String exclude;

  @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long a request may take.")
  private @Nullable String timeout;

  @Option(
      names = "--connect-timeout",
      paramLabel = "SECONDS",
      description = "How long starting may take.")
  private @Nullable String connectTimeout;

  @Option(names = "--parallel", description = "Let OpenClaw make several calls at once.")
  private boolean parallel;

  @Option(
      names = "--approval",
      paramLabel = "MODE",
      description = "Codex approval: auto, prompt or approve.")
  private @Nullable String approval;

  @Option(names = "--auth", paramLabel = "oauth", description = "Sign in with OAuth.")
  private @Nullable String auth;

  @Option(names = "--oauth-scope", paramLabel = "SCOPES", description = "The scopes to ask for.")
  private @Nullable String scope;

  @Option(
      names = "--oauth-redirect-url",
      paramLabel = "URL",
      description = "Where the browser returns to.")
  private @Nullable String redirect;

  @Option(
      names = "--oauth-client-metadata-url",
      paramLabel = "URL",
      description = "A client ID metadata document.")
  private @Nullable String metadata;

  @Option(
      names = "--ssl-verify",
      arity = "1",
      paramLabel = "true|false",
      description = "Whether to check the server's certificate.")
  private @Nullable Boolean sslVerify;

  @Option(names = "--client-cert", paramLabel = "FILE", description = "A PEM client certificate.")
  private @Nullable Path certificate;

  @Option(names = "--client-key", paramLabel = "FILE", description = "Its PEM key.")
  private @Nullable Path key;

  /** Returns whether a flag was given that means nothing to a child process. */
  boolean needsHttp() {
    return Stream.of(auth, scope, redirect, metadata, sslVerify, certificate, key)
        .anyMatch(Objects::nonNull);
  }

  JsonObject applyTo(JsonObject entry) {
    JsonObject oauth =
        builder(entry.object("oauth"))
            .putOptional("scope", scope)
            .putOptional("redirectUrl", redirect)
            .putOptional("clientMetadataUrl", metadata)
            .build();
    JsonObject filter =
        builder(entry.object("toolFilter"))
            .putOptional("include", names("--include", include))
            .putOptional("exclude", names("--exclude", exclude))
            .build();
    JsonObject codex = entry.object("codex").with("defaultToolsApprovalMode", approval);
    return builder(entry)
        .putOptional("auth", auth)
        .putOptional("oauth", oauth.isEmpty() ? null : oauth)
        .putOptional("sslVerify", sslVerify)
        .putOptional(
            "clientCert", certificate == null ? null : certificate.toAbsolutePath().toString())
        .putOptional("clientKey", key == null ? null : key.toAbsolutePath().toString())
        .putOptional("supportsParallelToolCalls", parallel ? true : null)
        .putOptional("codex", approval == null ? null : codex)
        .putOptional("requestTimeoutMs", millis("--timeout", timeout))
        .putOptional("connectionTimeoutMs", millis("--connect-timeout", connectTimeout))
        .putOptional("toolFilter", filter.isEmpty() ? null : filter)
        .build();
  }

  /** Returns a builder that starts with an object's members. */
  static JsonObject.Builder builder(JsonObject object) {
    JsonObject.Builder builder = JsonObject.builder();
    object.forEach(builder::put);
    return builder;
  }

  static @Nullable List<String> names(String option, @Nullable String csv) {
    if (csv == null) {
      return null;
    }
    List<String> names =
        Stream.of(csv.split(",", -1)).map(String::strip).filter(name -> !name.isEmpty()).toList();
    if (names.isEmpty()) {
      throw new ChelaException(
          option + " names no tool. To drop the filter, run chela mcp tools NAME --clear.");
    }
    return names;
  }

  private static @Nullable Long millis(String option, @Nullable String seconds) {
    return seconds == null ? null : TargetOptions.duration(option, seconds).toMillis();
  }

  /** Reads the values of {@code --env}. */
  static JsonObject variables(List<String> assignments) {
    JsonObject.Builder variables = JsonObject.builder();
    for (String assignment : assignments) {
      int equals = assignment.indexOf('=');
      if (equals < 1) {
        throw new ChelaException("--env takes NAME=VALUE");
      }
      variables.put(assignment.substring(0, equals), assignment.substring(equals + 1));
    }
    return variables.build();
  }
}
