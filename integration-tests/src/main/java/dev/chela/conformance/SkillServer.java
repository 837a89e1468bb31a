package dev.chela.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.server.Resource;
import java.util.List;
import java.util.Map;

/**
 * Serves one skill. The SDK does not have the skills extension, so this shows how to add one: an
 * interceptor declares it and answers its methods.
 */
final class SkillServer implements Interceptor {
  private static final String FOLDER = "skill://tide-tables";
  private static final String MANIFEST = FOLDER + "/SKILL.md";
  private static final String TERMS = FOLDER + "/references/terms.md";
  private static final String NAME = "tide-tables";
  private static final String DESCRIPTION = "Read a tide table";
  private static final String MARKDOWN = "text/markdown";

  private static final Map<String, List<JsonObject>> FOLDERS =
      Map.of(
          FOLDER,
          List.of(
              child(MANIFEST, NAME, MARKDOWN),
              child(FOLDER + "/references", "references", "inode/directory")),
          FOLDER + "/references",
          List.of(child(TERMS, "terms", MARKDOWN)));

  @Resource(value = MANIFEST, name = NAME, description = DESCRIPTION, mimeType = MARKDOWN)
  String manifest() {
    return "---\nname: %s\ndescription: %s\n---\nFind the day, then see references/terms.md.\n"
        .formatted(NAME, DESCRIPTION);
  }

  /** The terms in a tide table. */
  @Resource(value = TERMS, mimeType = MARKDOWN)
  String terms() {
    return "HW is high water, and LW is low water.\n";
  }

  @Override
  public JsonObject intercept(Invocation call, Chain next) {
    String uri = call.params().string("uri", "");
    return switch (call.method()) {
      case "initialize", "server/discover" -> declared(next.proceed(call));
      case "skills/list" -> cacheable("skills", List.of(entry()));
      case "skills/get" -> {
        if (!uri.equals(MANIFEST)) {
          throw RpcException.invalidParams("There is no skill " + uri);
        }
        yield cacheable("skill", entry());
      }
      case "resources/directory/read" -> {
        if (!FOLDERS.containsKey(uri)) {
          throw RpcException.invalidParams("There is no directory " + uri);
        }
        yield JsonObject.of("resources", FOLDERS.get(uri));
      }
      default -> next.proceed(call);
    };
  }

  private JsonObject entry() {
    List<JsonObject> files =
        List.of(
            SkillFiles.describe(MANIFEST, manifest().getBytes(UTF_8)),
            SkillFiles.describe(TERMS, terms().getBytes(UTF_8)));
    return JsonObject.of(
        "uri", MANIFEST, "frontmatter", SkillFiles.frontmatter(manifest()), "resources", files);
  }

  private static JsonObject declared(JsonObject introduction) {
    JsonObject capabilities = introduction.object("capabilities");
    JsonObject extensions =
        capabilities
            .object("extensions")
            .with("io.modelcontextprotocol/skills", JsonObject.of("directoryRead", true));
    return introduction.with("capabilities", capabilities.with("extensions", extensions));
  }

  private static JsonObject cacheable(String name, Object value) {
    return JsonObject.of(name, value, "ttlMs", 0, "cacheScope", "public");
  }

  private static JsonObject child(String uri, String name, String mimeType) {
    return JsonObject.of("uri", uri, "name", name, "mimeType", mimeType);
  }
}
