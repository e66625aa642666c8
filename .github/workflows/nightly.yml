name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # The jobs follow from the targets that each oracle judges.
  plan:
    runs-on: ubuntu-latest
    container: rust:1.95.0-bookworm
    outputs:
      jobs: ${{ steps.matrix.outputs.jobs }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - id: matrix
        run: |
          jobs=$(scripts/matrix oracles.json)
          echo "jobs=$jobs" >>"$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v4
        with:
          name: oracles
          path: oracles.json

  nightly:
    needs: plan
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.jobs) }}
    runs-on: ubuntu-latest
    container:
      # Debian 12, as root: the scripts install what else they need.
      image: rust:1.95.0-bookworm
      # honggfuzz traces its target.
      options: --cap-add SYS_PTRACE
    timeout-minutes: 300
    env:
      BITPARITY_LLVM: ${{ matrix.llvm == 'all' && 22 || matrix.llvm }}
      ONLY: ${{ matrix.llvm != 'all' && matrix.llvm || '' }}
      TARGET: ${{ matrix.target }}
      CORPUS_KEY: corpus-${{ matrix.target }}-${{ matrix.llvm }}-
    steps:
      - uses: actions/checkout@v4
      # The report names the commit, and another user owns the checkout.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Take up last night's corpus
        uses: actions/cache/restore@v4
        with:
          path: fuzz/corpus
          key: ${{ env.CORPUS_KEY }}${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ${{ env.CORPUS_KEY }}
      - run: scripts/nightly "$TARGET" ${ONLY:+--llvm "$ONLY"}
      - name: Keep the corpus for tomorrow
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: fuzz/corpus
          key: ${{ env.CORPUS_KEY }}${{ github.run_id }}-${{ github.run_attempt }}
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat nightly/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: nightly-${{ matrix.target }}-${{ matrix.llvm }}
          path: nightly

  raw:
    runs-on: ubuntu-latest
    container: rust:1.95.0-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: scripts/fuzz-raw --time 10m --seed "$(date -u +%Y%m%d)"
      - uses: actions/upload-artifact@v4
        if: ${{ failure() }}
        with:
          name: raw-artifacts
          path: findings/raw/artifacts

  # One page for the whole matrix, with what has changed since the last night.
  report:
    needs: nightly
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: nightly-*
          path: jobs
      - uses: actions/download-artifact@v4
        with:
          name: oracles
      - uses: actions/cache/restore@v4
        with:
          path: page/summary.json
          key: summary-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: summary-
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: cargo +1.95.0 build --locked -p bitparity --no-default-features
        env:
          # Merging summaries needs no speed.
          CARGO_PROFILE_DEV_OPT_LEVEL: "0"
      - name: Write the page
        env:
          RESULT: ${{ needs.nightly.result }}
        run: |
          options=(--expect oracles.json)
          [[ ! -e page/summary.json ]] || { mv page/summary.json previous.json && options+=(--since previous.json); }
          [[ $RESULT == success ]] || options+=(--incomplete "a job of the matrix failed")
          # The page is published whatever it says, and the last step gives the verdict.
          target/debug/bitparity report jobs "${options[@]}" -o page/index.html -o page/summary.json && touch passed
          test -s page/index.html
      - uses: actions/cache/save@v4
        with:
          path: page/summary.json
          key: summary-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-pages-artifact@v3
        with:
          path: page
      - uses: actions/deploy-pages@v4
      - name: Fail unless every pair was run and has passed
        run: test -e passed
