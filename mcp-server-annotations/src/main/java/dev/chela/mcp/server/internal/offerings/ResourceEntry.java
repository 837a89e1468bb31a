package dev.chela.mcp.server.internal.offerings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.encoding.SentOften;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.calls.Settings;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A resource or a template: runs its handler, and makes contents of whatever comes out. */
public final class ResourceEntry extends Entry {
  final @Nullable UriTemplate template;
  private final String declared;
  private final int specificity;
  private final @Nullable String mimeType;

  /** Made on first use, since only a server that hides something needs it. */
  private volatile @Nullable BiPredicate<String, Boolean> covers;

  ResourceEntry(ResourceDefinition resource, Handler handler, Settings settings) {
    super(
        Uris.normal(resource.uri()),
        new ResourceDefinition(JsonObject.copyOf(new SentOften(resource.json()))),
        handler,
        settings);
    declared = resource.uri();
    template = resource.isTemplate() ? new UriTemplate(declared) : null;
    specificity = template == null ? Integer.MAX_VALUE : template.specificity();
    mimeType = resource.mimeType();

    try {
      if (template == null && !new URI(declared).isAbsolute()) {
        throw new DeclarationException(label() + " needs a scheme, as in notes://all.");
      }
    } catch (URISyntaxException e) {
      throw new DeclarationException(
          "Resource \"%s\" is not a URI: %s at index %s."
              .formatted(declared, e.getReason(), e.getIndex()));
    }
  }

  /** Returns whether this entry serves a URI that both match. */
  boolean outranks(ResourceEntry other) {
    return specificity > other.specificity
        || (specificity == other.specificity && position < other.position);
  }

  /**
   * Returns whether another entry's handler could take a URI to mean what this entry serves.
   *
   * @param folded the {@link Uris#folded} URI
   * @param spanning whether that handler gets a value with a slash, as this one's could
   */
  boolean covers(String folded, boolean spanning) {
    BiPredicate<String, Boolean> test = covers;
    if (test == null && template == null) {
      String own = Uris.folded(declared);
      test = (uri, unused) -> uri.equals(own);
    } else if (test == null) {
      UriTemplate strict = requireNonNull(template).folded(false);
      UriTemplate loose = template.folded(true);
      test = (uri, spans) -> (spans ? loose : strict).accepts(uri);
    }
    covers = test;
    return test.test(folded, spanning);
  }

  /** Returns whether a URI has each query parameter, and the fragment, that this entry needs. */
  boolean endsLike(String uri) {
    List<String> sent = Uris.foldedEndings(uri);
    for (String needed :
        Uris.foldedEndings(declared.replaceAll("\\{[?&][^}]*+}", "").replace("{#", "#{"))) {
      int variable = needed.indexOf('{');
      if (variable < 0
          ? !needed.isEmpty() && !sent.contains(needed)
          : sent.stream().noneMatch(one -> one.startsWith(needed.substring(0, variable)))) {
        return false;
      }
    }
    return true;
  }

  /** Returns a URI that this entry serves, spelt as it was declared. */
  public String respell(String uri) {
    return template == null ? declared : template.respell(uri);
  }

  /** Returns the decoded variables of a URI that this entry serves. */
  public JsonObject variables(String uri) {
    return template == null ? JsonObject.EMPTY : requireNonNull(template.match(uri));
  }

  /** Returns each value as a handler might make a path of it: a list by its items, and joined. */
  static Stream<String> paths(JsonObject variables) {
    return variables.entrySet().stream()
        .flatMap(
            variable -> {
              List<String> items = variables.strings(variable.getKey());
              return variable.getValue() instanceof String one
                  ? Stream.of(one)
                  : Stream.concat(items.stream(), Stream.of(String.join("/", items)));
            });
  }

  /** Returns a value that holds a NUL or, once decoded, would lead out of a folder. */
  Optional<String> unsafeValue(JsonObject variables) {
    return paths(variables)
        .filter(
            value -> value.indexOf(0) >= 0 || (!handler.allowsPaths() && Uris.leavesFolder(value)))
        .findFirst();
  }

  public static RpcException notFound(String uri) {
    return new RpcException(
        RpcException.INVALID_PARAMS,
        Dialect.RESOURCE_NOT_FOUND + Json.describe(uri),
        JsonObject.of("uri", uri));
  }

  @Override
  public String label() {
    return "Resource \"" + key + "\"";
  }

  @Override
  JsonObject arguments(Call call) {
    JsonObject variables = variables(Params.string(call.params(), "uri"));
    String unsafe = unsafeValue(variables).orElse(null);
    if (unsafe != null) {
      throw RpcException.invalidParams(
          label()
              + " refuses the value "
              + Json.describe(unsafe)
              + (unsafe.indexOf(0) >= 0
                  ? ", which holds a NUL."
                  : ", which as a path would leave its folder. Only a resource with allowPaths"
                      + " takes such values."));
    }
    return variables;
  }

  @Override
  public JsonObject result(@Nullable Object value, Call call) {
    Object found = value instanceof Optional<?> optional ? optional.orElse(null) : value;
    if (found == null) {
      throw notFound(uri(call));
    }
    return JsonObject.of("contents", contents(found, uri(call)));
  }

  private Collection<?> contents(Object value, String uri) {
    if (value instanceof ResourceContents) {
      return List.of(value);
    } else if (value instanceof Collection<?> all
        && !all.isEmpty()
        && all.stream().allMatch(ResourceContents.class::isInstance)) {
      return all;
    } else if (value instanceof byte[] bytes) {
      return List.of(
          ResourceContents.ofBytes(
              uri, requireNonNullElse(mimeType, "application/octet-stream"), bytes));
    }
    Object json = settings.types.encode(value);
    String assumed =
        json instanceof Map || json instanceof List ? "application/json" : "text/plain";
    return List.of(
        ResourceContents.ofText(uri, requireNonNullElse(mimeType, assumed), String.valueOf(json)));
  }

  /** Returns the URI to answer with: in the client's spelling, unless an interceptor changed it. */
  static String uri(Call call) {
    String uri = Params.string(call.params(), "uri");
    String sent = call.sentParams().string("uri", uri);
    return sent.equals(uri) || Uris.normal(sent).equals(Uris.normal(uri)) ? sent : uri;
  }
}
