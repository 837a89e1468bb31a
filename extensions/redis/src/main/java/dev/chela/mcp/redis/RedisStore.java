package dev.chela.mcp.redis;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.pool2.PooledObject;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionFactory;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.resps.StreamEntry;

/** A store on Redis. A record is a hash of JSON texts, and each operation is one script. */
final class RedisStore implements Store {
  static final String PREFIX = "chela:";
  private static final int DEFAULT_PORT = 6379;
  private static final int TIMEOUT_MILLIS = 1_000;
  private static final int CONNECTIONS = 64;

  /** After a failure, requests are refused for this long without trying. */
  private static final long RETRY_DELAY_NANOS = 250_000_000;

  /** In every hash, since Redis keeps no empty one. */
  private static final String MARK = "";

  private static final String SET_MEMBERS =
      """
      for i = 2, #ARGV, 2 do
        if ARGV[i + 1] == 'null' then redis.call('HDEL', KEYS[1], ARGV[i])
        else redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1]) end
      end
      """;
  private static final String PUT =
      "redis.call('DEL', KEYS[1]) redis.call('HSET', KEYS[1], '', '1') redis.call('PEXPIRE', KEYS[1], ARGV[1]) "
          + SET_MEMBERS;

  /** Returns a record only if it has left the old one. */
  private static final String PUT_UNLESS =
      "if redis.call('HEXISTS', KEYS[1], table.remove(ARGV)) == 1 then return {'', '1'} end " + PUT;

  /** Keeps a message for a minute, for a node that is reconnecting. */
  private static final String PUBLISH =
      """
      local oldest = (redis.call('TIME')[1] - 60) .. '000'
      redis.call('XADD', KEYS[1], 'MINID', oldest, '*', ARGV[1], ARGV[2])
      redis.call('EXPIRE', KEYS[1], 60)
      """;

  private static final String UPDATE =
      "if redis.call('EXISTS', KEYS[1]) == 0 then return end " + SET_MEMBERS;
  private static final String GET = "return redis.call('HGETALL', KEYS[1])";
  private static final String RENEW = "redis.call('PEXPIRE', KEYS[1], ARGV[1]) " + GET;

  private final HostAndPort address;

  private final ConnectionPool pool;
  private final Channels channels;
  private volatile long failedAt = System.nanoTime() - RETRY_DELAY_NANOS;
  private volatile boolean isDown;
  private volatile String generation = "";

  RedisStore(String text) {
    URI url = parse(text);
    address =
        new HostAndPort(
            url.getHost().replaceAll("[\\[\\]]", ""),
            url.getPort() < 0 ? DEFAULT_PORT : url.getPort());
    JedisClientConfig config = config(url);

    ConnectionPoolConfig limits = new ConnectionPoolConfig();
    limits.setMaxTotal(CONNECTIONS);
    limits.setMaxIdle(CONNECTIONS);
    limits.setMaxWait(Duration.ofMillis(TIMEOUT_MILLIS));
    limits.setJmxEnabled(false);
    pool = new ConnectionPool(new Connections(config), limits);
    try (Jedis redis = new Jedis(pool.getResource())) {
      redis.eval(GET, List.of(PREFIX), List.of());
    } catch (JedisException e) {
      String refusal = refusal(e);
      if (refusal != null) {
        pool.close();
        throw new IllegalStateException(refusal);
      }
      // It may come later, and calls that need no store work meanwhile.
      var unused = failure(e);
    }
    channels = new Channels(() -> new Jedis(address, config));
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public String generation() {
    return generation;
  }

  @Override
  public void put(String key, JsonObject record, Duration lifetime) {
    var unused = script(PUT, key, lifetime, record);
  }

  @Override
  public boolean putUnless(String mark, String key, JsonObject record, Duration lifetime) {
    return script(PUT_UNLESS, key, lifetime, record, mark) == null;
  }

  @Override
  public @Nullable JsonObject get(String key) {
    return script(GET, key, Duration.ZERO, JsonObject.EMPTY);
  }

  @Override
  public @Nullable JsonObject renew(String key, Duration lifetime) {
    return script(RENEW, key, lifetime, JsonObject.EMPTY);
  }

  @Override
  public void update(String key, JsonObject members) {
    var unused = script(UPDATE, key, Duration.ZERO, members);
  }

  @Override
  public void remove(String key) {
    var unused = run(redis -> redis.del(PREFIX + key));
  }

  @Override
  public void publish(String channel, JsonObject message) {
    List<String> arguments = List.of(Channels.MESSAGE, message.toString());
    var unused = run(redis -> redis.eval(PUBLISH, List.of(stream(channel)), arguments));
  }

  @Override
  public Registration subscribe(String channel, Consumer<JsonObject> listener) {
    StreamEntryID latest = new StreamEntryID();
    try {
      if (run(redis -> redis.xrevrange(stream(channel), "+", "-", 1)) instanceof List<?> last
          && !last.isEmpty()) {
        latest = ((StreamEntry) last.get(0)).getID();
      }
    } catch (StoreException e) {
      // Then it hears all that Redis still has.
    }
    return channels.subscribe(stream(channel), latest, listener);
  }

  @Override
  public void close() {
    channels.close();
    pool.close();
  }

  @Override
  public String toString() {
    return "redis://" + address;
  }

  /** Returns what is wrong, unless it is something that can pass by itself. */
  private @Nullable String refusal(JedisException failure) {
    String cause = String.valueOf(failure.getMessage());
    if (Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(each -> each instanceof CertificateException)) {
      return "The certificate of Redis at "
          + address
          + " was refused. For a private CA, set javax.net.ssl.trustStore. "
          + cause;
    } else if (failure instanceof JedisConnectionException
        || cause.matches("(?s)(LOADING|BUSY|MASTERDOWN) .*")) {
      return null;
    }
    return "Redis at "
        + address
        + " refused this node: "
        + (cause.startsWith("NOAUTH") ? "it needs a password" : cause)
        + (cause.startsWith("NOPERM") ? ". It needs ~" + PREFIX + "* +@all -@dangerous" : "");
  }

  private static String stream(String channel) {
    return PREFIX + "channel:" + channel;
  }

  private @Nullable JsonObject script(
      String script, String key, Duration lifetime, JsonObject members, String... more) {
    List<String> arguments =
        new ArrayList<>(List.of(String.valueOf(Math.max(1, Threads.nanos(lifetime) / 1_000_000))));
    members.forEach((name, value) -> arguments.addAll(List.of(name, Json.write(value))));
    arguments.addAll(List.of(more));
    if (!(run(redis -> redis.eval(script, List.of(PREFIX + key), arguments))
            instanceof List<?> fields)
        || fields.isEmpty()) {
      return null;
    }
    JsonObject.Builder record = JsonObject.builder();
    for (int i = 0; i < fields.size(); i += 2) {
      if (!MARK.equals(fields.get(i))) {
        record.put((String) fields.get(i), Json.parse((String) fields.get(i + 1)));
      }
    }
    return record.build();
  }

  private @Nullable Object run(Function<Jedis, @Nullable Object> command) {
    if (System.nanoTime() - failedAt < RETRY_DELAY_NANOS || pool.isClosed()) {
      throw new StoreException();
    }
    // A cancelled call's thread is interrupted, and must still record how the call ended.
    boolean wasInterrupted = Thread.interrupted();
    try {
      return attempt(command, true);
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private @Nullable Object attempt(Function<Jedis, @Nullable Object> command, boolean mayRepeat) {
    try (Jedis redis = new Jedis(pool.getResource())) {
      Object answer = command.apply(redis);
      if (isDown) {
        isDown = false;
        Log.warn("Redis at " + address + " is back");
      }
      return answer;
    } catch (JedisException e) {
      // After a restart of Redis, every idle connection is dead.
      if (mayRepeat
          && e instanceof JedisConnectionException
          && !(e.getCause() instanceof SocketTimeoutException)
          && !isDown) {
        pool.clear();
        return attempt(command, false);
      }
      throw failure(e);
    }
  }

  private StoreException failure(JedisException cause) {
    failedAt = System.nanoTime();
    if (!isDown) {
      isDown = true;
      Log.warn(
          "Redis at "
              + address
              + " cannot be used, so what needs it is refused: "
              + cause.getMessage()
              + (cause instanceof JedisConnectionException
                  ? ". If it is up, check that only a port with TLS has rediss://"
                  : ""));
    }
    return new StoreException();
  }

  /** A restart ends every connection, so each new one asks which run of Redis it has reached. */
  private final class Connections extends ConnectionFactory {
    Connections(JedisClientConfig config) {
      super(address, config);
    }

    @Override
    public PooledObject<Connection> makeObject() throws Exception {
      PooledObject<Connection> made = super.makeObject();
      try {
        generation = Generations.current(new Jedis(made.getObject()));
        return made;
      } catch (JedisException e) {
        destroyObject(made);
        throw e;
      }
    }

    /** The pool checks idle connections every 30 s, so nodes agree again soon after a flush. */
    @Override
    public boolean validateObject(PooledObject<Connection> idle) {
      try {
        generation = Generations.current(new Jedis(idle.getObject()));
        return true;
      } catch (JedisException e) {
        return false;
      }
    }
  }

  private static URI parse(String text) {
    try {
      URI url = new URI(text);
      if (url.getHost() != null && requireNonNullElse(url.getPath(), "").matches("/?\\d{0,5}")) {
        return url;
      }
    } catch (URISyntaxException e) {
      // Its message quotes the password.
    }
    throw new IllegalArgumentException(
        "A store's URL is redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], with signs in the password percent-encoded");
  }

  private static JedisClientConfig config(URI url) {
    String[] login = requireNonNullElse(url.getUserInfo(), ":").split(":", 2);
    String password = login[login.length - 1];
    String database = requireNonNullElse(url.getPath(), "").replace("/", "");
    DefaultJedisClientConfig.Builder config =
        DefaultJedisClientConfig.builder()
            .resp2()
            .timeoutMillis(TIMEOUT_MILLIS)
            .blockingSocketTimeoutMillis(2 * TIMEOUT_MILLIS)
            .user(login.length < 2 || login[0].isEmpty() ? null : login[0])
            .password(password.isEmpty() ? System.getenv("CHELA_STORE_PASSWORD") : password)
            .database(database.isEmpty() ? 0 : Integer.parseInt(database));
    return ("rediss".equals(url.getScheme()) ? config.sslOptions(SslOptions.defaults()) : config)
        .build();
  }
}
