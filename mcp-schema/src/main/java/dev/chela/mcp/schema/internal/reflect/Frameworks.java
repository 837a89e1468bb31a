package dev.chela.mcp.schema.internal.reflect;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Other frameworks' types and annotations that look like data but are not. They are known by name,
 * so that none of those frameworks must load.
 */
public final class Frameworks {
  private static final Set<String> LAZY =
      Set.of(
          "java.util.Enumeration",
          "java.util.Iterator",
          "java.util.Spliterator",
          "java.util.concurrent.Callable",
          "java.util.concurrent.CompletionStage",
          "java.util.concurrent.Flow$Publisher",
          "java.util.concurrent.Future",
          "java.util.function.BooleanSupplier",
          "java.util.function.DoubleSupplier",
          "java.util.function.IntSupplier",
          "java.util.function.LongSupplier",
          "java.util.function.Supplier",
          "java.util.stream.BaseStream",
          "jakarta.inject.Provider",
          "org.reactivestreams.Publisher",
          "io.reactivex.CompletableSource",
          "io.reactivex.MaybeSource",
          "io.reactivex.ObservableSource",
          "io.reactivex.SingleSource",
          "io.smallrye.mutiny.Uni",
          "io.vertx.core.Future",
          "io.vertx.core.streams.ReadStream",
          "org.springframework.beans.factory.ObjectFactory",
          "org.springframework.web.context.request.async.DeferredResult",
          "org.springframework.web.context.request.async.WebAsyncTask",
          "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter",
          "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody",
          "dev.langchain4j.service.TokenStream",
          "kotlin.Function",
          "kotlin.Lazy",
          "kotlin.sequences.Sequence",
          "kotlinx.coroutines.Job",
          "kotlinx.coroutines.channels.ReceiveChannel",
          "kotlinx.coroutines.flow.Flow",
          "rx.Completable",
          "rx.Observable",
          "rx.Single",
          "scala.concurrent.Future");

  /** These implement Supplier, but are not lazy: their properties hold their data. */
  private static final Set<String> PAGES =
      Set.of(
          "org.springframework.data.domain.Slice",
          "org.springframework.data.domain.Sort",
          "org.springframework.data.domain.Window");

  private static final Set<String> RESPONSES =
      Set.of(
          "io.micronaut.http.HttpResponse",
          "jakarta.ws.rs.core.Response",
          "org.jboss.resteasy.reactive.RestResponse",
          "org.springframework.http.ResponseEntity",
          "org.springframework.web.reactive.function.server.ServerResponse",
          "org.springframework.web.servlet.function.ServerResponse");

  /** Types, and packages of types, that a framework passes to a method with no annotation. */
  private static final List<String> SUPPLIED =
      List.of(
          "java.security.Principal",
          "jakarta.servlet.",
          "jakarta.ws.rs.container.",
          "jakarta.ws.rs.core.HttpHeaders",
          "jakarta.ws.rs.core.Request",
          "jakarta.ws.rs.core.SecurityContext",
          "jakarta.ws.rs.core.UriInfo",
          "org.springframework.ai.chat.model.ToolContext",
          "org.springframework.ai.mcp.annotation.",
          "org.springaicommunity.mcp.",
          "org.springframework.data.domain.Pageable",
          "org.springframework.data.domain.Sort",
          "org.springframework.http.HttpEntity",
          "org.springframework.http.HttpHeaders",
          "org.springframework.http.server.",
          "org.springframework.security.core.AuthenticatedPrincipal",
          "org.springframework.security.core.context.",
          "org.springframework.security.oauth2.client.OAuth2AuthorizedClient",
          "org.springframework.security.oauth2.core.OAuth2Token",
          "org.springframework.security.web.csrf.CsrfToken",
          "org.springframework.ui.",
          "org.springframework.validation.Errors",
          "org.springframework.web.context.request.WebRequest",
          "org.springframework.web.server.",
          "io.micronaut.data.model.Sort",
          "io.micronaut.http.HttpHeaders",
          "io.micronaut.http.HttpRequest",
          "io.micronaut.session.Session",
          "io.quarkiverse.mcp.server.",
          "io.quarkus.security.identity.",
          "io.vertx.core.http.HttpServerRequest",
          "io.vertx.ext.web.RoutingContext",
          "io.modelcontextprotocol.common.McpTransportContext",
          "io.modelcontextprotocol.server.",
          "io.modelcontextprotocol.spec.McpSchema$CallToolRequest",
          "dev.langchain4j.invocation.");

  /** Annotations for a value that comes from anywhere but the request's own arguments. */
  private static final Set<String> INJECTING =
      Set.of(
          "jakarta.annotation.Resource",
          "jakarta.inject.Inject",
          "jakarta.inject.Qualifier",
          "jakarta.ws.rs.BeanParam",
          "jakarta.ws.rs.CookieParam",
          "jakarta.ws.rs.HeaderParam",
          "jakarta.ws.rs.container.Suspended",
          "jakarta.ws.rs.core.Context",
          "org.springframework.ai.mcp.annotation.McpProgressToken",
          "org.springaicommunity.mcp.annotation.McpProgressToken",
          "org.springframework.beans.factory.annotation.Autowired",
          "org.springframework.beans.factory.annotation.Qualifier",
          "org.springframework.beans.factory.annotation.Value",
          "org.springframework.graphql.data.method.annotation.ContextValue",
          "org.springframework.messaging.handler.annotation.Header",
          "org.springframework.messaging.handler.annotation.Headers",
          "org.springframework.security.core.annotation.AuthenticationPrincipal",
          "org.springframework.security.core.annotation.CurrentSecurityContext",
          "org.springframework.security.oauth2.client.annotation.RegisteredOAuth2AuthorizedClient",
          "org.springframework.security.web.bind.annotation.AuthenticationPrincipal",
          "org.springframework.web.bind.annotation.CookieValue",
          "org.springframework.web.bind.annotation.ModelAttribute",
          "org.springframework.web.bind.annotation.RequestAttribute",
          "org.springframework.web.bind.annotation.RequestHeader",
          "org.springframework.web.bind.annotation.SessionAttribute",
          "io.micronaut.context.annotation.Property",
          "io.micronaut.core.bind.annotation.Bindable",
          "io.quarkus.vertx.web.Header",
          "org.jboss.resteasy.annotations.jaxrs.CookieParam",
          "org.jboss.resteasy.annotations.jaxrs.HeaderParam",
          "org.jboss.resteasy.reactive.RestCookie",
          "org.jboss.resteasy.reactive.RestHeader",
          "dev.langchain4j.agent.tool.ToolMemoryId",
          "dev.langchain4j.service.MemoryId",
          "dev.langchain4j.service.UserName",
          "com.google.inject.BindingAnnotation",
          "com.google.inject.Inject",
          "io.dropwizard.auth.Auth");

  /** Micronaut marks these {@code @Bindable} too, but the caller sends their values anyway. */
  private static final Set<String> SENT =
      Set.of(
          "io.micronaut.http.annotation.Body",
          "io.micronaut.http.annotation.Part",
          "io.micronaut.http.annotation.PathVariable",
          "io.micronaut.http.annotation.QueryValue");

  private Frameworks() {}

  /** Says why a type's properties are not the data that it stands for; null if they may be. */
  public static @Nullable String container(JavaType type) {
    List<String> names = type.raw.isRecord() || type.raw.isEnum() ? List.of() : names(type.raw);
    if (!Collections.disjoint(names, PAGES)) {
      return null;
    }
    for (String name : names) {
      if (LAZY.contains(name)) {
        return type
            + " is lazy or asynchronous, so it has no JSON form. Use the value itself, or a List of"
            + " the values. A handler may also return a CompletionStage of that.";
      } else if (RESPONSES.contains(name)) {
        return type
            + " is an HTTP response, so it has no JSON form. Use its body, and throw a"
            + " ToolException for a failure.";
      }
    }
    return null;
  }

  /** Says why a parameter of this type must not be an argument; null if it may. */
  public static @Nullable String supplied(JavaType type) {
    for (String name : type.raw.isEnum() ? List.<String>of() : names(type.raw)) {
      for (String supplied : SUPPLIED) {
        if (supplied.endsWith(".") ? name.startsWith(supplied) : name.equals(supplied)) {
          return type
              + " is for a framework to supply, but here the caller would make it up. Take a"
              + " Caller, a RequestContext or plain arguments, or get it in the method's body.";
        }
      }
    }
    return null;
  }

  /** Says why a value with these annotations must not be an argument; null if it may. */
  public static @Nullable String injected(List<Annotation> annotations) {
    for (Annotation annotation : annotations) {
      if (injects(annotation, new ArrayList<>())) {
        return "@"
            + annotation.annotationType().getSimpleName()
            + " asks a framework for the value, but here the caller would choose it. Take a Caller"
            + " or a RequestContext, or get the value in the method's body.";
      }
    }
    return null;
  }

  private static boolean injects(Annotation annotation, List<String> seen) {
    String name = current(annotation.annotationType().getName());
    if (INJECTING.contains(name)) {
      return true;
    } else if (SENT.contains(name) || name.startsWith("dev.chela.mcp.") || seen.contains(name)) {
      return false;
    }
    seen.add(name);
    for (Annotation meta : Annotations.metaAnnotations(annotation)) {
      if (injects(meta, seen)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the names of a class and all its supertypes. */
  private static List<String> names(Class<?> type) {
    List<String> names = new ArrayList<>(List.of(current(type.getName())));
    if (type.getSuperclass() != null) {
      names.addAll(names(type.getSuperclass()));
    }
    for (Class<?> contract : type.getInterfaces()) {
      names.addAll(names(contract));
    }
    return names;
  }

  /** Gives one name to a class that moved between versions of its library. */
  private static String current(String name) {
    return name.replace("javax.", "jakarta.").replace(".rxjava3.core.", ".");
  }
}
