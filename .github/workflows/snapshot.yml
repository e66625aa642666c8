name: snapshot

on:
  schedule:
    - cron: "43 4 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # A night against the newest build of LLVM's main branch.
  snapshot:
    runs-on: ubuntu-latest
    container:
      image: rust:1.95.0-bookworm
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Add LLVM's own packages
        run: |
          curl -fsSL https://apt.llvm.org/llvm-snapshot.gpg.key -o /etc/apt/trusted.gpg.d/llvm.asc
          echo 'deb https://apt.llvm.org/bookworm/ llvm-toolchain-bookworm main' >/etc/apt/sources.list.d/llvm.list
      - name: Choose the newest
        run: |
          apt-get update -qq
          newest=$(apt-cache pkgnames llvm- | sed -n 's/^llvm-\([0-9]*\)-dev$/\1/p' | sort -n | tail -n 1)
          echo "BITPARITY_LLVM=$newest" >>"$GITHUB_ENV"
      - run: scripts/nightly --llvm "$BITPARITY_LLVM" --engine libfuzzer --time 5m --cases 50000
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat nightly/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: snapshot
          path: nightly
