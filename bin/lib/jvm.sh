# shellcheck shell=bash
# Finds Java and chooses its options. Sourced by bin/weir and by the installed launcher.

# Prints the feature release of the Java in folder $1, such as 17, without starting it.
weir_java_release() {
  local line
  [[ -x $1/bin/java && -r $1/release ]] || return 1
  while IFS= read -r line; do
    if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
      echo "${BASH_REMATCH[1]}"
      return 0
    fi
  done <"$1/release"
  return 1
}

# Sets weir_java_home and weir_java_version to the first Java 17 or later that has the tool $1
# (java unless given): JAVA_HOME's, then the one on the PATH, then any under /usr/lib/jvm.
weir_find_java() {
  local tool=${1:-java} on_path
  on_path=$(readlink -f "$(command -v "$tool")" 2>/dev/null) || true
  for weir_java_home in "${JAVA_HOME:-/nonexistent}" "${on_path%/bin/*}" /usr/lib/jvm/*; do
    if [[ -x $weir_java_home/bin/$tool ]] &&
      weir_java_version=$(weir_java_release "$weir_java_home") && ((weir_java_version >= 17)); then
      return 0
    fi
  done
  return 1
}

# Sets the array weir_jvm_options for the weir command $1. Call weir_find_java first.
weir_choose_options() {
  # Standard output is for results, so the JVM's own words go to standard error. Its statistics
  # file stalls safepoints on a busy disk, and would outlive a kill -9.
  weir_jvm_options=(
    -Xlog:disable "-Xlog:all=warning,cds*=off,aot*=off:stderr" -XX:+DisplayVMOutputToStderr
    -XX:-UsePerfData -Dfile.encoding=UTF-8
    -Dchronicle.analytics.disable=true -Dchronicle.announcer.disable=true
  )
  if ((weir_java_version < 25)); then
    weir_jvm_options[1]="-Xlog:all=warning,cds*=off:stderr"
  fi
  if ((weir_java_version >= 23)); then
    weir_jvm_options+=(--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED)
  fi
  case $1 in
    bridge | lab | demo | proxy | attach)
      # The packet thread allocates nothing, but a pause for a helper thread's garbage would stop
      # it too. This collector's pauses do not grow with the flow table.
      weir_jvm_options+=(-Xms128m -XX:+UseZGC -XX:-ZProactive -XX:-ZUncommit
        -XX:+UnlockDiagnosticVMOptions -XX:GuaranteedSafepointInterval=0)
      ;;
    check | fit | impair | replay | explain | report | sim | web | selftest)
      weir_jvm_options+=(-XX:+UseSerialGC)
      ;;
    *)
      # Over before the optimising compiler would pay.
      weir_jvm_options+=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1)
      ;;
  esac
  local extra
  read -ra extra <<<"${WEIR_JAVA_OPTS:-}"
  weir_jvm_options+=("${extra[@]}")
}

# Sets the array weir_unshare to a command under which Weir may make network namespaces, or fails.
# Without root the user stays who they are, so that their programs find their home, and has
# capabilities that hold only inside.
weir_choose_namespace() {
  weir_unshare=()
  unshare --net true 2>/dev/null && return 0
  local user=(unshare --user --map-current-user --keep-caps)
  "${user[@]}" unshare --net true 2>/dev/null && weir_unshare=("${user[@]}")
}

# Becomes Weir: weir_exec JAVA_ARGUMENT... -- WEIR_ARGUMENT...
# The Java arguments say what to run, such as -Dweir.native=DIR -jar weir.jar.
weir_exec() {
  local launch=()
  while [[ $1 != -- ]]; do
    launch+=("$1")
    shift
  done
  shift
  if ! weir_find_java java; then
    echo "weir: no Java 17 or later was found. Install one, or set JAVA_HOME." >&2
    [[ ${1:-} == lab ]] && exit 125
    exit 1
  fi
  weir_choose_options "${1:-}"
  # In the C locale Java garbles arguments and file names that are not ASCII. A lab's command gets
  # the user's own setting back.
  if [[ ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} =~ ^(C|POSIX)$ ]]; then
    export WEIR_SAVED_LC_ALL=${LC_ALL:-} LC_ALL=C.UTF-8
  fi
  weir_unshare=()
  if [[ ${1:-} =~ ^(lab|demo|proxy)$ ]] && weir_choose_namespace; then
    launch=(-Dweir.isolated=true "${launch[@]}")
  fi
  exec "${weir_unshare[@]}" "$weir_java_home/bin/java" "${weir_jvm_options[@]}" "${launch[@]}" "$@"
}
