package dev.chela.mcp.protocol.internal.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://h/api/s/SECRET/mcp | https://h/api/s/***/mcp
          https://h/api/s/plain-words/mcp | https://h/api/s/***/mcp
          https://h/api/mcp/s/ZjQ3YTk4OmQx==/mcp | https://h/api/mcp/s/***/mcp
          https://h/fc-0a1b2c3d4e5f/v2/sse | https://h/***/v2/sse
          https://h/mcp/3f2b8c1e-9d4a-4e7b-8a6c-1f0e5d7c9b2a | https://h/mcp/***
          https://h/qzkxwvbnrtplmd/mcp | https://h/***/mcp
          No answer from http://h:1/x7Kp2mQ9vL/mcp: refused | No answer from http://h:1/***/mcp: refused
          (see wss://h/x7Kp2mQ9vL). | (see wss://h/***).
          https://hooks.slack.com/services/T0A1B2C3D/B9Z8Y7X6W/x7Kp2mQ9vL | https://hooks.slack.com/services/***/***/***
          https://discord.com/api/webhooks/1234567890123/x7Kp-2mQ9vL | https://discord.com/api/webhooks/***/***
          https://h/mcp?profile=work&k=x7Kp2mQ9vL#x7Kp2mQ9vL | https://h/mcp?profile=work&k=***#***
          https://h/mcp?code=abc | https://h/mcp?code=***
          git+https://u:3f2a9c1d8e@h/x7Kp2mQ9vL@3f2a9c1d8e | git+https://u:***@h/***@3f2a9c1d8e
          https://h/repo@3f2a9c1d8e#3f2a9c1d8e | https://h/***#***
          https://abc@h/mcp | https://***@h/mcp
          PAY=sk_live_abcdefgh | PAY=***
          Invalid key sk_live_abcdefgh. | Invalid key ***.
          got 'ghp_abcdefghijklmnop' back | got '***' back
          sent Bearer x7Kp2mQ9vL to it | sent Bearer *** to it
          as eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.c2ln | as ***
          SALT=x7Kp2mQ9vLx7Kp2mQ9vLx7Kp | SALT=***
          Server=db;PWD=hunter2;Uid=sa | Server=db;PWD=***;Uid=sa
          MYSQL_PWD=/hunter2 | MYSQL_PWD=***
          {"apiKey": "abc", "a": "b"} | {"apiKey": "***", "a": "b"}
          https://h/${TEAM}/x7Kp2mQ9vL?token=${TOKEN} | https://h/${TEAM}/***?token=${TOKEN}
          """)
  void masksByLookAndPlace(String text, String masked) {
    assertThat(Secrets.mask(text)).isEqualTo(masked);
    assertThat(Secrets.mask(masked)).isEqualTo(masked);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PWD=/home/ada/project",
        "--token-file /run/secrets/docs",
        "GOOGLE_APPLICATION_CREDENTIALS=/home/ada/key.json",
        "TOKEN_URL=https://h/oauth2/token",
        "USE_TOKEN=false",
        "TOKEN_TTL=3600",
        "PAD=xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx1",
        "TokenError: it has expired",
        "TENANT_ID=3f2b8c1e-9d4a-4e7b-8a6c-1f0e5d7c9b2a",
        "MODEL=claude-3-5-sonnet-20241022",
        "a Bearer token is required",
        "https://h/v1beta1/2024-11-05/my%20team/getWeather/mcp?transport=streamable-http",
        "https://h/.well-known/oauth-authorization-server/mcp",
        "git+https://github.com/modelcontextprotocol/servers/issues/1234",
        "ssh://git@h/repo.git",
        "git+https://h/team/repo@3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b",
        "--from=git+https://h/team/repo.git@3f2a9c1#subdirectory=src/server",
        "git+https://h/team/repo.git#3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b",
        "file:///tmp/x7Kp2mQ9vL/server.py",
        "Authorization: Bearer ${TOKEN}"
      })
  void leavesHarmlessValues(String text) {
    assertThat(Secrets.mask(text)).isEqualTo(text);
  }

  @Test
  void randomKeysInTheUsualEncodingsAreMaskedAnywhereInAPath() {
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      byte[] bytes = new byte[16 + random.nextInt(32)];
      random.nextBytes(bytes);
      for (String key :
          List.of(
              HexFormat.of().formatHex(bytes),
              Base64.getUrlEncoder().encodeToString(bytes),
              UUID.nameUUIDFromBytes(bytes).toString())) {
        assertThat(Secrets.mask("https://h/" + key + "/mcp")).isEqualTo("https://h/***/mcp");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Ab", "${A}", "/a", "\\\\", ".a", "a-"})
  void longTextDoesNotOverflowTheStack(String piece) {
    String text = piece.repeat(20_000);
    for (String start : List.of("https://h/", "\"token\": \"", "a=", "key=", "eyJ")) {
      assertThat(Secrets.mask(start + text)).isNotEmpty();
    }
  }

  @Test
  void knowsWhatAUrlHides() {
    assertThat(Secrets.hiddenIn(List.of("https://h/s/abc/mcp?key=longer")))
        .containsExactly("longer", "abc");
  }

  @Test
  void theWorkingFolderIsNoSecret() {
    assertThat(Secrets.isSecretName("PWD")).isFalse();
  }

  @Test
  void masksTheValueOfASecretFlag() {
    assertThat(Secrets.mask(List.of("run", "--api-key", "abc", "--no-auth", "--port", "1")))
        .containsExactly("run", "--api-key", "***", "--no-auth", "--port", "1");
  }
}
