package dev.chela.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks on the docs accept what authors write, and find what is wrong. */
class DocsCheckTest {
  @TempDir Path root;
  @TempDir Path classes;

  @Test
  void blocksMayBeTypesMembersOrStatementsAndSeeEachOther() throws Exception {
    Page page =
        page(
            """
            ```java
            Note note = new Note(Color.RED);
            server.add(new Notes(Path.of(args[0])));
            McpServer server2 = McpServer.builder("a", "1").add(new Calculator()).build();
            ```
            - In a list:
              ```java
              record Note(Color color) {}

              /** Return a note. */
              @Tool
              Note note(@Nullable Duration age) { return new Note(Color.RED); }
              ```
            ```java
            package com.example;

            import dev.chela.mcp.server.Tool; // the only one of ours
            import java.nio.file.Path;

            public enum Color { RED }

            public class Notes {
              Notes(Path folder) { folder.getFileName(); }

              /** Count the notes. */
              @Tool
              public int count() { return 0; }
            }
            ```
            ```java
            McpClient client = McpClient.connect(transport);
            ```
            ```javascript
            not java
            ```
            """);
    assertThat(SnippetCheck.problems(page, classes)).isEmpty();
  }

  @Test
  void aCompileErrorNamesThePageAndLine() throws Exception {
    Page page = page("# Title\n\n```java\nclient.listTools();\nclient.lostTools();\n```\n");
    assertThat(SnippetCheck.problems(page, classes))
        .singleElement()
        .asString()
        .startsWith("page.md:5: cannot find symbol");
  }

  @Test
  void aSyntaxErrorIsReportedWhereItIs() throws Exception {
    Page page = page("```java\nint one() {\n  return 1;\n}\nint two() {\n  return 2\n}\n```\n");
    assertThat(SnippetCheck.problems(page, classes)).containsExactly("page.md:6: ';' expected");
  }

  @Test
  void aBlockWithImportsMustHaveThemAll() throws Exception {
    Page page = page("```java\nimport java.util.List;\n\nList<Duration> none = List.of();\n```\n");
    assertThat(SnippetCheck.problems(page, classes))
        .singleElement()
        .asString()
        .startsWith("page.md:4: cannot find symbol");
  }

  @Test
  void aToolThatCannotBeServedIsFound() throws Exception {
    Page page = page("Text\n```java\n/** Stop. */\n@Tool\nvoid stop(Thread thread) {}\n```\n");
    assertThat(SnippetCheck.problems(page, classes))
        .singleElement()
        .asString()
        .startsWith("page.md:3: ")
        .contains("thread");
  }

  @Test
  void linksMustLeadToAFileAndAHeading() throws IOException {
    Files.writeString(root.resolve("other page.md"), "# The `run` command, again\n");
    Page page =
        page(
            """
            # Top
            [a](other%20page.md#the-run-command-again) [b](#top) [c](http://127.0.0.1/) `[d](no)`
            [e](absent.md)
            [f](other%20page.md#top)
            ![g](../)
            """);
    assertThat(page.brokenLinks())
        .containsExactly(
            "page.md:3: broken link to absent.md",
            "page.md:4: broken link to other%20page.md#top",
            "page.md:5: broken link to ../");
  }

  private Page page(String markdown) throws IOException {
    return new Page(root, Files.writeString(root.resolve("page.md"), markdown));
  }
}
