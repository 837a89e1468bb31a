package dev.chela.openclaw.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.secrets.PrivateFiles;
import dev.chela.mcp.protocol.internal.secrets.PrivateFiles.Draft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes the config in a way that a running Gateway, and its next start, will accept. */
public final class ConfigWriter {
  private static final int OLDER_BACKUPS = 4;

  private final Installation installation;
  private final List<String> section;

  /** Takes the path of the object whose members are to be changed. */
  public ConfigWriter(Installation installation, List<String> section) {
    this.installation = installation;
    this.section = section;
  }

  /**
   * Sets members to what {@code changes} makes of the config, which is read under the lock. A null
   * value removes its member.
   *
   * @throws ChelaException if nothing could be written
   */
  public void update(Function<Config, JsonObject> changes) {
    Path file = installation.configFile();
    if ("1".equals(installation.environment().get("OPENCLAW_CONFIG_READONLY"))) {
      throw new ChelaException("OPENCLAW_CONFIG_READONLY is set, so " + file + " was not changed");
    }
    try {
      PrivateFiles.createFolder(requireNonNull(file.getParent()));
      ConfigLock.hold(
          file,
          () -> {
            Config config = Config.read(installation);
            Map<Path, String> edited = new LinkedHashMap<>();
            changes
                .apply(config)
                .forEach(
                    (name, value) ->
                        edit(config, file, Json5Editor.child(section, name), value, edited));
            save(edited);
          });
    } catch (IOException e) {
      throw ChelaException.cannotWrite(file, e);
    }
  }

  /** Edits the one file that holds the path. */
  private static void edit(
      Config config,
      Path file,
      List<String> path,
      @Nullable Object value,
      Map<Path, String> edited) {
    String text = edited.computeIfAbsent(file, ConfigWriter::textOrEmptyObject);
    Object node = Json5.parse(text, file);
    for (int i = 0; i <= path.size() && node instanceof JsonObject object; i++) {
      boolean isTarget = i == path.size();
      if (isTarget && value == null) {
        break;
      } else if (object.size() == 1 && object.get(Config.INCLUDE) instanceof String name) {
        Path included = file.resolveSibling(name).normalize();
        if (Collections.frequency(config.files(), included) > 1) {
          throw new ChelaException(
              included
                  + " is included twice, so a change there would change more than was asked. Edit it by hand.");
        }
        edit(config, included, path.subList(i, path.size()), value, edited);
        return;
      } else if (isTarget
          ? object.containsKeyAtAnyDepth(Config.INCLUDE)
          : object.containsKey(Config.INCLUDE)) {
        throw new ChelaException(
            file
                + " merges "
                + (i == 0 ? "its settings" : String.join(".", path.subList(0, i)))
                + " from several places with $include, so it is not clear which to change. Edit it by hand.");
      }
      node = isTarget ? null : object.get(path.get(i));
    }
    if (value != null) {
      edited.put(file, Json5Editor.put(text, path, value));
      return;
    }
    edited.put(file, withoutBareParents(Json5Editor.remove(text, path), path, file));
  }

  /** Objects that are left empty go too, as in OpenClaw, unless a backup shows they were there. */
  private static String withoutBareParents(String text, List<String> path, Path file) {
    List<String> choices = new ArrayList<>(List.of(text));
    String bare = text;
    for (int length = path.size() - 1;
        length > 0 && Json5Editor.isBare(bare, path.subList(0, length));
        length--) {
      bare = Json5Editor.remove(bare, path.subList(0, length));
      choices.add(bare);
    }
    for (int age = 0; age <= OLDER_BACKUPS && choices.size() > 1; age++) {
      try {
        String earlier = Files.readString(backup(file, age));
        if (choices.contains(earlier)) {
          return earlier;
        }
      } catch (IOException missingOrDamaged) {
        // It shows nothing.
      }
    }
    return bare;
  }

  private static Path backup(Path file, int age) {
    return Path.of(file + ".bak" + (age == 0 ? "" : "." + age));
  }

  private static String textOrEmptyObject(Path file) {
    String text = Files.exists(file) ? TextFiles.read(file) : "";
    return Json5.isBlank(text, file) ? (text.isBlank() ? "" : text + "\n") + "{}\n" : text;
  }

  /** Writes all that takes room before it moves anything, so that a full disk changes nothing. */
  private static void save(Map<Path, String> edited) {
    List<Replacement> replacements = new ArrayList<>();
    edited.forEach((link, text) -> replacements.add(new Replacement(link, text)));
    Path current = null;
    try {
      for (Replacement replacement : replacements) {
        current = replacement.link;
        replacement.prepare();
      }
      for (Replacement replacement : replacements) {
        current = replacement.link;
        replacement.commit();
      }
    } catch (IOException e) {
      throw ChelaException.cannotWrite(current, e);
    } finally {
      replacements.forEach(Replacement::discard);
    }
  }

  /** The new text of one file, and the backups that go with it. */
  private static final class Replacement {
    private final Path link;
    private final String text;
    private @Nullable Draft backupOfOld;
    private @Nullable Draft next;
    private @Nullable Draft backupOfNew;

    Replacement(Path link, String text) {
      this.link = link;
      this.text = text;
    }

    void prepare() throws IOException {
      Path file = Files.exists(link) ? link.toRealPath() : link;
      Path backup = backup(link, 0);
      PrivateFiles.removeLeftovers(file);
      PrivateFiles.removeLeftovers(backup);
      if (text.equals(textOrEmptyObject(link))) {
        return;
      }
      // Check the edited text, so that a bug in the editor cannot damage the user's file.
      var unused = Json5.parse(text, "Nothing was changed, because the edit would break " + link);
      byte[] contents = text.getBytes(UTF_8);
      next = PrivateFiles.draft(file, contents);
      if (Files.exists(file)) {
        byte[] old = Files.readAllBytes(file);
        // Skip an identical backup. Repeated failed writes would otherwise push out the older ones.
        if (!Files.isReadable(backup) || Files.mismatch(backup, file) >= 0) {
          backupOfOld = PrivateFiles.draft(backup, old);
        }
        // At its next start a Gateway takes a file of under half its last good size for damage, and
        // puts the backup in its place. That may also be the sum of several small removals.
        Path lastGood = Path.of(link + ".last-good");
        if (contents.length * 2L
            < Math.max(old.length, Files.exists(lastGood) ? Files.size(lastGood) : 0)) {
          backupOfNew = PrivateFiles.draft(backup, contents);
        }
      }
    }

    void commit() throws IOException {
      if (next != null) {
        rotateIn(backupOfOld);
        next.commit();
        rotateIn(backupOfNew);
      }
    }

    void discard() {
      Stream.of(backupOfOld, next, backupOfNew).filter(Objects::nonNull).forEach(Draft::close);
    }

    private void rotateIn(@Nullable Draft newest) throws IOException {
      if (newest == null) {
        return;
      }
      for (int age = OLDER_BACKUPS; age > 0; age--) {
        Path newer = backup(link, age - 1);
        if (Files.exists(newer)) {
          Files.move(newer, backup(link, age), StandardCopyOption.ATOMIC_MOVE);
        }
      }
      newest.commit();
    }
  }
}
