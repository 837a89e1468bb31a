package dev.chela.mcp.schema.processor;

import dev.chela.mcp.schema.internal.reflect.SourceNotes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;

/**
 * Finds a class's bean properties and their descriptions. Lombok moves parts of a field's comment
 * to the accessors that it generates, so each part is looked for in both places, and the result is
 * the same whichever processor runs first.
 */
final class BeanProperties {
  private static final Pattern ACCESSOR = Pattern.compile("(get|is|set)(\\P{Ll}.*)");

  private final Comments comments;
  private final Map<String, VariableElement> fields = new HashMap<>();
  private final Map<String, ExecutableElement> getters = new HashMap<>();
  private final Map<String, ExecutableElement> setters = new HashMap<>();

  BeanProperties(TypeElement type, Comments comments) {
    this.comments = comments;
    List<? extends Element> members =
        type.getEnclosedElements().stream()
            .filter(member -> !member.getModifiers().contains(Modifier.STATIC))
            .toList();
    ElementFilter.methodsIn(members).forEach(this::addAccessor);
    for (VariableElement field : ElementFilter.fieldsIn(members)) {
      String name = field.getSimpleName().toString();
      List<String> keys = new ArrayList<>(List.of(SourceNotes.propertyKey(name)));
      if (field.asType().getKind() == TypeKind.BOOLEAN && name.matches("is\\p{Lu}.*")) {
        // The getter of isOpen is isOpen(), which makes a property named open.
        keys.add(SourceNotes.propertyKey(name.substring(2)));
      }
      if (field.getModifiers().contains(Modifier.PUBLIC)
          || usesLombok(type)
          || usesLombok(field)
          || keys.stream().anyMatch(key -> getters.containsKey(key) || setters.containsKey(key))) {
        fields.put(keys.get(0), field);
        fields.putIfAbsent(keys.get(keys.size() - 1), field);
      }
    }
  }

  /** Returns each property's description by its key; one with no comment has an empty one. */
  Map<String, String> descriptions() {
    Map<String, String> found = new HashMap<>();
    for (Map<String, ?> members : List.of(fields, getters, setters)) {
      members.keySet().forEach(key -> found.computeIfAbsent(key, this::describe));
    }
    return found;
  }

  private void addAccessor(ExecutableElement method) {
    Matcher name = ACCESSOR.matcher(method.getSimpleName());
    if (name.matches() && !method.getModifiers().contains(Modifier.PRIVATE)) {
      boolean sets = name.group(1).equals("set");
      if (method.getParameters().size() == (sets ? 1 : 0)) {
        (sets ? setters : getters).putIfAbsent(SourceNotes.propertyKey(name.group(2)), method);
      }
    }
  }

  private String describe(String key) {
    List<String> choices = new ArrayList<>();
    VariableElement field = fields.get(key);
    Comment comment = field == null ? null : comments.of(field);
    if (comment != null) {
      choices.add(comment.section("").description(""));
      choices.add(comment.section("GETTER").description(""));
      choices.add(comment.returns(""));
    }
    ExecutableElement getter = getters.get(key);
    if (getter != null) {
      Comments.MethodDoc doc = comments.of(getter);
      choices.addAll(List.of(doc.description(), doc.returns()));
    }
    // A setter's @param describes the value, and its description only the act.
    if (field != null && comment != null) {
      choices.add(comment.parameter(field.getSimpleName().toString(), ""));
      choices.add(comment.section("SETTER").description(""));
    }
    ExecutableElement setter = setters.get(key);
    if (setter != null) {
      Comments.MethodDoc doc = comments.of(setter);
      choices.addAll(List.of(doc.parameters().get(0), doc.description()));
    }
    return choices.stream().filter(text -> !text.isEmpty()).findFirst().orElse("");
  }

  private static boolean usesLombok(Element element) {
    return element.getAnnotationMirrors().stream()
        .anyMatch(mirror -> mirror.getAnnotationType().toString().startsWith("lombok."));
  }
}
