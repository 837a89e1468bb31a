package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.Dialect;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonTypes;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A resource or a template: runs its handler, and makes contents of whatever comes out. */
final class ResourceEntry extends Entry {
  final @Nullable UriTemplate template;
  final int specificity;
  private final @Nullable String mimeType;
  private final JsonTypes types;

  ResourceEntry(ResourceDefinition resource, Handler handler, Settings settings) {
    super(resource.uri(), new ResourceDefinition(resource.json().encodedOnce()), handler);
    template = resource.isTemplate() ? new UriTemplate(key) : null;
    specificity = template == null ? 0 : template.specificity();
    mimeType = resource.mimeType();
    types = settings.types;
    try {
      if (template == null && !new URI(key).isAbsolute()) {
        throw new DeclarationException(label() + " needs a scheme, as in notes://all.");
      }
    } catch (URISyntaxException e) {
      throw new DeclarationException(
          label() + " is not a URI: " + e.getReason() + " at index " + e.getIndex() + ".");
    }
  }

  static RpcException notFound(String uri) {
    return new RpcException(
        RpcException.INVALID_PARAMS,
        Dialect.RESOURCE_NOT_FOUND + Json.describe(uri),
        JsonObject.of("uri", uri));
  }

  @Override
  String label() {
    return "Resource \"" + key + "\"";
  }

  @Override
  JsonObject arguments(Call call) {
    return template == null ? JsonObject.EMPTY : requireNonNull(template.match(uri(call)));
  }

  @Override
  JsonObject result(@Nullable Object value, Call call) {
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
    Object json = types.encode(value);
    String assumed =
        json instanceof Map || json instanceof List ? "application/json" : "text/plain";
    return List.of(
        ResourceContents.ofText(uri, requireNonNullElse(mimeType, assumed), String.valueOf(json)));
  }

  private static String uri(Call call) {
    return Params.string(call.params(), "uri");
  }
}
