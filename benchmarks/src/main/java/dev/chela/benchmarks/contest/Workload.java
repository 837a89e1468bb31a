package dev.chela.benchmarks.contest;

import java.io.IOException;
import java.util.Locale;

/** What is measured. Neighbours of one kind share a process, unless one of them fails. */
enum Workload {
  COLD(Kind.FRESH, 0, (who, seconds) -> who.stdio().firstCall(Call::add)),
  COLD_ORDER(Kind.FRESH, 0, (who, seconds) -> who.stdio().firstCall(Call::order)),
  VALIDATION(Kind.STDIO, 0, (who, seconds) -> who.stdio().invalidCalls()),
  PIPELINED(Kind.STDIO, 8, (who, seconds) -> who.stdio().pipelined(Call::add, seconds)),
  SEQUENTIAL(Kind.STDIO, 2, (who, seconds) -> who.stdio().sequential(Call::add, seconds)),
  ORDER(Kind.STDIO, 5, (who, seconds) -> who.stdio().pipelined(Call::order, seconds)),
  ECHO(Kind.STDIO, 2, (who, seconds) -> who.stdio().sequential(Call::echo, seconds / 2)),
  SLEEP(Kind.STDIO, 0, (who, seconds) -> who.stdio().sleepers()),
  SLEEP_COLD(Kind.FRESH, 0, (who, seconds) -> who.stdio().sleepers()),
  LIST(Kind.MANY_TOOLS, 2, (who, seconds) -> who.stdio().lists(seconds / 2)),
  HTTP_COLD(Kind.FRESH, 0, (who, seconds) -> who.http().firstCall(who.era)),
  HTTP(Kind.HTTP, 20, (who, seconds) -> who.http().load(who.require(Era.SESSION), seconds)),
  STATELESS(Kind.HTTP, 20, (who, seconds) -> who.http().load(Era.STATELESS, seconds)),
  CLIENT_STDIO_CONNECT(Kind.FRESH, 0, (who, seconds) -> who.client(false).firstCall()),
  CLIENT_STDIO_1(Kind.STDIO_CLIENT, 8, (who, seconds) -> who.client(false).load(1, seconds)),
  CLIENT_STDIO_32(Kind.STDIO_CLIENT, 4, (who, seconds) -> who.client(false).load(32, seconds)),
  CLIENT_HTTP_CONNECT(Kind.FRESH, 0, (who, seconds) -> who.client(true).firstCall()),
  CLIENT_HTTP_1(Kind.HTTP_CLIENT, 15, (who, seconds) -> who.client(true).load(1, seconds)),
  CLIENT_HTTP_32(Kind.HTTP_CLIENT, 10, (who, seconds) -> who.client(true).load(32, seconds));

  /** The process that a workload needs. A fresh one serves a single turn. */
  enum Kind {
    FRESH,
    STDIO,
    MANY_TOOLS,
    HTTP,
    STDIO_CLIENT,
    HTTP_CLIENT
  }

  /** Runs for about the given time, or once. */
  interface Turn {
    Figures run(Contestant who, double seconds) throws IOException, InterruptedException;
  }

  final Kind kind;
  final double warmUpSeconds;

  @SuppressWarnings("ImmutableEnumChecker") // These lambdas capture nothing.
  final Turn turn;

  Workload(Kind kind, double warmUpSeconds, Turn turn) {
    this.kind = kind;
    this.warmUpSeconds = warmUpSeconds;
    this.turn = turn;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
