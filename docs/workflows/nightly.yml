# Gates one layer on four machines each night. Copy it to .github/workflows, and set LAYER.
name: nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # Where you keep the archive that `make dist` built, and its checksum.
  TRUEGREEN_URL: ${{ vars.TRUEGREEN_URL }}
  TRUEGREEN_SHA256: ${{ vars.TRUEGREEN_SHA256 }}
  LAYER: ci

jobs:
  # The cache is read once, so that every shard gets the same timings.
  timings:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/timings.json
          key: truegreen-timings-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: truegreen-timings-
      - name: Start with no timings on the first night
        run: test -f "$RUNNER_TEMP/timings.json" || echo '{}' >"$RUNNER_TEMP/timings.json"
      - uses: actions/upload-artifact@v4
        with:
          name: timings
          path: ${{ runner.temp }}/timings.json
          overwrite: true

  shard:
    needs: timings
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false # The merge needs them all.
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Set up your toolchain and dependencies here.
      - name: Install Truegreen
        run: |
          cd "$RUNNER_TEMP"
          curl --fail --silent --show-error --location --output truegreen.tar.gz "$TRUEGREEN_URL"
          echo "$TRUEGREEN_SHA256  truegreen.tar.gz" | sha256sum --check
          mkdir -p bin
          tar -xzf truegreen.tar.gz -C bin --strip-components 1
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - uses: actions/download-artifact@v5
        with:
          name: timings
          path: ${{ runner.temp }}
      - name: Run the shard
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: >-
          truegreen gate "$LAYER" --shard "$SHARD/$SHARDS"
          --timings "$RUNNER_TEMP/timings.json" --out "$RUNNER_TEMP/shards/$SHARD.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shards
          overwrite: true

  verdict:
    needs: shard
    if: ${{ !cancelled() }} # Also after a shard that failed.
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Truegreen
        run: |
          cd "$RUNNER_TEMP"
          curl --fail --silent --show-error --location --output truegreen.tar.gz "$TRUEGREEN_URL"
          echo "$TRUEGREEN_SHA256  truegreen.tar.gz" | sha256sum --check
          mkdir -p bin
          tar -xzf truegreen.tar.gz -C bin --strip-components 1
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - name: Merge
        run: >-
          truegreen merge "$RUNNER_TEMP/shards" --github
          --junit "$RUNNER_TEMP/junit.xml" --save-timings "$RUNNER_TEMP/timings.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit
          path: ${{ runner.temp }}/junit.xml
          overwrite: true
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: ${{ runner.temp }}/timings.json
          key: truegreen-timings-${{ github.run_id }}-${{ github.run_attempt }}
