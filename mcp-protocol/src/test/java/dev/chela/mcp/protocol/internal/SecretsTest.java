package dev.chela.mcp.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres://app:p@ss@db/main | postgres://app:***@db/main
          https://h/mcp?a=1&api_key=abc&b=2 | https://h/mcp?a=1&api_key=***&b=2
          --url=https://h/?token=abc | --url=https://h/?token=***
          --token=abc== | --token=***
          --token=user:pass | --token=***
          --env=API_KEY=abc | --env=API_KEY=***
          Authorization: Bearer abc | Authorization: ***
          --header=X-Api-Key: abc | --header=X-Api-Key: ***
          --max-tokens=5 | --max-tokens=5
          server --token abc --port 1 | server --token *** --port 1
          https://h:8080/a@b | https://h:8080/a@b
          """)
  void masksSecretsAndNothingElse(String text, String masked) {
    assertThat(Secrets.mask(text)).isEqualTo(masked);
  }

  @Test
  void masksTheValueOfASecretFlag() {
    assertThat(Secrets.mask(List.of("run", "--api-key", "abc", "--no-auth", "--port", "1")))
        .containsExactly("run", "--api-key", "***", "--no-auth", "--port", "1");
  }
}
