#!/bin/sh
# Exits with 1 while the fault shows, with 0 once it is gone, and with 125 if it cannot tell, as `git bisect run` wants.
# It takes LLVM's tools from the folder $LLVM_BIN, or else those of the release that showed the fault.
cannot_tell() {
  echo "$1" >&2
  exit 125
}
installed=${BITPARITY_TOOLS:-$HOME/.local/share/bitparity}
tools=${LLVM_BIN:-$("llvm-config-@RELEASE@" --bindir 2>/dev/null || echo "$installed/llvm-@RELEASE@/bin")}
if [ -z "${LLVM_BIN-}" ] && llvm-as --version 2>/dev/null | grep -q 'version @RELEASE@\.'; then
  tools=$(dirname "$(command -v llvm-as)")
fi
# A fault that only an assertion shows would seem to be gone from a build without them.
build='@BUILD@'
if [ -z "${LLVM_BIN-}" ] && [ -n "$build" ] && [ -d "$installed/assertions/bin" ]; then tools=$installed/assertions/bin; fi
tools=$(cd "$tools" 2>/dev/null && pwd) || cannot_tell "The tools of LLVM @RELEASE@ are missing. Name their folder in LLVM_BIN."
PATH=$installed/spirv-tools/bin:$tools:$PATH
set -- @TOOLS@
for tool; do
  case $tool in
    spirv-*) command -v "$tool" >/dev/null || cannot_tell "$tool is missing." ;;
    *)
      version=$("$tools/$tool" --version 2>&1) || cannot_tell "$tool is not in $tools, or does not start."
      case $version in *"$build"*) ;; *) cannot_tell "$tools/$tool is not built $build." ;; esac
      ;;
  esac
done
work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT
(cd "$(dirname "$0")" && cp @FILES@ "$work") && cd "$work" || cannot_tell "The input cannot be copied."
# shellcheck disable=SC3045
ulimit -c 0

# step DUE COMMAND runs a command, and ends the script once the outcome is clear.
step() {
  steps=$((${steps-0} + 1))
  printf '$ %s\n' "$2"
  timeout @SECONDS@ sh -c "@LIMIT@$2" >.said 2>&1
  status=$?
  cat .said
  if [ $status = 0 ]; then
    outcome=success
  elif [ $status -gt 128 ] || [ $status = 124 ] || grep -q '^LLVM ERROR' .said; then
    outcome=crash
  else
    outcome=error
  fi
  case $1-$outcome in
    refusal-error | survival-error) echo "The fault is gone." && exit 0 ;;
    refusal-success) ;;
    *-success) return ;;
    setup-*) cannot_tell "This command should not have failed." ;;
  esac
  echo "The fault shows at command $steps, with status $status."
  exit 1
}

@STEPS@echo "The fault is gone."
