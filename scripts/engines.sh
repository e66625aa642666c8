# shellcheck shell=bash
# Builds and starts the two fuzzing engines. Source it after common.sh.
# shellcheck disable=SC2154 # root and build come from common.sh

host=$(rustc -vV | sed -n 's/^host: //p')
# An input may wait out a worker's deadline twice.
input_timeout=60

require_engine() {
  [[ $1 == libfuzzer || $1 == honggfuzz ]] || die "there is no engine '$1'; there are: libfuzzer honggfuzz"
}

# build_engine ENGINE TARGET SANITIZER sets $fuzzer to the executable.
build_engine() {
  if [[ $1 == libfuzzer ]]; then
    have cargo-fuzz || die "cargo-fuzz is missing: run scripts/setup"
    (cd "$root" && cargo fuzz build --sanitizer "$3" --target-dir "$build/libfuzzer-$3" "$2") || die "the libFuzzer target does not build"
    fuzzer=$build/libfuzzer-$3/$host/release/$2
  else
    have cargo-hfuzz || die "honggfuzz is missing: run scripts/setup --honggfuzz"
    (cd "$root" && CARGO_TARGET_DIR=$build/honggfuzz cargo hfuzz build --locked -p bitparity-honggfuzz) ||
      die "the honggfuzz target does not build"
    fuzzer=$build/honggfuzz/$host/release/bitparity-honggfuzz
  fi
}

# libfuzzer ARTIFACTS ARGUMENT...
libfuzzer() {
  ASAN_OPTIONS=detect_odr_violation=0:${ASAN_OPTIONS-} "$fuzzer" -artifact_prefix="$1/" \
    -timeout=$input_timeout -report_slow_units=$input_timeout "${@:2}"
}

# honggfuzz TARGET WORKSPACE ARGUMENT... replaces the shell, so call it in a subshell.
honggfuzz() {
  exec "$build/honggfuzz/honggfuzz" --persistent --verbose --threads 1 --workspace "$2" \
    --timeout $input_timeout --tmout_sigvtalrm "${@:3}" -- "$fuzzer" "$1"
}

# Prints the last count of edges in the log of honggfuzz on its standard input.
honggfuzz_edges() { sed -n 's|.* Cur:[0-9]*/[0-9]*/[0-9]*/\([0-9]*\)/.*|\1|p' | tail -n 1; }
