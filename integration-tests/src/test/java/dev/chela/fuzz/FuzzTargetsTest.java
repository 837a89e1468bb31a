package dev.chela.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.testing.Checkout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fuzz targets belong to no module, so nothing else notices when a parser's methods change. */
class FuzzTargetsTest {
  @Test
  void theTargetsCompile(@TempDir Path classes) throws IOException {
    try (Stream<Path> files = Files.list(Checkout.ROOT.resolve("fuzz"))) {
      String[] arguments =
          Stream.concat(
                  Stream.of("-proc:none", "-encoding", "UTF-8", "-d", classes.toString()),
                  files.map(Path::toString).filter(file -> file.endsWith(".java")))
              .toArray(String[]::new);
      ByteArrayOutputStream errors = new ByteArrayOutputStream();

      int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments);

      assertThat(status).as("%s", errors.toString(UTF_8)).isZero();
    }
  }
}
