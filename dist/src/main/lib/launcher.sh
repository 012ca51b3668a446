# shellcheck shell=sh
# Starts Braid's JVM. The archive's bin/braid and the source tree's ./braid both read this file.

fail() {
  printf 'Error: %s\n' "$1" >&2
  exit 1
}

# Sets java and java_version. $1 says what the user should install.
find_java() {
  if [ -n "${JAVA_HOME:-}" ]; then
    java=$JAVA_HOME/bin/java
    [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java. Point it at $1, version 17 or newer."
  else
    java=$(command -v java) || fail "Braid needs $1, version 17 or newer. Install one, or set JAVA_HOME."
  fi
  java_version=$("$java" -fullversion 2>&1 | sed -n 's/.*version "\([0-9][0-9]*\).*/\1/p')
  [ "${java_version:-0}" -ge 17 ] ||
    fail "Braid needs $1, version 17 or newer, and $java is not that. Install one, or set JAVA_HOME."
}

# Takes the path of braid-cli.jar and then the user's arguments. The JVM replaces the shell, and so gets its signals.
launch() {
  jar=$1
  shift
  # As a container's first process, a shell with no trap would ignore a stop that comes before the JVM.
  trap 'exit 143' TERM
  case $jar in
    *:*) fail "Java cannot load $jar, because its path has a colon. Move Braid to another folder." ;;
  esac

  # In the C locale, Java cannot open a path with letters outside ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) export LC_ALL=C.UTF-8 ;;
  esac

  if [ "${1:-}" = node ]; then
    flags=$(shift && "$java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xlog:disable -cp "$jar" \
      io.braid.internal.cli.node.NodeJvm "$@" </dev/null)
  else
    # The JVM's own warnings must not end up among the data on stdout.
    flags="-Xlog:disable -Xlog:all=warning:stderr -Dio.netty.leakDetection.level=disabled"
    flags="$flags --enable-native-access=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED"
    [ "$java_version" -lt 24 ] || flags="$flags --sun-misc-unsafe-memory-access=allow"
    [ ! -t 2 ] || flags="$flags -Dbraid.interactive=true"
    case ${1:-} in
      demo | produce | consume | object | perf) ;;
      *) flags="$flags -XX:TieredStopAtLevel=1" ;;
    esac
    case ${BRAID_JAVA_OPTS:-} in
      *-XX:+Use*GC*) ;;
      *) flags="$flags -XX:+UseParallelGC" ;;
    esac
    flags="$flags -Xms32m ${BRAID_JAVA_OPTS:-}"
  fi

  set -f
  # shellcheck disable=SC2086 # The flags are split at blanks on purpose.
  exec "$java" $flags -cp "$jar" io.braid.internal.cli.Main "$@"
}
