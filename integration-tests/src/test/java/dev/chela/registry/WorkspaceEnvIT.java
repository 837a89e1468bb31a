package dev.chela.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.registry.Registry;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceEnvIT {
  @TempDir Path home;

  @Test
  void chelaKeepsWhatOpenClawKeepsOfAWorkspacesFile() throws IOException {
    Files.writeString(
        home.resolve(".env"),
        String.join(
            "\r\n",
            "\uFEFFexport PLAIN = a b # note",
            "DOUBLE=\"a # b\\nc\"",
            "ESCAPED=\"a \\\" b\"",
            "SINGLE='a\\nb' # note",
            "TICKS=`a 'b'`",
            "LINES=\"a",
            "b\"",
            "COLON: a",
            "WINDOWS='C:\\dir\\'",
            "UNCLOSED=`a"));
    JsonObject theirs = JsonObject.parse(Programs.script("workspace-env.js", home).succeed());
    TreeSet<String> names = new TreeSet<>(theirs.strings("names"));
    names.addAll(theirs.object("kept").keySet());

    Registry registry =
        Registry.read(
            new Installation(home.resolve("none.json"), home.resolve("state"), Map.of(), home));
    List<String> differences = new ArrayList<>();
    for (String name : names) {
      String reference = "${" + name + "}";
      Object ours = registry.entry("a", JsonObject.of("url", reference)).resolved().get("url");
      String kept = theirs.object("kept").string(name, reference);
      if (!kept.equals(ours)) {
        differences.add(name + " is " + ours + " but should be " + kept);
      }
    }

    assertThat(names).hasSizeGreaterThan(1000).contains("PLAIN", "GITHUB_TOKEN");
    assertThat(differences).isEmpty();
  }
}
