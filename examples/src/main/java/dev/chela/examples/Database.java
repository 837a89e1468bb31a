package dev.chela.examples;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.Complete;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets a model read a database. The JDBC URL is the first argument or {@code JDBC_URL}; with
 * neither, it serves a small demo.
 *
 * <p>SQLite is opened read-only. Any other database gets a read-only transaction that is rolled
 * back, but a function can have effects outside one, so use an account that may only read.
 */
public class Database {
  private static final int MAX_ROWS = 1000;
  private static final int MAX_SECONDS = 300;

  /** One query, perhaps after comments. A COMMIT, PRAGMA or ATTACH could undo the protection. */
  private static final Pattern QUERY =
      Pattern.compile(
          "(?is)(?:[\\s(]|--[^\\r\\n;]*+\\r?\\n|/\\*[^*;/]*+\\*/)*+(?:select|with|values)\\b[^;]*+[;\\s]*");

  private static final ScheduledExecutorService WATCHDOG =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "query-watchdog");
            thread.setDaemon(true);
            return thread;
          });

  private final String url;

  /** A column of a table. */
  public record Column(String name, String type, boolean nullable) {}

  /**
   * What a query found.
   *
   * @param rows each row's values, in the order of the columns; binary ones in Base64
   * @param truncated whether there were more rows than the limit
   */
  public record Rows(List<String> columns, List<List<@Nullable Object>> rows, boolean truncated) {}

  public Database(String url) {
    this.url = url;
  }

  /** The names of the tables and views. */
  @Resource("db://tables")
  public List<String> tables() throws SQLException {
    List<String> names = new ArrayList<>();
    try (Connection connection = open();
        ResultSet found =
            connection
                .getMetaData()
                .getTables(null, connection.getSchema(), "%", new String[] {"TABLE", "VIEW"})) {
      while (found.next()) {
        names.add(found.getString("TABLE_NAME"));
      }
    }
    return names;
  }

  /** The columns of a table or view. */
  @Resource("db://tables/{name}")
  public Optional<List<Column>> table(@Complete("tableNames") String name) throws SQLException {
    List<Column> columns = new ArrayList<>();
    try (Connection connection = open();
        ResultSet found =
            connection.getMetaData().getColumns(null, connection.getSchema(), name, "%")) {
      while (found.next()) {
        // JDBC takes the name as a pattern, in which "_" matches any character.
        if (found.getString("TABLE_NAME").equals(name)) {
          boolean nullable = found.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
          columns.add(
              new Column(found.getString("COLUMN_NAME"), found.getString("TYPE_NAME"), nullable));
        }
      }
    }
    return columns.isEmpty() ? Optional.empty() : Optional.of(columns);
  }

  List<String> tableNames(String typed) throws SQLException {
    return tables().stream().filter(name -> name.startsWith(typed)).toList();
  }

  /**
   * Run one SELECT. The resources under db://tables describe the schema.
   *
   * @param sql the query, with a ? in place of each value
   * @param parameters a string, number, boolean or null for each ?
   * @param limit the most rows to return, up to 1000
   * @param timeoutSeconds how long the query may run, up to 300
   */
  @Tool(readOnly = true, openWorld = false)
  public Rows query(
      String sql,
      @Param(defaultValue = "[]") List<@Nullable Object> parameters,
      @Param(defaultValue = "100") int limit,
      @Param(defaultValue = "10") int timeoutSeconds,
      Cancellation cancellation) {
    if (!QUERY.matcher(sql).matches()) {
      throw new ToolException("Give one SELECT. Pass text that has a semicolon as a parameter.");
    } else if (limit < 1 || limit > MAX_ROWS) {
      throw new ToolException("limit must be 1 to " + MAX_ROWS + ".");
    } else if (timeoutSeconds < 1 || timeoutSeconds > MAX_SECONDS) {
      throw new ToolException("timeoutSeconds must be 1 to " + MAX_SECONDS + ".");
    }
    long start = System.nanoTime();
    BooleanSupplier late = () -> System.nanoTime() - start > timeoutSeconds * 1_000_000_000L;
    try (Connection connection = open();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      connection.setAutoCommit(false);
      bind(statement, parameters);
      statement.setMaxRows(limit + 1);
      // SQLite's setQueryTimeout covers only waits for a lock, and it ignores an early cancel().
      Future<?> watch =
          WATCHDOG.scheduleWithFixedDelay(
              () -> stopIf(cancellation.isCancelled() || late.getAsBoolean(), statement),
              50,
              50,
              TimeUnit.MILLISECONDS);
      try (ResultSet found = statement.executeQuery()) {
        return read(found, limit);
      } finally {
        watch.cancel(false);
        synchronized (statement) {
          statement.close();
        }
        connection.rollback();
      }
    } catch (SQLException e) {
      throw new ToolException(
          late.getAsBoolean()
              ? "The query was stopped after " + timeoutSeconds + " s."
              : "The query failed: " + e.getMessage(),
          e);
    }
  }

  private Connection open() throws SQLException {
    Properties settings = new Properties();
    if (url.startsWith("jdbc:sqlite:")) {
      settings.setProperty("open_mode", "65"); // SQLITE_OPEN_READONLY | SQLITE_OPEN_URI
    }
    Connection connection;
    try {
      connection = DriverManager.getConnection(url, settings);
    } catch (SQLException e) {
      // The driver's message may quote the URL, and with it a password.
      throw new ToolException(
          "Cannot open the database. Check the JDBC URL, and that its driver is on the class path.");
    }
    try {
      connection.setReadOnly(true);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private static void bind(PreparedStatement statement, List<@Nullable Object> values)
      throws SQLException {
    int wanted = statement.getParameterMetaData().getParameterCount();
    if (values.size() != wanted) {
      throw new ToolException(
          "The query takes " + wanted + " parameters, but got " + values.size() + ".");
    }
    for (int i = 0; i < wanted; i++) {
      Object value = values.get(i);
      if (value instanceof List || value instanceof Map) {
        throw new ToolException("parameters[" + i + "] must be a string, number, boolean or null.");
      }
      // SQLite would compare a BigDecimal as text.
      statement.setObject(
          i + 1, value instanceof BigDecimal number ? (Object) number.doubleValue() : value);
    }
  }

  private static Rows read(ResultSet found, int limit) throws SQLException {
    List<String> columns = new ArrayList<>();
    for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
      columns.add(found.getMetaData().getColumnLabel(i));
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (rows.size() < limit && found.next()) {
      List<@Nullable Object> row = new ArrayList<>();
      for (int i = 1; i <= columns.size(); i++) {
        Object value = found.getObject(i);
        boolean isJson =
            value instanceof Boolean
                || (value instanceof Number number && Double.isFinite(number.doubleValue()));
        row.add(
            isJson
                ? value
                : value instanceof byte[] bytes
                    ? Base64.getEncoder().encodeToString(bytes)
                    : found.getString(i));
      }
      rows.add(row);
    }
    return new Rows(columns, rows, rows.size() == limit && found.next());
  }

  private static void stopIf(boolean due, Statement statement) {
    synchronized (statement) {
      try {
        if (due && !statement.isClosed()) {
          statement.cancel();
        }
      } catch (SQLException e) {
        System.err.println("Cannot stop a query: " + e.getMessage());
      }
    }
  }

  /** Fills a database in memory, which lasts while the returned connection is open. */
  private static Connection demo(String url) throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE planets (name TEXT NOT NULL, moons INTEGER, gravity REAL)");
      statement.execute(
          "INSERT INTO planets VALUES ('Mercury', 0, 3.7), ('Venus', 0, 8.9), ('Earth', 1, 9.8), ('Mars', 2, 3.7)");
    }
    return connection;
  }

  public static void main(String[] args) throws SQLException {
    boolean given = args.length > 0 && args[0].startsWith("jdbc:");
    String chosen = given ? args[0] : System.getenv("JDBC_URL");
    String url = chosen != null ? chosen : "jdbc:sqlite:file:/demo?vfs=memdb";
    try (Connection ignored = chosen == null ? demo(url) : null) {
      McpServer.builder("database", "1.0")
          .add(new Database(url))
          .build()
          .run(Arrays.copyOfRange(args, given ? 1 : 0, args.length));
    }
  }
}
