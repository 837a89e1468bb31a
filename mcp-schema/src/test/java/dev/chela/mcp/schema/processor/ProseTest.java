package dev.chela.mcp.schema.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.chela.mcp.schema.Compilation;
import dev.chela.mcp.schema.Fixtures;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ProseTest {
  /** Javadoc, and the prose that it becomes. */
  private static final String[][] EXAMPLES = {
    {"One line\nand   the next.", "One line and the next."},
    {"First.\n\n<p>Second.<br>Third.</p>", "First.\n\nSecond.\nThird."},
    {"First.\n\nSecond.", "First.\n\nSecond."},
    {"Use {@code Map<String, {a}> &amp;} or {@literal <b>}.", "Use Map<String, {a}> &amp; or <b>."},
    {"A {@code\nwrapped} word.", "A wrapped word."},
    {
      "See {@link java.util.List#add(int, Object)}, {@link #m0()}.",
      "See List.add(int, Object), m0()."
    },
    {
      "See {@linkplain java.util.Map#put(Object, Object) the {@code put}\nmethod}.",
      "See the put method."
    },
    {"{@return the <em>size</em>} Quick.", "Returns the size. Quick."},
    {"At most {@value #MAX}, not {@value java.lang.Byte#MAX_VALUE}.", "At most 50, not 127."},
    {
      "If a < b && c > d, a <b or List<String> or Box<B>.",
      "If a < b && c > d, a <b or List<String> or Box<B>."
    },
    {"&lt;b&gt; &amp;lt; &#64;&#x1F600; &mdash; R&D &nope;", "<b> &lt; @😀 — R&D &nope;"},
    {"<B>Bold</B><!-- hidden --> 2<sup>8</sup>", "Bold 2^8"},
    {
      "Read <a\nhref=\"https://example.com/?a=1&amp;b\">this</a>, <a href='#x'>that</a>.",
      "Read this (https://example.com/?a=1&b), that."
    },
    {
      "Modes:\n\n<ul>\n  <li>fast\n  <li><p>slow,\n sure<ol><li>a</li><li>b</li></ol>\n</ul>\n\nDone.",
      "Modes:\n\n- fast\n- slow, sure\n  1. a\n  2. b\n\nDone."
    },
    {"Modes:\n- fast\n- slow", "Modes:\n- fast\n- slow"},
    {"<table><tr><th>a</th><th>b</th></tr>\n<tr><td>1<td>2</table>", "a | b\n1 | 2"},
    {
      "Like:\n<pre>{@code\n@Tool\nif (a < b) {\n  go();\n}\n}</pre>\nSo.",
      "Like:\n\n@Tool\nif (a < b) {\n  go();\n}\n\nSo."
    },
    {"Like:\n<pre>\n  a &lt; b\n\n    c\n</pre>", "Like:\n\na < b\n\n  c"},
    {
      "Like:\n{@snippet lang=java :\n  go(); // @highlight substring=\"go\"\n    on();\n}",
      "Like:\n\ngo();\n  on();"
    },
    {"Mail me@example.com.\n@since 2\n@see String\n@author nobody", "Mail me@example.com."},
    {"@return {@code true} if it is there", "Returns true if it is there."},
    {"Counts\n@return Returns A number.", "Counts\n\nReturns a number."},
    {"Half &#xD83D; a character", "Half &#xD83D; a character"},
    {"Unclosed {@code brace", "Unclosed {@code brace"},
    {"Path C:\\temp = #1: ok!", "Path C:\\temp = #1: ok!"},
  };

  @TestFactory
  List<DynamicTest> markupBecomesProseWithEitherLineEnding(@TempDir Path folder) throws Exception {
    StringBuilder body = new StringBuilder(" {\nint MAX = 50;\n");
    for (int i = 0; i < EXAMPLES.length; i++) {
      body.append(
          "/**\n * " + EXAMPLES[i][0].replace("\n", "\n * ") + "\n */\nint m" + i + "();\n");
    }
    String source =
        "interface Lf" + body + "}\ninterface Crlf" + body.toString().replace("\n", "\r\n") + "}";
    List<DynamicTest> tests = new ArrayList<>();
    try (URLClassLoader loader = Compilation.compile(folder, source)) {
      for (String type : List.of("Lf", "Crlf")) {
        for (int i = 0; i < EXAMPLES.length; i++) {
          String prose = Fixtures.signature(loader.loadClass(type), "m" + i).description();
          String expected = EXAMPLES[i][1];
          tests.add(
              dynamicTest(
                  type + ": " + EXAMPLES[i][0], () -> assertThat(prose).isEqualTo(expected)));
        }
      }
    }
    return tests;
  }
}
