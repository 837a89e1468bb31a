package dev.chela.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.opentest4j.TestAbortedException;

/**
 * CI has every outside program, so it would never see a set-up or tear-down that fails on a machine
 * without them. This runs each one as such a machine would.
 */
public class MissingProgramsIT {
  @Test
  void noSetUpOrTearDownNeedsThem() {
    Program.Output run =
        new Program(
                Checkout.java(MissingProgramsIT.class, "-D" + Programs.MISSING + "=true"),
                Checkout.ROOT.resolve("integration-tests"),
                System.getenv())
            .env("CI", "false")
            .run();

    assertThat(run.exitCode()).as(run.stdout()).isZero();
    assertThat(run.stdout()).containsPattern("[1-9]\\d* containers aborted");
  }

  public static void main(String[] args) {
    SummaryGeneratingListener results = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectPackage("dev.chela"))
                .filters(
                    ClassNameFilter.includeClassNamePatterns(".*IT"),
                    EngineFilter.includeEngines("junit-jupiter"))
                .configurationParameters(
                    Map.of("junit.jupiter.extensions.autodetection.enabled", "true"))
                .build(),
            results);
    PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
    results.getSummary().printTo(out);
    results.getSummary().printFailuresTo(out, 10);
    System.exit(results.getSummary().getTotalFailureCount() == 0 ? 0 : 1);
  }

  /** Ends each test at its first line, as asking for a missing program does. */
  public static class NoBodies implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
        Invocation<Void> body, ReflectiveInvocationContext<Method> method, ExtensionContext test) {
      throw new TestAbortedException();
    }

    @Override
    public void interceptTestTemplateMethod(
        Invocation<Void> body, ReflectiveInvocationContext<Method> method, ExtensionContext test) {
      throw new TestAbortedException();
    }

    @Override
    public <T> T interceptTestFactoryMethod(
        Invocation<T> body, ReflectiveInvocationContext<Method> method, ExtensionContext test) {
      throw new TestAbortedException();
    }
  }
}
