package dev.chela.openclaw.registry;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.cli.ChelaException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Where an imported entry stands, which tells its host and its project.
 *
 * @param folder what its relative paths start from
 * @param isProject whether that folder is the one project that it is for
 */
record Origin(Path file, Path home, Path folder, boolean isProject) {
  /** Returns the origin of a file's top-level servers. */
  static Origin of(Path given, Path home) {
    Path file = given.toAbsolutePath().normalize();
    Path parent = requireNonNull(file.getParent());
    Path settings = parent.endsWith(".kiro/settings") ? requireNonNull(parent.getParent()) : parent;
    boolean isInside =
        Stream.of(".vscode", ".cursor", ".roo", ".gemini", ".kiro").anyMatch(settings::endsWith);
    Path folder = isInside ? requireNonNullElse(settings.getParent(), parent) : parent;
    return new Origin(
        file,
        home,
        folder,
        (isInside || file.endsWith(".mcp.json")) && !real(folder).equals(real(home)));
  }

  /** Returns a folder as Claude Code names a project: with no links, and with forward slashes. */
  static String real(Path folder) {
    try {
      return folder.toFile().getCanonicalPath().replace(File.separatorChar, '/');
    } catch (IOException e) {
      throw ChelaException.cannotRead(folder, e);
    }
  }

  Origin inProject(Path project) {
    return new Origin(file, home, project, true);
  }

  boolean isClaudeCode() {
    return file.endsWith(".claude.json") || file.endsWith(".mcp.json");
  }

  boolean isGemini() {
    return file.endsWith(".gemini/settings.json");
  }

  /** Returns whether it is Cline's or Roo's. */
  boolean countsSeconds() {
    return Stream.of("cline_mcp_settings.json", "mcp_settings.json", ".roo/mcp.json")
        .anyMatch(file::endsWith);
  }
}
