# Judges every pull request against its base. Copy it to .github/workflows.
name: verify
on: pull_request

permissions:
  contents: read
  security-events: write # Only for the last step.

env:
  # Where you keep the archive that `make dist` built, and its checksum.
  TRUEGREEN_URL: ${{ vars.TRUEGREEN_URL }}
  TRUEGREEN_SHA256: ${{ vars.TRUEGREEN_SHA256 }}

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The merge base must be there.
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
      - name: Verify
        env:
          BASE: origin/${{ github.base_ref }}
        run: truegreen verify --base "$BASE" HEAD --github --sarif "$RUNNER_TEMP/truegreen.sarif"
      # Leave this out where code scanning is not enabled.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: ${{ runner.temp }}/truegreen.sarif
          category: truegreen-verify
