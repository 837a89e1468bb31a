package dev.chela.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import java.util.List;

/** Lists and loads skills, an extension that the SDK does not have, with plain requests. */
record SkillClient(McpClient client) {
  List<JsonObject> list() {
    return client.request("skills/list", JsonObject.EMPTY).objects("skills", entry -> entry);
  }

  /** Reads a skill's manifest and then its other files, and stops at one that is not as listed. */
  void load(JsonObject skill) {
    String manifest = skill.string("uri", "");
    if (!SkillFiles.frontmatter(read(skill, manifest)).equals(skill.object("frontmatter"))) {
      throw new IllegalStateException(manifest + " does not have the listed frontmatter");
    }
    for (String uri : skill.objects("resources", file -> file.string("uri", ""))) {
      if (!uri.equals(manifest)) {
        read(skill, uri);
      }
    }
  }

  private String read(JsonObject skill, String uri) {
    byte[] file = client.readResource(uri).get(0).bytes();
    if (!skill.list("resources").contains(SkillFiles.describe(uri, file))) {
      throw new IllegalStateException(uri + " does not have the listed size and digest");
    }
    return new String(file, UTF_8);
  }
}
