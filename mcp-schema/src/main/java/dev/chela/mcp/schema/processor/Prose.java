package dev.chela.mcp.schema.processor;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a piece of Javadoc into plain text. Whatever is not known markup stays as it is. */
final class Prose {
  /** Inline tags that nest deeper stay as they are, so that the compiler's stack holds. */
  private static final int MAX_DEPTH = 32;

  /** Only real element names, so that {@code List<String>} and {@code a <b} survive. */
  private static final Pattern HTML =
      Pattern.compile(
          "<!--.*?-->|<(/?)(a|b|blockquote|br|caption|cite|code|dd|dfn|div|dl|dt|em|h[1-6]|hr|i|img|kbd|li|ol|p|pre|s|samp"
              + "|small|span|strong|sub|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var)"
              + "((?:\\s+[\\w-]+\\s*=\\s*(?:\"[^\"]*\"|'[^']*'|[^\\s>]+))*+)\\s*/?>",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private static final Pattern HREF =
      Pattern.compile("(?i)href\\s*=\\s*[\"']?((?:https?://|mailto:)[^\"'\\s]+)");
  private static final Pattern ENTITY =
      Pattern.compile("&(?:#(\\d{1,7})|#[xX](\\p{XDigit}{1,6})|(\\w+));");
  private static final Pattern INLINE_TAG = Pattern.compile("\\{@(\\w+)[ \\t]?");
  private static final Pattern LINK =
      Pattern.compile("\\s*([^\\s(]*(?:\\([^)]*\\))?)\\s*(.*)", Pattern.DOTALL);
  private static final Pattern BLANK_LINE = Pattern.compile("\\n[ \\t]*\\n");
  private static final Pattern MARKDOWN_CODE =
      Pattern.compile("(`++)(?:.*?(?<!`)\\1)?|(~{3,}+)(?:.*?(?<!~)\\2)?", Pattern.DOTALL);
  private static final Pattern PLAIN_ITEM = Pattern.compile("\\n[ \\t]*(?=(?:-|\\d{1,2}\\.) \\S)");

  /** Each entity's name, followed by the one character that it stands for. */
  private static final List<String> ENTITIES =
      List.of(
          ("lt<,gt>,amp&,quot\",apos',nbsp ,commat@,ndash–,mdash—,hellip…,lsquo‘,rsquo’,ldquo“,rdquo”,laquo«,raquo»,le≤,ge≥,ne≠,times×,"
                  + "divide÷,minus−,plusmn±,deg°,micro\u00b5,middot·,bull•,infin∞,larr←,rarr→,copy©,reg®,trade™,sect§,euro€,pound£,yen¥,"
                  + "cent¢,sup2²,sup3³,aumlä,oumlö,uumlü,AumlÄ,OumlÖ,UumlÜ,szligß,eacuteé,egraveè,agraveà,ccedilç,ntildeñ")
              .split(","));

  private final boolean markdown;
  private final String inherited;
  private final Function<String, Optional<String>> constants;
  private final StringBuilder out = new StringBuilder();

  /** For each open list, the number of its next item, or 0 if it has bullets. */
  private final Deque<Integer> lists = new ArrayDeque<>();

  /** Where the open {@code <pre>} starts in the output, or -1. */
  private int preformatted = -1;

  /** Where the text of the latest list item starts in the output. */
  private int itemStart = -1;

  private String linkTarget = "";

  /** How many inline tags are open. */
  private int depth;

  Prose(boolean markdown, String inherited, Function<String, Optional<String>> constants) {
    this.markdown = markdown;
    this.inherited = inherited;
    this.constants = constants;
  }

  String from(String text) {
    convert(text);
    return out.toString().strip();
  }

  /** Returns whether the text stops inside a {@code <pre>} or an inline tag. */
  static boolean endsInCode(String text) {
    StringBuilder outside = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      if (!text.startsWith("{@", i)) {
        outside.append(Character.toLowerCase(text.charAt(i)));
      } else if ((i = closingBrace(text, i)) < 0) {
        return true;
      }
    }
    return outside.lastIndexOf("<pre>") > outside.lastIndexOf("</pre>");
  }

  private static int closingBrace(String text, int from) {
    int depth = 0;
    for (int i = from; i < text.length(); i++) {
      if (text.charAt(i) == '{') {
        depth++;
      } else if (text.charAt(i) == '}' && --depth == 0) {
        return i;
      }
    }
    return -1;
  }

  private void convert(String text) {
    for (int i = 0; i < text.length(); ) {
      int next = markup(text, i);
      if (next < 0) {
        write(text.substring(i, i + 1));
        next = i + 1;
      }
      i = next;
    }
  }

  /** Writes the markup that starts here and returns where it ends, or -1 if there is none. */
  private int markup(String text, int at) {
    Matcher found = match(INLINE_TAG, text, at);
    int close = found == null || depth == MAX_DEPTH ? -1 : closingBrace(text, at);
    if (found != null && close >= 0) {
      depth++;
      inlineTag(found.group(1), text.substring(found.end(), close));
      depth--;
      return close + 1;
    } else if (markdown) {
      found = match(MARKDOWN_CODE, text, at);
      if (found != null) {
        write(found.group());
      }
    } else if ((found = match(HTML, text, at)) != null) {
      if (isTypeArgument(text, found)) {
        write(found.group());
      } else if (found.group(2) != null) {
        element(found.group(2).toLowerCase(Locale.ROOT), found.group(1).isEmpty(), found.group(3));
      }
    } else if ((found = match(ENTITY, text, at)) != null) {
      write(entity(found));
    } else if (preformatted < 0
        && lists.isEmpty()
        && (found = match(BLANK_LINE, text, at)) != null) {
      endLine(2);
      return found.end() - 1;
    } else if (preformatted < 0 && (found = match(PLAIN_ITEM, text, at)) != null) {
      endLine(1);
    }
    return found == null ? -1 : found.end();
  }

  private static @Nullable Matcher match(Pattern pattern, String text, int at) {
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    return matcher.lookingAt() ? matcher : null;
  }

  private static boolean isTypeArgument(String text, Matcher tag) {
    return tag.group().matches("<[A-Z]>")
        && tag.start() > 0
        && Character.isLetter(text.charAt(tag.start() - 1));
  }

  private void inlineTag(String name, String content) {
    switch (name) {
      case "code", "literal" -> write(content);
      case "inheritDoc" -> out.append(inherited);
      case "docRoot" -> {}
      case "value" ->
          write(constants.apply(content.strip()).orElseGet(() -> reference(content.strip())));
      case "link", "linkplain" -> {
        Matcher link = Objects.requireNonNull(match(LINK, content, 0));
        if (link.group(2).isBlank()) {
          write(reference(link.group(1)));
        } else {
          convert(link.group(2).strip());
        }
      }
      case "return" -> {
        write("Returns ");
        convert(content.strip());
        write(content.strip().endsWith(".") ? "" : ".");
      }
      case "snippet" -> {
        Matcher body = Pattern.compile(":[ \\t]*\\n").matcher(content);
        if (body.find()) {
          block(
              content
                  .substring(body.end())
                  .replaceAll(
                      "(?<![ \\t])[ \\t]*// *@(highlight|replace|link|start|end)\\b.*", ""));
        }
      }
      default -> convert(content);
    }
  }

  /** Shortens {@code java.util.List#add(Object)} to {@code List.add(Object)}. */
  private static String reference(String target) {
    return target
        .replaceFirst("^([\\w.]+/)?(?:\\p{Ll}\\w*\\.)++(?=\\p{Lu})", "")
        .replaceFirst("^#", "")
        .replace('#', '.');
  }

  private void element(String name, boolean opens, String attributes) {
    switch (name) {
      case "p", "div", "blockquote", "table", "dl", "hr", "h1", "h2", "h3", "h4", "h5", "h6" ->
          endLine(lists.isEmpty() ? 2 : 1);
      case "br", "tr", "dt", "dd", "caption" -> endLine(1);
      case "td", "th" -> write(opens && !atLineStart() ? " | " : "");
      case "sup" -> write(opens ? "^" : "");
      case "ul", "ol" -> {
        if (opens) {
          lists.push(name.equals("ol") ? 1 : 0);
        } else {
          lists.poll();
        }
        endLine(!opens && lists.isEmpty() ? 2 : 1);
      }
      case "li" -> {
        if (opens) {
          item();
        }
      }
      case "pre" -> {
        if (opens) {
          preformatted = out.length();
        } else if (preformatted >= 0) {
          String code = out.substring(preformatted);
          out.setLength(preformatted);
          preformatted = -1;
          block(code);
        }
      }
      case "a" -> {
        if (!opens && !linkTarget.isEmpty() && !out.toString().endsWith(linkTarget)) {
          write(" (" + linkTarget + ")");
        }
        Matcher href = HREF.matcher(attributes);
        linkTarget = href.find() ? href.group(1).replace("&amp;", "&") : "";
      }
      default -> {}
    }
  }

  private void item() {
    itemStart = -1;
    endLine(1);
    int number = lists.isEmpty() ? 0 : lists.pop();
    out.append("  ".repeat(lists.size())).append(number == 0 ? "- " : number + ". ");
    lists.push(number == 0 ? 0 : number + 1);
    itemStart = out.length();
  }

  private static String entity(Matcher entity) {
    String name = entity.group(3);
    if (name == null) {
      int code =
          entity.group(1) != null
              ? Integer.parseInt(entity.group(1))
              : Integer.parseInt(entity.group(2), 16);
      return Character.isValidCodePoint(code) && Character.getType(code) != Character.SURROGATE
          ? Character.toString(code)
          : entity.group();
    }
    return ENTITIES.stream()
        .filter(known -> known.length() == name.length() + 1 && known.startsWith(name))
        .map(known -> known.substring(name.length()))
        .findFirst()
        .orElse(entity.group());
  }

  /** Writes code as a paragraph, with its own lines and indentation. */
  private void block(String code) {
    endLine(2);
    out.append(code.replaceFirst("^\\s*\\n", "").stripTrailing().stripIndent());
    endLine(2);
  }

  /** Writes text, joining its lines unless their layout matters. */
  private void write(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (markdown || preformatted >= 0 || !Character.isWhitespace(c)) {
        out.append(c);
      } else if (!atLineStart() && out.charAt(out.length() - 1) != ' ') {
        out.append(' ');
      }
    }
  }

  private boolean atLineStart() {
    return out.isEmpty() || out.charAt(out.length() - 1) == '\n';
  }

  /** Ends the output with at least this many line breaks. */
  private void endLine(int breaks) {
    if (preformatted >= 0) {
      out.append('\n');
    } else if (out.length() != itemStart) {
      int had = 0;
      while (!out.isEmpty() && Character.isWhitespace(out.charAt(out.length() - 1))) {
        had += out.charAt(out.length() - 1) == '\n' ? 1 : 0;
        out.setLength(out.length() - 1);
      }
      out.append("\n".repeat(Math.max(breaks, Math.min(had, 2))));
    }
  }
}
