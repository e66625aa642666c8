name: clusterfuzzlite

on:
  pull_request:
    paths: [harness/reference/bitstream/**, harness/targets/**, ffi/linked/**, fuzz/**]

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: rust
          sanitizer: address
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: code-change
          sanitizer: address
          fuzz-seconds: 600
          github-token: ${{ secrets.GITHUB_TOKEN }}
