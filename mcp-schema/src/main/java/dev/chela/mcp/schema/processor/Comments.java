package dev.chela.mcp.schema.processor;

import dev.chela.mcp.schema.internal.reflect.SourceNotes;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.StandardLocation;

/** Finds the comments on declarations, with what a method inherits from those it overrides. */
final class Comments {
  /** A method's comment as prose. A part that it lacks is empty. */
  record MethodDoc(String description, List<String> parameters, String returns) {
    MethodDoc orElse(MethodDoc other) {
      List<String> merged = new ArrayList<>();
      for (int i = 0; i < parameters.size(); i++) {
        merged.add(parameters.get(i).isEmpty() ? other.parameters.get(i) : parameters.get(i));
      }
      return new MethodDoc(
          description.isEmpty() ? other.description : description,
          merged,
          returns.isEmpty() ? other.returns : returns);
    }
  }

  private final ProcessingEnvironment environment;
  private final Elements elements;
  private final Map<TypeElement, Optional<SourceNotes>> compiled = new HashMap<>();
  private final Set<TypeElement> sources;

  Comments(ProcessingEnvironment environment, Set<TypeElement> sources) {
    this.sources = sources;
    this.environment = environment;
    this.elements = environment.getElementUtils();
  }

  Comment of(Element element) {
    String text = elements.getDocComment(element);
    return new Comment(
        text == null ? "" : text,
        text != null && isMarkdown(element),
        reference -> constant(element, reference));
  }

  MethodDoc of(ExecutableElement method) {
    TypeElement owner = (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
    MethodDoc inherited = inherited(method, owner, owner.asType());
    Comment comment = of((Element) method);
    List<String> parameters = new ArrayList<>();
    for (VariableElement parameter : method.getParameters()) {
      parameters.add(
          comment.parameter(
              parameter.getSimpleName().toString(), inherited.parameters.get(parameters.size())));
    }
    return new MethodDoc(
        comment.description(inherited.description), parameters, comment.returns(inherited.returns));
  }

  /** Merges the comments of the overridden methods; the superclass has the first say. */
  private MethodDoc inherited(ExecutableElement method, TypeElement owner, TypeMirror below) {
    MethodDoc doc = new MethodDoc("", Collections.nCopies(method.getParameters().size(), ""), "");
    for (TypeMirror supertype : environment.getTypeUtils().directSupertypes(below)) {
      if (supertype instanceof DeclaredType declared
          && declared.asElement() instanceof TypeElement type) {
        MethodDoc found = null;
        for (ExecutableElement candidate : ElementFilter.methodsIn(type.getEnclosedElements())) {
          if (elements.overrides(method, candidate, owner)) {
            found = recorded(candidate, type).orElseGet(() -> of(candidate));
          }
        }
        doc = doc.orElse(found != null ? found : inherited(method, owner, supertype));
      }
    }
    return doc;
  }

  /** Returns what an earlier compilation noted on a method, since a class file has no comments. */
  private Optional<MethodDoc> recorded(ExecutableElement method, TypeElement type) {
    // The class path may hold an older build of a type that is being compiled now.
    if (sources.contains(type)) {
      return Optional.empty();
    }
    String key = key(method);
    return compiled
        .computeIfAbsent(type, this::read)
        .map(
            notes -> {
              List<String> parameters = new ArrayList<>();
              for (int i = 0; i < method.getParameters().size(); i++) {
                parameters.add(notes.get(key, i, SourceNotes.DOC));
              }
              return new MethodDoc(
                      notes.get(key, SourceNotes.DOC),
                      parameters,
                      notes.get(key, SourceNotes.RETURNS))
                  .orElse(of(method));
            });
  }

  private Optional<SourceNotes> read(TypeElement type) {
    String name = elements.getBinaryName(type).toString();
    try (InputStream in =
        environment
            .getFiler()
            .getResource(StandardLocation.CLASS_PATH, "", SourceNotes.path(name))
            .openInputStream()) {
      return Optional.of(SourceNotes.read(in, name));
    } catch (IOException | IllegalArgumentException e) {
      // Most libraries were compiled without this processor.
      return Optional.empty();
    }
  }

  String key(ExecutableElement method) {
    return SourceNotes.key(
        method.getSimpleName().toString(),
        method.getParameters().stream()
            .map(parameter -> simpleName(environment.getTypeUtils().erasure(parameter.asType())))
            .toList());
  }

  private static String simpleName(TypeMirror type) {
    if (type instanceof ArrayType array) {
      return simpleName(array.getComponentType()) + "[]";
    }
    // Not toString, which includes type annotations.
    return type instanceof DeclaredType declared
        ? declared.asElement().getSimpleName().toString()
        : type.getKind().name().toLowerCase(Locale.ROOT);
  }

  private boolean isMarkdown(Element element) {
    try {
      Object kind =
          Elements.class.getMethod("getDocCommentKind", Element.class).invoke(elements, element);
      return String.valueOf(kind).equals("END_OF_LINE");
    } catch (ReflectiveOperationException e) {
      // The method came with Markdown comments, in JDK 23.
      return false;
    }
  }

  /** Returns the value of the constant that {@code #NAME} or {@code Type#NAME} refers to. */
  private Optional<String> constant(Element from, String reference) {
    int hash = reference.indexOf('#');
    List<Element> scopes = new ArrayList<>();
    if (hash > 0) {
      String type = reference.substring(0, hash);
      scopes.add(elements.getTypeElement(type));
      scopes.add(
          elements.getTypeElement(elements.getPackageOf(from).getQualifiedName() + "." + type));
    } else {
      for (Element scope = from; scope != null; scope = scope.getEnclosingElement()) {
        scopes.add(scope);
      }
    }
    return ElementFilter.typesIn(scopes.stream().filter(Objects::nonNull).toList()).stream()
        .flatMap(type -> ElementFilter.fieldsIn(elements.getAllMembers(type)).stream())
        .filter(field -> field.getSimpleName().contentEquals(reference.substring(hash + 1)))
        .flatMap(field -> Optional.ofNullable(field.getConstantValue()).stream())
        .map(String::valueOf)
        .findFirst();
  }
}
