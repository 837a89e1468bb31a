package dev.chela.pages;

import dev.chela.testing.Checkout;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium, which can reach loopback only. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  final ChromeDriver driver;

  Browser(Path profile) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Programs.system("chromium").toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,940",
                "--user-data-dir=" + profile);
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Programs.system("chromedriver").toFile())
                .build(),
            options);
  }

  /** Waits for the last element that a selector finds, and whose text has something in it. */
  WebElement see(String selector, String text) throws InterruptedException {
    for (long start = System.nanoTime();
        System.nanoTime() - start < PATIENCE.toNanos();
        Thread.sleep(25)) {
      Object found =
          driver.executeScript(
              "return [...document.querySelectorAll(arguments[0])].findLast(each => each.textContent.includes(arguments[1]))",
              selector,
              text);
      if (found instanceof WebElement element) {
        return element;
      }
    }
    throw new AssertionError(
        "No "
            + selector
            + " with "
            + text
            + " in:\n"
            + driver.findElement(By.tagName("body")).getText()
            + "\n"
            + errors());
  }

  void click(String selector, String text) throws InterruptedException {
    try {
      see(selector, text).click();
    } catch (StaleElementReferenceException redrawn) {
      click(selector, text);
    }
  }

  void type(String name, CharSequence... keys) throws InterruptedException {
    see("[name='" + name + "']", "").sendKeys(keys);
  }

  List<String> errors() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** Leaves a picture in target/screenshots for a person to look at. */
  void photograph(String name, boolean isDark) throws IOException {
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of(
            "features",
            List.of(Map.of("name", "prefers-color-scheme", "value", isDark ? "dark" : "light"))));
    Path folder =
        Files.createDirectories(Checkout.ROOT.resolve("integration-tests/target/screenshots"));
    Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
