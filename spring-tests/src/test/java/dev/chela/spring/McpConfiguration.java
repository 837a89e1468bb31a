package dev.chela.spring;

import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpServlet;
import dev.chela.mcp.server.McpServer;
import java.util.Map;
import java.util.concurrent.Executor;
import org.slf4j.MDC;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.security.concurrent.DelegatingSecurityContextExecutor;
import org.springframework.security.core.context.SecurityContextHolder;

@Configuration
class McpConfiguration {
  @Bean
  McpEndpoint mcpEndpoint(Orders orders) {
    McpServer server = McpServer.builder("shop", "1.0").add(orders).build();
    return McpEndpoint.builder(server).threadContext(McpConfiguration::capture).build();
  }

  @Bean
  ServletRegistrationBean<McpServlet> mcpServlet(McpEndpoint endpoint) {
    return new ServletRegistrationBean<>(new McpServlet(endpoint), "/mcp");
  }

  /** Ends subscriptions before Spring waits for open requests. */
  @Bean
  ApplicationListener<ContextClosedEvent> mcpShutdown(McpEndpoint endpoint) {
    return event -> endpoint.close();
  }

  /** Takes the security context and the MDC from Tomcat's thread to the handler's. */
  static Executor capture() {
    Map<String, String> mdc = MDC.getCopyOfContextMap();
    Executor withMdc =
        work -> {
          MDC.setContextMap(mdc == null ? Map.of() : mdc);
          try {
            work.run();
          } finally {
            MDC.clear();
          }
        };
    return new DelegatingSecurityContextExecutor(withMdc, SecurityContextHolder.getContext());
  }
}
