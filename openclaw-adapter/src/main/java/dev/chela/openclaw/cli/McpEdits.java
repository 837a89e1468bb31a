package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.Folders;
import dev.chela.cli.targets.ShellWords;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.config.Json5;
import dev.chela.openclaw.registry.EntryRules;
import dev.chela.openclaw.registry.Imports;
import dev.chela.openclaw.registry.Masking;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.Wrapping;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The small commands under {@code chela mcp} that change the registry. */
final class McpEdits {
  private McpEdits() {}

  @Command(
      description = "Save a whole entry, without connecting. A mask from show keeps what is saved.",
      footer = {"%nExample:", "  chela mcp set docs '{\"url\": \"https://example.com/mcp\"}'"})
  static final class Replace extends McpCommand.Named {
    @Parameters(index = "1", paramLabel = "JSON")
    private String json = "";

    @Override
    int run(Registry registry) {
      if (!(Json5.parse(json, "The entry") instanceof JsonObject entry)) {
        throw new ChelaException("The entry must be a JSON object");
      } else if (entry.containsKey("mcpServers")) {
        throw new ChelaException(
            "Give one entry, from inside mcpServers; or save the text in a file, and run chela mcp import");
      }
      save(
          registry,
          name,
          now -> EntryRules.canonical(Masking.unmask(entry, now.entries().object(name))));
      print("Saved MCP server " + Json.write(name) + " to " + registry.installation() + ".");
      return OK;
    }
  }

  @Command(
      description = "Remove a server.",
      footer = {"%nExample:", "  chela mcp unset docs"})
  static final class Unset extends McpCommand.Named {
    @Override
    int run(Registry registry) {
      save(registry, registry.server(name).name(), now -> null);
      print("Removed MCP server " + Json.write(name) + " from " + registry.installation() + ".");
      return OK;
    }
  }

  @Command(
      description = "Choose which of a server's tools are offered.",
      footer = {
        "%nExamples:",
        "  chela mcp tools files --include 'read_*,list_*'",
        "  chela mcp tools files --clear"
      })
  static final class Tools extends McpCommand.Named {
    @Option(
        names = "--include",
        paramLabel = "CSV",
        description = "Offer only these; * stands for any text.")
    private @Nullable String include;

    @Option(names = "--exclude", paramLabel = "CSV", description = "Withhold these.")
    private @Nullable String exclude;

    @Option(names = "--clear", description = "Drop the filter.")
    private boolean clear;

    @Override
    int run(Registry registry) {
      if (!clear && include == null && exclude == null) {
        throw new ChelaException(
            "Give --include, --exclude or --clear. chela mcp probe lists the tools.");
      }
      edit(registry, name, server -> filtered(server.written()));
      print(
          "Updated MCP tool selection for %s in %s."
              .formatted(Json.write(name), registry.installation()));
      return OK;
    }

    private JsonObject filtered(JsonObject entry) {
      return clear
          ? entry.without("toolFilter")
          : entry.with(
              "toolFilter",
              EntryOptions.builder(entry.object("toolFilter"))
                  .putOptional("include", sorted("--include", include))
                  .putOptional("exclude", sorted("--exclude", exclude))
                  .build());
    }

    private static @Nullable List<String> sorted(String option, @Nullable String csv) {
      List<String> names = EntryOptions.names(option, csv);
      return names == null ? null : names.stream().distinct().sorted(ALPHABETICAL).toList();
    }
  }

  @Command(
      description =
          "Take the servers of Claude Desktop, Claude Code, Cursor, VS Code or mcporter. Saved ones are kept.",
      footer = {"%nExample:", "  chela mcp import .cursor/mcp.json"})
  static final class Import extends McpCommand {
    @Parameters(paramLabel = "FILE")
    private String file = "";

    @Override
    int run(Registry registry) {
      Imports found = new Imports(Path.of(file), Folders.home(console.environment));
      List<String> saved = new ArrayList<>();
      List<String> warnings = new ArrayList<>(found.caveats());
      List<String> refused = new ArrayList<>();
      registry.update(
          now -> {
            JsonObject.Builder entries = JsonObject.builder();
            for (String name : found.names()) {
              try {
                Imports.Converted converted = found.convert(name);
                SavedServer server = now.entry(name, converted.entry());
                EntryRules.requireEffective(server, now.entry(name, null));
                if (server.transport() == null) {
                  throw new ChelaException("it has no command or url");
                } else if (!now.entries().containsKey(name)) {
                  entries.put(name, server.written());
                  String remarks = String.join("; ", converted.remarks());
                  saved.add(name + (remarks.isEmpty() ? "" : ": " + remarks));
                  server.fragileUrl().ifPresent(warnings::add);
                  for (String variable : server.unsetVariables()) {
                    warnings.add(
                        Json.write(name) + " will not start until " + variable + " is set");
                  }
                } else if (!server.written().equals(now.entries().get(name))) {
                  throw new ChelaException("another server is saved under that name");
                } else {
                  console.warn(Json.write(name) + " is saved already");
                }
              } catch (ChelaException e) {
                refused.add("Skipped " + Json.write(name) + ": " + e.getMessage());
              }
            }
            return entries.build();
          });
      print(
          "Imported %s of %s to %s."
              .formatted(saved.size(), found.names().size(), registry.installation()));
      saved.forEach(name -> print("- " + name));
      warnings.forEach(console::warn);
      refused.forEach(console::warn);
      return refused.isEmpty() ? OK : FAILED;
    }
  }

  @Command(
      description =
          "Have OpenClaw reach a server through chela proxy, in any revision and with Chela's sign-in.",
      footer = {"%nExample:", "  chela mcp wrap docs"})
  static final class Wrap extends McpCommand.Named {
    @Override
    int run(Registry registry) {
      save(
          registry,
          name,
          now -> {
            SavedServer server = now.server(name).direct();
            server.requireValid();
            return Wrapping.wrap(server);
          });
      print(
          (registry.server(name).isEnabled()
                  ? "OpenClaw now reaches "
                  : "Once it is enabled, OpenClaw reaches ")
              + Json.write(name)
              + " through chela proxy. To undo that: chela mcp unwrap "
              + ShellWords.quote(name));
      return OK;
    }
  }

  @Command(
      description = "Undo wrap.",
      footer = {"%nExample:", "  chela mcp unwrap docs"})
  static final class Unwrap extends McpCommand.Named {
    @Override
    int run(Registry registry) {
      if (!registry.server(name).isWrapped()) {
        throw new ChelaException(Json.write(name) + " is not wrapped");
      }
      save(registry, name, now -> now.server(name).direct().written());
      print("OpenClaw now reaches " + Json.write(name) + " directly.");
      return OK;
    }
  }

  @Command(
      description = "Have running Chela processes connect to their servers afresh.",
      footer = {"%nExample:", "  chela mcp reload"})
  static final class Reload extends McpCommand {
    @Override
    int run(Registry registry) {
      registry.requestReload();
      print(
          "Running Chela processes will connect afresh on their next use. An OpenClaw Gateway follows the config by itself, and is not affected.");
      return OK;
    }
  }
}
