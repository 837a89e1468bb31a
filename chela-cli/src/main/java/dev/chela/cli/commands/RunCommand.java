package dev.chela.cli.commands;

import dev.chela.cli.ChelaException;
import dev.chela.cli.Folders;
import dev.chela.cli.console.Console;
import dev.chela.cli.source.SourceFile;
import dev.chela.cli.targets.Urls;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    customSynopsis = "chela run [OPTIONS] FILE.java",
    description = {
      "Serve one source file, with no build file.",
      "",
      "Calls the file's main method if it has one, or else serves its annotated classes.",
      ""
    },
    footer = {
      "%nExamples:",
      "  chela run Calculator.java",
      "  chela run Calculator.java --transport streamable-http --port 8080",
      "  chela run Orders.java --classpath 'lib/*'"
    })
final class RunCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "FILE.java", description = "The source file.")
  private String file = "";

  @Option(
      names = "--store",
      paramLabel = "URL",
      description = "Share sessions and tasks with other nodes, through redis://HOST:PORT.")
  private @Nullable String store;

  @Mixin private ServeOptions serving = new ServeOptions();

  @Option(
      names = "--allow-unauthenticated",
      description = "Listen beyond loopback although the server checks nobody.")
  private boolean allowUnauthenticated;

  /** Taken only to be refused with a reason. */
  @Option(
      names = {"-H", "--header"},
      hidden = true)
  private List<String> headers = new ArrayList<>();

  private final OptionSpec libraries = Options.classPath();
  @Mixin CommandSpec libraryOption = CommandSpec.create().addOption(libraries);

  RunCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    if (Urls.isUrl(file) || !headers.isEmpty()) {
      throw new ChelaException(
          "run serves a .java file. To serve a server at a URL, with or without --header, use chela proxy; to try it, chela call or chela inspect.");
    } else if (!file.toLowerCase(Locale.ROOT).endsWith(".java")) {
      throw new ChelaException(
          "run takes a .java file, but got " + Json.describe(Secrets.mask(file)));
    }
    List<String> args = serving.arguments();
    if (store != null) {
      args.addAll(List.of("--store", store));
    }
    if (allowUnauthenticated) {
      args.add("--allow-unauthenticated");
    }
    console.busy("Compiling " + file);
    var program =
        SourceFile.compile(
            Path.of(file), Options.paths(libraries), Folders.cache(console.environment));
    console.clearStatus();
    program.run(args.toArray(new String[0]));
    return Cli.OK;
  }
}
