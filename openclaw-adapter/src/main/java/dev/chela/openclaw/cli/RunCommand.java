package dev.chela.openclaw.cli;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.internal.Secrets;
import dev.chela.openclaw.ChelaException;
import dev.chela.openclaw.Folders;
import dev.chela.openclaw.source.SourceFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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
      "  chela run Orders.java --classpath 'lib/*'"
    })
final class RunCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "FILE.java", description = "The source file.")
  private String file = "";

  @Option(
      names = "--transport",
      paramLabel = "NAME",
      description = "How to serve; the default is stdio.")
  private @Nullable String transport;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address that a network transport listens on.")
  private @Nullable String host;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port that a network transport listens on.")
  private @Nullable String port;

  @Mixin private LibraryOption libraries = new LibraryOption();

  RunCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    if (!file.toLowerCase(Locale.ROOT).endsWith(".java")) {
      throw new ChelaException(
          "run takes a .java file, but got " + Json.describe(Secrets.mask(file)));
    }
    // The server checks these, so that they mean the same however it is started.
    List<String> args = new ArrayList<>();
    pass("--transport", transport, args);
    pass("--host", host, args);
    pass("--port", port, args);
    SourceFile.compile(Path.of(file), libraries.paths(), Folders.cache(console.environment))
        .run(args.toArray(new String[0]));
    return Chela.OK;
  }

  private static void pass(String option, @Nullable String value, List<String> args) {
    if (value != null) {
      args.addAll(List.of(option, value));
    }
  }
}
