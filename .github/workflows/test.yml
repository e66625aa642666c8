name: test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        script: [lint, test, test-campaign, test-fuzzing, test-install, test-reports]
    runs-on: ubuntu-latest
    # Debian 12, as root: the scripts install what else they need.
    container:
      image: rust:1.95.0-bookworm
      # honggfuzz traces its target.
      options: --cap-add SYS_PTRACE
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      # test-install clones the checkout, which another user owns.
      - run: git config --global --add safe.directory '*'
      - run: scripts/${{ matrix.script }}
