# shellcheck shell=bash
# Compiles and starts the benchmarks' classes. Sourced by benchmarks/run and benchmarks/java.

# shellcheck source=bin/lib/jvm.sh
source "${BASH_SOURCE[0]%/*}/../../bin/lib/jvm.sh"

# Compiles all but the JMH benchmarks of checkout $1 against WEIR_CLASSPATH, into folder $2.
bench_compile() {
  local sources
  mapfile -t sources < <(find "$1/benchmarks/src/main/java" -name parts -prune -o -name '*.java' -print)
  if [[ ! -d $2 || -n $(find "${sources[@]}" -newer "$2" -print -quit) ]]; then
    weir_find_java javac
    rm -rf "$2" "$2.new"
    # shellcheck disable=SC2154 # set by weir_find_java
    "$weir_java_home/bin/javac" -J-XX:TieredStopAtLevel=1 --release 17 -encoding UTF-8 -proc:none \
      -parameters -cp "$WEIR_CLASSPATH" -d "$2.new" "${sources[@]}"
    mv "$2.new" "$2"
  fi
}

# Becomes a class of checkout $1, with the JVM options of weir command $2:
# bench_exec ROOT COMMAND CLASS ARGUMENT...
bench_exec() {
  local target=$1/benchmarks/target classpath module_flags
  if [[ -n ${WEIR_CLASSPATH:-} ]]; then
    bench_compile "$1" "$target/quick"
    classpath=$target/quick:$WEIR_CLASSPATH
  else
    classpath="$target/classes:$target/lib/*"
  fi
  mapfile -t module_flags < <(grep -o -- '--add-[a-z]*=[^ <]*' "$1/pom.xml")
  weir_find_java java
  weir_choose_options "$2"
  export LC_ALL=C.UTF-8
  # shellcheck disable=SC2154 # set by weir_choose_options
  exec "$weir_java_home/bin/java" "${weir_jvm_options[@]}" "${module_flags[@]}" -Dweir.root="$1" \
    -Dweir.native="$1/native/target" -cp "$classpath" "dev.weir.benchmarks.$3" "${@:4}"
}
