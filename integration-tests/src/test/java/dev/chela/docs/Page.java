package dev.chela.docs;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** A Markdown page, with its Java blocks and its links. */
final class Page {
  private static final Parser MARKDOWN =
      Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES).build();

  /** The text of a code block, and the page's line on which that text starts. */
  record Block(int line, String code) {}

  private final Path root;
  private final Path file;
  private final List<Node> nodes;

  Page(Path root, Path file) throws IOException {
    this.root = root;
    this.file = file;
    nodes = tree(MARKDOWN.parse(Files.readString(file))).toList();
  }

  List<Block> javaBlocks() {
    List<Block> blocks = new ArrayList<>();
    for (Node node : nodes) {
      // A block marked "java spring" is compiled in spring-tests, which alone has that class path.
      if (node instanceof FencedCodeBlock block
          && block.getInfo().matches("(?i)java\\b(?! spring).*")) {
        blocks.add(new Block(line(block) + 1, block.getLiteral()));
      }
    }
    return blocks;
  }

  /** Describes each relative link that leads to no file, or to no heading. */
  List<String> brokenLinks() throws IOException {
    List<String> problems = new ArrayList<>();
    for (Node node : nodes) {
      String target =
          node instanceof Link link
              ? link.getDestination()
              : node instanceof Image image ? image.getDestination() : null;
      if (target != null && !target.matches("\\p{Alpha}+:.*") && !leadsSomewhere(target)) {
        problems.add(at(line(node), "broken link to " + target));
      }
    }
    return problems;
  }

  /** Returns a problem with its place, in the form that editors understand. */
  String at(long line, String problem) {
    return this + ":" + line + ": " + problem;
  }

  @Override
  public String toString() {
    return root.relativize(file).toString().replace(File.separatorChar, '/');
  }

  private boolean leadsSomewhere(String target) throws IOException {
    URI link = URI.create(target.replace(" ", "%20"));
    Path linked = link.getPath().isEmpty() ? file : file.resolveSibling(link.getPath()).normalize();
    if (!linked.startsWith(root) || !Files.exists(linked)) {
      return false;
    }
    return link.getFragment() == null
        || !linked.toString().endsWith(".md")
        || new Page(root, linked).anchors().contains(link.getFragment());
  }

  /** Returns the anchors that GitHub gives the headings. */
  private Set<String> anchors() {
    Set<String> anchors = new HashSet<>();
    for (Node node : nodes) {
      if (node instanceof Heading) {
        String title = tree(node).map(Page::literal).collect(Collectors.joining());
        String slug =
            title.toLowerCase(Locale.ROOT).replaceAll("(?U)[^\\w -]", "").replace(' ', '-');
        String anchor = slug;
        for (int repeat = 1; !anchors.add(anchor); repeat++) {
          anchor = slug + "-" + repeat;
        }
      }
    }
    return anchors;
  }

  private static String literal(Node node) {
    return node instanceof Text text
        ? text.getLiteral()
        : node instanceof Code code ? code.getLiteral() : "";
  }

  private static int line(Node node) {
    return node.getSourceSpans().get(0).getLineIndex() + 1;
  }

  private static Stream<Node> tree(Node top) {
    Stream<Node> children = Stream.iterate(top.getFirstChild(), Objects::nonNull, Node::getNext);
    return Stream.concat(Stream.of(top), children.flatMap(Page::tree));
  }
}
