package dev.chela.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The database example. */
@Timeout(60)
class DatabaseTest {
  private static final String ENDLESS =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";

  @TempDir Path folder;
  private Path file;
  private String url;
  private McpClient client;

  @BeforeEach
  void fill() throws SQLException {
    file = folder.resolve("shop.db");
    url = "jdbc:sqlite:" + file;
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          """
          CREATE TABLE a_b (name TEXT NOT NULL, price REAL, photo BLOB);
          CREATE TABLE axb (other TEXT);
          INSERT INTO a_b VALUES ('it''s; ok', 1.5, x'007fff'), ('tea', 4, NULL), ('jam', 9, NULL);
          """);
    }
    client = connect(url);
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  @Test
  void theSchemaIsResources() {
    assertThat(client.readResource("db://tables").get(0).text()).isEqualTo("[\"a_b\",\"axb\"]");
    assertThat((List<?>) Json.parse(client.readResource("db://tables/a_b").get(0).text()))
        .hasSize(3)
        .first()
        .isEqualTo(JsonObject.of("name", "name", "type", "TEXT", "nullable", false));
    assertThat(client.completeResource("db://tables/{name}", "name", "ax", Map.of()).values())
        .containsExactly("axb");
    assertThatThrownBy(() -> client.readResource("db://tables/absent"))
        .isInstanceOf(RpcException.class);
  }

  @Test
  void parametersAreValuesAndRowsAreLimited() {
    assertThat(
            query(
                "sql",
                "-- one\nSELECT * FROM a_b WHERE name = ? AND price * 2 > ?;",
                "parameters",
                List.of("it's; ok", 2.5)))
        .isEqualTo(
            "{\"columns\":[\"name\",\"price\",\"photo\"],\"rows\":[[\"it's; ok\",1.5,\"AH//\"]],\"truncated\":false}");
    assertThat(query("sql", "SELECT photo FROM a_b", "limit", 2))
        .endsWith("[null]],\"truncated\":true}");
    assertThat(query("sql", "SELECT photo FROM a_b", "limit", 3)).endsWith("\"truncated\":false}");
    assertThat(query("sql", "SELECT ?")).isEqualTo("The query takes 1 parameters, but got 0.");
    assertThat(query("sql", "SELECT 1", "limit", 0)).isEqualTo("limit must be 1 to 1000.");
    assertThat(query("sql", "SELECT nope FROM a_b")).contains("no such column: nope");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM a_b",
        "SELECT 1; DROP TABLE a_b",
        "WITH x AS (SELECT 1) DELETE FROM a_b RETURNING name",
        "PRAGMA user_version = 7",
        "ATTACH 'FOLDER/new.db' AS new",
        "-- \rselect\nVACUUM INTO 'FOLDER/copy.db'"
      })
  void nothingCanBeWritten(String sql) throws IOException {
    byte[] before = Files.readAllBytes(file);
    assertThat(query("sql", sql.replace("FOLDER", folder.toString())))
        .containsAnyOf("Give one SELECT.", "readonly database");
    assertThat(file).hasBinaryContent(before);
    assertThat(folder.toFile().list()).containsExactly("shop.db");
  }

  @Test
  void aLongQueryIsStoppedByItsTimeoutOrByCancellation() {
    assertThat(query("sql", ENDLESS, "timeoutSeconds", 1))
        .isEqualTo("The query was stopped after 1 s.");
    Cancellation cancellation = new Cancellation();
    cancellation.cancel();
    assertThatThrownBy(() -> new Database(url).query(ENDLESS, List.of(), 1, 300, cancellation))
        .hasMessageContaining("interrupted");
  }

  @Test
  void aBadUrlIsNotQuotedAndMakesNoFile() {
    for (String bad :
        List.of("jdbc:none:x?password=hunter2", "jdbc:sqlite:" + folder.resolve("typo.db"))) {
      try (McpClient other = connect(bad)) {
        assertThat(other.callTool("query", Map.of("sql", "SELECT 1")).text())
            .isEqualTo(
                "Cannot open the database. Check the JDBC URL, and that its driver is on the class path.");
      }
    }
    assertThat(folder.toFile().list()).containsExactly("shop.db");
  }

  @Test
  void theProgramServesAnArgumentAVariableOrAReadOnlyDemo() {
    Program program = Program.isolated(folder, Checkout.java(Database.class));
    for (Program chosen : List.of(program.with(url), program.env("JDBC_URL", url))) {
      try (McpClient shop = McpClient.connect(chosen.transport())) {
        assertThat(shop.readResource("db://tables").get(0).text()).contains("a_b");
      }
    }
    try (McpClient demo = McpClient.connect(program.transport())) {
      assertThat(
              demo.callTool(
                      "query",
                      Map.of("sql", "WITH x AS (SELECT 1) DELETE FROM planets RETURNING name"))
                  .text())
          .contains("readonly");
      assertThat(
              demo.callTool("query", Map.of("sql", "SELECT name FROM planets WHERE moons = 2"))
                  .text())
          .contains("[[\"Mars\"]]");
    }
  }

  private String query(Object... arguments) {
    return client.callTool("query", JsonObject.of(arguments)).text();
  }

  private static McpClient connect(String url) {
    return McpClient.connect(
        InMemoryTransport.to(McpServer.builder("database", "1").add(new Database(url)).build()));
  }
}
