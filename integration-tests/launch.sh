# shellcheck shell=sh disable=SC3013 # Every sh has -nt, and POSIX has had it since 2024.
# Shared by conformance-server and conformance-client, which set $here.
# Runs a class of the newest build, and makes a quick build if there is none.
launch() {
  jar=${here:?}/target/conformance.jar
  quick=$here/target/quick/conformance.jar
  if [ ! -f "$jar" ] && [ ! -f "$quick" ]; then
    (cd -P "$here/.." && mvn -q -B -Dquick -pl integration-tests -am package) </dev/null >&2 || exit
  fi
  if [ ! -f "$jar" ] || [ "$quick" -nt "$jar" ]; then jar=$quick; fi
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
    -Dslf4j.internal.verbosity=ERROR -cp "$jar" "$@"
}
