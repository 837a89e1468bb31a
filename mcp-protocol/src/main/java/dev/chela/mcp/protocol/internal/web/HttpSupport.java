package dev.chela.mcp.protocol.internal.web;

import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.protocol.transport.Service;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** How the server and the client reach the HTTP module, which they must work without. */
public interface HttpSupport {
  /**
   * Returns the module's implementation.
   *
   * @throws IllegalStateException naming the dependency, if it is not on the class path
   */
  static HttpSupport load() {
    return ServiceLoader.load(HttpSupport.class, HttpSupport.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "HTTP needs the dependency dev.chela:mcp-transport-http, which is not on the class path"));
  }

  /** Returns the transport to a URL, with the default settings. */
  ClientTransport transport(URI uri);

  /**
   * Starts serving, and says where on standard error.
   *
   * @param options each command-line option's values, by its name
   * @return what stops the server gracefully
   */
  Registration serve(Service service, Map<String, List<String>> options);
}
