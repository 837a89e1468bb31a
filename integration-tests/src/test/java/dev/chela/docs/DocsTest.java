package dev.chela.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The docs' Java compiles, and their links lead somewhere. */
class DocsTest {
  static List<Page> pages() throws IOException {
    List<Page> pages = new ArrayList<>();
    try (Stream<Path> top = Files.list(Checkout.ROOT);
        Stream<Path> docs = Files.walk(Checkout.ROOT.resolve("docs"))) {
      for (Path file : Stream.concat(top, docs).sorted().toList()) {
        if (file.toString().endsWith(".md")) {
          pages.add(new Page(Checkout.ROOT, file));
        }
      }
    }
    return pages;
  }

  @ParameterizedTest
  @MethodSource("pages")
  void javaBlocksCompileAndTheirToolsCanBeServed(Page page, @TempDir Path classes)
      throws Exception {
    assertThat(SnippetCheck.problems(page, classes)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void relativeLinksResolve(Page page) throws IOException {
    assertThat(page.brokenLinks()).isEmpty();
  }
}
