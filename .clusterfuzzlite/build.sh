#!/usr/bin/env bash
# Builds the two targets that call LLVM in process, and puts them into $OUT with all that they need.
set -euo pipefail

# The image's flags choose libc++, and libLLVM is built with libstdc++.
unset CC CXX CFLAGS CXXFLAGS
mkdir -p "$OUT/lib"
for target in roundtrip decode; do
  cargo fuzz build --sanitizer "${SANITIZER:-address}" "$target"
  cp "${CARGO_TARGET_DIR:-target}/$(rustc -vV | sed -n 's/^host: //p')/release/$target" "$OUT"
  # The image that runs them has only the C library.
  ldd "$OUT/$target" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread)\./ { print $3 }' | xargs cp -L -t "$OUT/lib"
  # shellcheck disable=SC2016
  patchelf --force-rpath --set-rpath '$ORIGIN/lib' "$OUT/$target"
  zip -q -j "$OUT/${target}_seed_corpus.zip" corpus/entropy/"$target"/*
  printf '[libfuzzer]\nmax_len = 4096\n[asan]\ndetect_odr_violation = 0\n' >"$OUT/$target.options"
done
