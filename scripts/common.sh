# shellcheck shell=bash
# What every script needs. Source it; it does not change the working directory.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${CARGO_TARGET_DIR:-$root/target}
tools=${BITPARITY_TOOLS:-$HOME/.local/share/bitparity}
# What scripts/setup installed without root comes after the system's own.
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin:$tools/llvm-22/bin:$tools/utilities/bin:$tools/python-lint/bin

say() { printf '==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 2
}

# Prints the comment at the top of the running script.
help() { sed -n '/^# shellcheck /d; 2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

usage() {
  help >&2
  die "$*"
}

# read_options "$@" calls the script's `set_option NAME [VALUE]` for each option, and adds the other words to
# $targets. The script's help says which options there are, and which have a value. `--` has all the rest.
read_options() {
  local line manual
  manual=$(help)
  while (($#)); do
    line=$'\n'"  $1 "
    if [[ $1 == -h || $1 == --help ]]; then
      help && exit
    elif [[ $1 != -* ]]; then
      targets+=("$1")
    elif [[ $1 == *' '* || $manual != *"$line"* ]]; then
      usage "there is no option $1"
    elif [[ $1 == -- ]]; then
      set_option "$@"
      return
    elif [[ $manual == *"$line"[[:upper:]]* ]]; then
      (($# > 1)) || usage "$1 needs a value"
      set_option "$1" "$2"
      shift
    else
      set_option "$1"
    fi
    shift
  done
}

# llvm_config LLVM prints the llvm-config of a version or a path, as the build finds it.
llvm_config() {
  local config version candidates=("$1/bin/llvm-config" "$1")
  [[ $1 == *[!0-9]* ]] || candidates=("llvm-config-$1" llvm-config "$tools/llvm-$1/bin/llvm-config")
  for config in "${candidates[@]}"; do
    version=$("$config" --version 2>/dev/null) || continue
    [[ $1 == *[!0-9]* || $version == "$1".* ]] && echo "$config" && return
  done
  return 1
}

# Prints the path of one of LLVM 22's programs.
llvm_tool() {
  local config
  command -v "$1-22" || command -v "$tools/llvm-22/bin/$1" ||
    { config=$(llvm_config 22) && command -v "$("$config" --bindir)/$1"; } ||
    die "$1 of LLVM 22 is missing: run scripts/setup --test"
}

# seconds TIME [OPTION] prints 90, 90s, 10m or 2h in seconds. An error names the option, here and below.
seconds() {
  [[ $1 =~ ^([1-9][0-9]{0,6})([smh]?)$ ]] || die "${2:+$2: }'$1' is no time: write 90s, 10m or 2h"
  case ${BASH_REMATCH[2]} in
    m) echo $((BASH_REMATCH[1] * 60)) ;;
    h) echo $((BASH_REMATCH[1] * 3600)) ;;
    *) echo "${BASH_REMATCH[1]}" ;;
  esac
}

number() {
  [[ $1 =~ ^[1-9][0-9]{0,9}$ ]] || die "${2:+$2: }'$1' is no positive number of at most 10 digits"
  echo "$1"
}

number_or_zero() {
  [[ $1 =~ ^(0|[1-9][0-9]{0,9})$ ]] || die "${2:+$2: }'$1' is neither 0 nor a positive number of at most 10 digits"
  echo "$1"
}

# hold_folder DIR makes the folder, and keeps any other job out of it until this script ends or closes $lock.
hold_folder() {
  mkdir -p "$1" || die "$1 cannot be made a folder"
  exec {lock}<"$1"
  flock --nonblock "$lock" || die "another job is working in $1"
}

has_mlir() {
  local prefix
  for prefix in /usr/lib/llvm-22 "$tools/llvm-22"; do
    [[ -e $prefix/lib/libMLIR.so && -d $prefix/include/mlir ]] && return 0
  done
  return 1
}

# further_oracles SCRIPT WHAT... gets each that can be had. In CI all must be.
further_oracles() {
  local what
  for what in "${@:2}"; do
    "$root/scripts/$1" "$what" && continue
    [[ -z ${CI-} ]] || die "scripts/$1 $what failed"
    say "going on without the oracle $what"
  done
}

# Sets $features to cargo's arguments for the oracles that this machine can build.
choose_features() {
  features=()
  if [[ ${BITPARITY_LLVM:-22} == 22 ]] && has_mlir; then features=(--features bitparity/mlir); fi
}

# Builds the program and its worker, and sets $bitparity.
build_bitparity() {
  choose_features
  (cd "$root" && cargo build --release --locked -p bitparity "${features[@]}") || die "bitparity does not build"
  bitparity=$build/release/bitparity
}

# Checks the names in $targets, or fills it with every target if it is empty.
choose_targets() {
  local all name
  all=$("$bitparity" targets | cut -d' ' -f1)
  ((${#targets[@]})) || mapfile -t targets <<<"$all"
  for name in "${targets[@]}"; do
    grep -qxF -- "$name" <<<"$all" || die "there is no target '$name'; there are: ${all//$'\n'/ }"
  done
}

# Prints the hardware and the versions that a figure was measured with.
machine() {
  echo "$(sed -n 's/^model name[[:space:]]*: //p' /proc/cpuinfo | head -n 1), $(nproc --all) cores;" \
    "$(rustc --version | cut -d' ' -f1,2); g++ $(g++ -dumpfullversion);" \
    "LLVM $("$bitparity" oracles --json | jq -rs '.[0].version')."
}

# unpack_base COMMIT puts that commit's files into the build folder, and sets $base to them. They get this tree's
# generator of streams, so that both are timed on cases of one size.
unpack_base() {
  base=$build/base/$(git -C "$root" rev-parse --short --verify --quiet "$1^{commit}") || die "there is no commit $1"
  [[ -d $base ]] || { mkdir -p "$base.part" && git -C "$root" archive "$1" | tar -xC "$base.part" && mv "$base.part" "$base"; }
  cp -p "$root"/harness/targets/src/stream/generate.rs "$base"/harness/*/src/stream/generate.rs
}
