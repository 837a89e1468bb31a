package dev.chela.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.ChelaException;
import dev.chela.cli.Folders;
import dev.chela.cli.console.Console;
import dev.chela.cli.console.LogFormat;
import dev.chela.cli.pages.PageBackend;
import dev.chela.cli.pages.PageServer;
import dev.chela.cli.source.CompileException;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.internal.secrets.PrivateFiles;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that serve a page until they are interrupted. */
public abstract class PageCommand implements Callable<Integer>, PageBackend {
  final Console console;
  final Host host;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port on 127.0.0.1; the default is a free one.")
  private int port;

  @Option(names = "--no-open", description = "Only print the address.")
  private boolean noOpen;

  protected PageCommand(Console console, Host host) {
    this.host = host;
    this.console = console;
  }

  @Command(
      customSynopsis = "chela dev [OPTIONS] TARGET",
      description = {
        "Open a server in the inspector, and reload it whenever its file is saved.",
        "",
        TargetOptions.HELP,
        ""
      },
      footer = {"%nExample:", "  chela dev Calculator.java"})
  static final class Dev extends PageCommand {
    @Parameters(hidden = true)
    private List<String> words = new ArrayList<>();

    private final TargetOptions target = new TargetOptions(host);
    @Mixin CommandSpec targetOptions = target.spec();
    private String name = "";

    Dev(Console console, Host host) {
      super(console, host);
    }

    @Override
    public Integer call() throws InterruptedException {
      List<String> extra = target.after(words);
      if (!extra.isEmpty()) {
        throw new ChelaException(
            "dev takes one target, but also got " + Json.describe(Secrets.mask(extra.get(0))));
      }
      try {
        name = target.resolve(words, console).name();
      } catch (CompileException shownInThePage) {
        name = words.get(0);
      }
      return super.call();
    }

    @Override
    public String onlyTarget() {
      return name;
    }

    @Override
    public Subject subject(String unused, Consumer<String> log) {
      return subject(target, words, log);
    }
  }

  @Override
  public Integer call() throws InterruptedException {
    LogFormat.install();
    PageServer pages = new PageServer(this, port);
    Runtime.getRuntime().addShutdownHook(new Thread(pages::close, "chela-pages-stop"));
    console.print(
        "Open "
            + pages.url()
            + "\nAnyone on this machine who has that address can use it. Ctrl-C ends it.");
    if (console.interactive && !noOpen) {
      browse(pages.url());
    }
    new CountDownLatch(1).await();
    return Cli.OK;
  }

  @Override
  public Subject subject(String name, Consumer<String> log) {
    return subject(TargetOptions.forSavedNames(host), List.of(name), log);
  }

  final Subject subject(TargetOptions target, List<String> words, Consumer<String> log) {
    Console own = consoleFor(log, log);
    own.verbose = true;
    return new Subject() {
      @Override
      public McpClient.Builder client(UnaryOperator<ClientTransport> tap) {
        return target.resolve(words, own, tap).client();
      }

      @Override
      public @Nullable Path file() {
        return target.isFile(words) ? Path.of(words.get(0)) : null;
      }

      @Override
      public String mask(String text) {
        return own.mask(text);
      }
    };
  }

  /** Returns a console that gives each printed line to a listener. */
  protected final Console consoleFor(Consumer<String> out, Consumer<String> err) {
    return new Console(
        InputStream.nullInputStream(), lines(out), lines(err), false, false, console.environment);
  }

  private static OutputStream lines(Consumer<String> listener) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    return new OutputStream() {
      @Override
      public void write(int next) {
        if (next == '\n') {
          listener.accept(line.toString(UTF_8).stripTrailing());
          line.reset();
        } else {
          line.write(next);
        }
      }
    };
  }

  /** Other users can read a command line, so the browser is given a private file that redirects. */
  private void browse(URI url) {
    Path folder = Folders.cache(console.environment);
    Path file = folder.resolve("open-" + ProcessHandle.current().pid() + ".html");
    String system = System.getProperty("os.name");
    try {
      PrivateFiles.createFolder(folder);
      PrivateFiles.replace(
          file,
          ("<!doctype html><meta http-equiv=refresh content='0;url=" + url + "'>").getBytes(UTF_8));
      file.toFile().deleteOnExit();
      ProcessBuilder browser =
          new ProcessBuilder(
                  system.startsWith("Windows")
                      ? "explorer"
                      : system.startsWith("Mac") ? "open" : "xdg-open",
                  file.toString())
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD);
      host.withholdSecrets(browser.environment(), browser.command());
      browser.start();
    } catch (IOException noBrowser) {
      // The address has been printed.
    }
  }
}
