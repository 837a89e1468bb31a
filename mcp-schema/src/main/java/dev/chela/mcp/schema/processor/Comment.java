package dev.chela.mcp.schema.processor;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One documentation comment, split into its description and block tags. */
final class Comment {
  private static final Pattern BLOCK_TAG = Pattern.compile("\\s*@\\p{Alpha}.*");
  private static final Pattern FENCE = Pattern.compile("\\s*(```|~~~).*");
  private static final Pattern RETURN_LEAD =
      Pattern.compile("(?i:returns? )?(?:(The|An?|True|Whether) )?");

  private static final Pattern SECTION =
      Pattern.compile(
          "(?im)^[ \\t*]*[-*]{2,}[ \\t]*([GS]ETTER|WITH(?:ER|BY)?)[ \\t]*[-*]{2,}[ \\t]*$");

  /** The description, then each block tag from its {@code @} on. */
  private final List<String> parts = new ArrayList<>();

  private final boolean markdown;
  private final Function<String, Optional<String>> constants;

  Comment(String text, boolean markdown, Function<String, Optional<String>> constants) {
    this.markdown = markdown;
    this.constants = constants;
    StringBuilder part = new StringBuilder();
    boolean fenced = false;
    for (String line : text.lines().toList()) {
      fenced ^= markdown && FENCE.matcher(line).matches();
      // An annotation in an example is no block tag.
      if (BLOCK_TAG.matcher(line).matches() && !fenced && !Prose.endsInCode(part.toString())) {
        parts.add(part.toString());
        part = new StringBuilder(line.strip());
      } else {
        part.append(line);
      }
      part.append('\n');
    }
    parts.add(part.toString());
  }

  /** Returns what follows a line of Lombok's such as "-- GETTER --"; "" is the part before any. */
  Comment section(String name) {
    String text = String.join("", parts);
    Matcher heading = SECTION.matcher(text);
    String current = "";
    int start = 0;
    while (heading.find()) {
      if (current.equalsIgnoreCase(name)) {
        return new Comment(text.substring(start, heading.start()), markdown, constants);
      }
      current = heading.group(1);
      start = heading.end();
    }
    return new Comment(
        current.equalsIgnoreCase(name) ? text.substring(start) : "", markdown, constants);
  }

  String description(String inherited) {
    return prose(parts.get(0), inherited);
  }

  String parameter(String name, String inherited) {
    return prose(tag("@param\\s+" + Pattern.quote(name) + "\\s+(?:- )?"), inherited);
  }

  /** Returns the words that follow "Returns", unless the description has said them. */
  String returns(String inherited) {
    if (parts.get(0).contains("{@return")) {
      return "";
    }
    Matcher lead = RETURN_LEAD.matcher(prose(tag("@return\\s"), inherited));
    return lead.replaceFirst(
        found -> found.group(1) == null ? "" : found.group(1).toLowerCase(Locale.ROOT) + " ");
  }

  private String tag(String start) {
    Pattern pattern = Pattern.compile(start);
    for (String part : parts.subList(1, parts.size())) {
      Matcher matcher = pattern.matcher(part);
      if (matcher.lookingAt()) {
        return part.substring(matcher.end());
      }
    }
    return "";
  }

  private String prose(String text, String inherited) {
    return text.isBlank() ? inherited : new Prose(markdown, inherited, constants).from(text);
  }
}
