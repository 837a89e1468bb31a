package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.cli.commands.Cli;
import dev.chela.cli.console.LogFormat;
import dev.chela.openclaw.bridge.Bridge;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.gateway.GatewayAddress;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Serve OpenClaw's conversations to an MCP client, over stdio.",
    footer = {
      "%nExamples:",
      "  chela mcp serve",
      "  chela mcp serve --url wss://gateway.example.com --token-file token --read-only"
    })
final class McpServe extends GroupCommand {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The Gateway's ws:// or wss:// URL; the default is the config's.")
  private @Nullable String url;

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      description = "The Gateway's token. Other users can see a command line, so prefer a file.")
  private @Nullable String token;

  @Option(names = "--token-file", paramLabel = "FILE", description = "Holds the Gateway's token.")
  private @Nullable Path tokenFile;

  @Option(names = "--password", paramLabel = "PASSWORD", description = "The Gateway's password.")
  private @Nullable String password;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Holds the Gateway's password.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--tls-fingerprint",
      paramLabel = "SHA256",
      description = "Accept this certificate, and no other.")
  private @Nullable String fingerprint;

  @Option(
      names = "--claude-channel-mode",
      paramLabel = "MODE",
      description = "auto (the default), on or off.")
  private String channelMode = "auto";

  @Option(
      names = "--permission-conversation",
      paramLabel = "SESSION_KEY",
      description = "Send Claude's permission requests to this conversation.")
  private @Nullable String permissionConversation;

  @Option(
      names = "--admin",
      description =
          "Ask for the admin scope, which shows agents' approvals and also permits config changes.")
  private boolean admin;

  @Option(names = "--read-only", description = "Leave out the tools that send or approve.")
  private boolean readOnly;

  @Override
  public Integer call() {
    LogFormat.install();
    if (!channelMode.matches("auto|on|off")) {
      throw new ChelaException("--claude-channel-mode takes auto, on or off");
    } else if (permissionConversation != null && (readOnly || channelMode.equals("off"))) {
      throw new ChelaException(
          "--permission-conversation cannot go with --read-only or --claude-channel-mode off");
    }
    Installation installation = openClaw.installation();
    // A mistake on the command line shows now. One in the config is an outage, which can be mended.
    GatewayAddress.Flags given = flags();
    if (url != null) {
      var unused = GatewayAddress.find(installation, given);
    }
    Bridge.Options options =
        new Bridge.Options(
            Bridge.ChannelMode.valueOf(channelMode.toUpperCase(Locale.ROOT)),
            readOnly,
            admin,
            permissionConversation,
            Cli.version());
    new Bridge(() -> GatewayAddress.find(installation, flags()), installation.ownFolder(), options)
        .server()
        .run();
    return OK;
  }

  private GatewayAddress.Flags flags() {
    return new GatewayAddress.Flags(
        url,
        secret("--token", token, tokenFile),
        secret("--password", password, passwordFile),
        fingerprint);
  }

  private static @Nullable String secret(String flag, @Nullable String given, @Nullable Path file) {
    if (given != null && file != null) {
      throw new ChelaException("Give " + flag + " or " + flag + "-file, not both");
    }
    return file == null ? given : TextFiles.secret(file, flag + "-file");
  }
}
