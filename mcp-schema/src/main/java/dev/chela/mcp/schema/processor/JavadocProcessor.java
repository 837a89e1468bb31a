package dev.chela.mcp.schema.processor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.chela.mcp.schema.internal.reflect.SourceNotes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.AnnotatedConstruct;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.StandardLocation;

/**
 * Records Javadoc and parameter names in a resource beside each class that may need them: one with
 * annotated methods, an interface, an abstract class, a record, an enum or a bean. It generates no
 * code and claims no annotations.
 */
@SupportedAnnotationTypes("*") // Records and a client's interfaces have no annotation to go by.
public final class JavadocProcessor extends AbstractProcessor {
  private final Set<String> entered = new LinkedHashSet<>();
  private final Set<String> seen = new HashSet<>();

  /** Called by the compiler. */
  public JavadocProcessor() {}

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    super.init(environment);
    try {
      MissedSources.listen(environment, entered);
    } catch (IllegalArgumentException | NoClassDefFoundError e) {
      // Another compiler, or a wrapper around javac. There, this processor must be listed first.
    }
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    Set<TypeElement> types = new LinkedHashSet<>();
    collect(round.getRootElements(), types);
    types.forEach(type -> seen.add(type.getQualifiedName().toString()));
    if (round.processingOver()) {
      entered.removeAll(seen);
      collect(
          entered.stream()
              .map(processingEnv.getElementUtils()::getTypeElement)
              .filter(Objects::nonNull)
              .toList(),
          types);
    }
    Comments comments = new Comments(processingEnv, types);
    for (TypeElement type : types) {
      Map<String, String> facts = new HashMap<>();
      boolean hasMethods = addMethods(type, comments, facts);
      addComponents(type, comments, facts);
      addConstants(type, comments, facts);
      addProperties(type, comments, facts);
      facts.values().removeIf(String::isEmpty);
      // Looking for a file that is not there opens every jar on the class path, at start-up.
      if (hasMethods || !facts.isEmpty() || type.getKind() == ElementKind.RECORD) {
        write(type, facts);
      }
    }
    return false;
  }

  private static void collect(Collection<? extends Element> elements, Set<TypeElement> types) {
    for (TypeElement type : ElementFilter.typesIn(elements)) {
      if (type.getKind() != ElementKind.ANNOTATION_TYPE) {
        types.add(type);
      }
      collect(type.getEnclosedElements(), types);
    }
  }

  /** Returns whether the type has a method that needs notes, even if there is nothing to say. */
  private static boolean addMethods(
      TypeElement type, Comments comments, Map<String, String> facts) {
    List<ExecutableElement> methods = ElementFilter.methodsIn(type.getEnclosedElements());
    boolean anyAnnotated = methods.stream().anyMatch(JavadocProcessor::isAnnotated);
    List<String> keys = methods.stream().map(comments::key).toList();
    boolean needed = false;
    for (int m = 0; m < methods.size(); m++) {
      ExecutableElement method = methods.get(m);
      String key = keys.get(m);
      boolean described =
          isAnnotated(method)
              || type.getKind() == ElementKind.INTERFACE
              || method.getModifiers().contains(Modifier.ABSTRACT);
      // A resolver's parameters are matched by name, and its class may have no annotation.
      boolean resolves =
          method.getReturnType().toString().contains("dev.chela.mcp.server.Question<");
      needed |= described || resolves;
      // Overloads on a.Item and b.Item share a key, and one must not get the other's names.
      if (!(described || anyAnnotated || resolves) || Collections.frequency(keys, key) > 1) {
        continue;
      }
      Comments.MethodDoc doc = described ? comments.of(method) : null;
      if (doc != null) {
        facts.put(key + "." + SourceNotes.DOC, doc.description());
        facts.put(key + "." + SourceNotes.RETURNS, doc.returns());
      }
      for (int i = 0; i < method.getParameters().size(); i++) {
        VariableElement parameter = method.getParameters().get(i);
        String prefix = key + "." + i + ".";
        String name = parameter.getSimpleName().toString();
        // The compiler makes such names up for a class that it was not given as source.
        facts.put(prefix + SourceNotes.NAME, name.equals("arg" + i) ? "" : name);
        facts.put(prefix + SourceNotes.DOC, doc == null ? "" : doc.parameters().get(i));
        facts.put(prefix + SourceNotes.NULLABLE, hiddenNullable(parameter, parameter.asType()));
      }
    }
    return needed;
  }

  private static void addComponents(
      TypeElement type, Comments comments, Map<String, String> facts) {
    int position = 0;
    for (RecordComponentElement component : type.getRecordComponents()) {
      String prefix = SourceNotes.COMPONENTS + "." + position++ + ".";
      facts.put(
          prefix + SourceNotes.DOC,
          comments.of(type).parameter(component.getSimpleName().toString(), ""));
      for (VariableElement field : ElementFilter.fieldsIn(type.getEnclosedElements())) {
        if (field.getSimpleName().contentEquals(component.getSimpleName())) {
          facts.put(
              prefix + SourceNotes.NULLABLE, hiddenNullable(component, field, field.asType()));
        }
      }
    }
  }

  private static void addConstants(TypeElement type, Comments comments, Map<String, String> facts) {
    for (Element member : type.getEnclosedElements()) {
      if (member.getKind() == ElementKind.ENUM_CONSTANT) {
        facts.put(
            member.getSimpleName() + "." + SourceNotes.DOC, comments.of(member).description(""));
      }
    }
  }

  private static void addProperties(
      TypeElement type, Comments comments, Map<String, String> facts) {
    Map<String, String> properties = new BeanProperties(type, comments).descriptions();
    properties.forEach((key, text) -> facts.put(key + "." + SourceNotes.DOC, text));
    if (!properties.isEmpty()
        || type.getKind() == ElementKind.RECORD
        || type.getModifiers().contains(Modifier.SEALED)) {
      facts.put(SourceNotes.TYPE + "." + SourceNotes.DOC, comments.of(type).description(""));
    }
  }

  private static boolean isAnnotated(ExecutableElement method) {
    return Stream.concat(Stream.of(method), method.getParameters().stream())
        .flatMap(JavadocProcessor::annotations)
        .anyMatch(annotation -> annotation.getQualifiedName().toString().startsWith("dev.chela."));
  }

  /** Looks for a {@code @Nullable} that reflection will not see, such as JetBrains's. */
  private static String hiddenNullable(AnnotatedConstruct... places) {
    boolean found =
        Stream.of(places)
            .flatMap(JavadocProcessor::annotations)
            .filter(annotation -> annotation.getSimpleName().contentEquals("Nullable"))
            .map(annotation -> annotation.getAnnotation(Retention.class))
            .anyMatch(kept -> kept == null || kept.value() != RetentionPolicy.RUNTIME);
    return found ? "true" : "";
  }

  private static Stream<TypeElement> annotations(AnnotatedConstruct place) {
    return place.getAnnotationMirrors().stream()
        .map(mirror -> (TypeElement) mirror.getAnnotationType().asElement());
  }

  private void write(TypeElement type, Map<String, String> facts) {
    String path = SourceNotes.path(processingEnv.getElementUtils().getBinaryName(type).toString());
    Properties properties = new Properties();
    properties.putAll(facts);
    properties.setProperty(SourceNotes.VERSION, SourceNotes.CURRENT_VERSION);
    try (OutputStream out =
        processingEnv
            .getFiler()
            .createResource(StandardLocation.CLASS_OUTPUT, "", path, type)
            .openOutputStream()) {
      ByteArrayOutputStream stored = new ByteArrayOutputStream();
      properties.store(stored, null);
      // Sorted and without the date, so that builds are reproducible.
      out.write(
          stored
              .toString(ISO_8859_1)
              .lines()
              .filter(line -> !line.startsWith("#"))
              .sorted()
              .collect(Collectors.joining("\n", "", "\n"))
              .getBytes(ISO_8859_1));
    } catch (IOException e) {
      processingEnv
          .getMessager()
          .printMessage(
              Diagnostic.Kind.ERROR, "Cannot write " + path + ": " + e.getMessage(), type);
    }
  }
}
