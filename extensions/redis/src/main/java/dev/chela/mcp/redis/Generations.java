package dev.chela.mcp.redis;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/** Tells one run of Redis from the next, since a restart may bring back an old snapshot. */
final class Generations {
  private static final String KEY = RedisStore.PREFIX + "generation";
  private static final Pattern RUN_ID = Pattern.compile("\nrun_id:(\\w+)");

  /** Of the nodes that find a restart together, the first names the new run. */
  private static final String REPLACE =
      """
      if (redis.call('GET', KEYS[1]) or ARGV[1]) == ARGV[1] then
        redis.call('SET', KEYS[1], ARGV[2])
      end
      return redis.call('GET', KEYS[1])
      """;

  private Generations() {}

  /** Returns the run's name, or an empty text if a restart loses nothing. */
  static String current(Jedis redis) {
    String info = info(redis);
    // An append-only file has each write before its reply is sent.
    if (info.contains("\naof_enabled:1")) {
      return "";
    }
    Matcher run = RUN_ID.matcher(info);
    return run.find() ? run.group(1) : byScript(redis);
  }

  private static String info(Jedis redis) {
    try {
      return redis.info();
    } catch (JedisDataException refused) {
      // An ACL may count INFO as dangerous, and a host may have renamed it.
      if (String.valueOf(refused.getMessage()).matches("(?s)(NOPERM|ERR unknown command) .*")) {
        return "";
      }
      throw refused;
    }
  }

  /** Redis forgets its scripts when it restarts, so the hash of a unique one names the run. */
  private static String byScript(Jedis redis) {
    String last = requireNonNullElse(redis.get(KEY), "");
    if (!last.isEmpty() && redis.scriptExists(last)) {
      return last;
    }
    String next = redis.scriptLoad("return '" + UUID.randomUUID() + "'");
    return (String) redis.eval(REPLACE, List.of(KEY), List.of(last, next));
  }
}
