package dev.chela.conformance;

import dev.chela.mcp.protocol.JsonObject;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** What both ends of the skills extension work out from a skill's files. */
final class SkillFiles {
  private static final Pattern FRONTMATTER = Pattern.compile("(?s)---\\R(.*?)\\R---(\\R|$)");

  private SkillFiles() {}

  /** Returns a file as a skill's entry lists it. */
  static JsonObject describe(String uri, byte[] file) {
    try {
      String hash = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(file));
      return JsonObject.of("uri", uri, "digest", "sha256:" + hash, "size", file.length);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns the YAML at the top of a {@code SKILL.md}; empty if there is none. */
  static JsonObject frontmatter(String manifest) {
    Matcher yaml = FRONTMATTER.matcher(manifest);
    return yaml.lookingAt()
        ? JsonObject.parse(YAMLMapper.shared().readTree(yaml.group(1)).toString())
        : JsonObject.EMPTY;
  }
}
