package dev.chela.spring;

import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.Tool;
import java.util.concurrent.Phaser;
import org.slf4j.MDC;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Service;

/** A bean that Spring Security proxies. Its tools say whose context they run in. */
@Service
@PreAuthorize("isAuthenticated()")
public class Orders {
  /** Where a tool meets another, or the test. */
  private final Phaser meeting;

  Orders(Phaser meeting) {
    this.meeting = meeting;
  }

  static String threadContext() {
    Authentication user = SecurityContextHolder.getContext().getAuthentication();
    return (user == null ? null : user.getName()) + " " + MDC.get("user");
  }

  /** Names the caller. */
  @Tool
  public String whoami(RequestContext request) {
    return request.caller() + " " + threadContext();
  }

  /** Names the caller, after a meeting. */
  @Tool
  public String meet(RequestContext request, Progress progress) {
    progress.report(1, 2);
    meeting.arriveAndAwaitAdvance();
    return whoami(request);
  }

  /** Names the caller, as a task. */
  @Tool(task = TaskSupport.REQUIRED)
  public String meetLater(RequestContext request) {
    return meet(request, request.progress());
  }

  /** Refunds an order. */
  @Tool
  @PreAuthorize("hasRole('ADMIN')")
  public String refund(int order) {
    return "Refunded " + order;
  }

  /** Ships to where the user says. */
  @Tool
  public String ship(@Ask("Where to?") String city, RequestContext request) {
    return city + " " + whoami(request);
  }
}
