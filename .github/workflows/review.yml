name: Review

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: make setup

      # Real exports are not in git, so the summaries that the analyst committed are compared.
      - name: What moved
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: bash .github/what-moved.sh "$BASE" >> "$GITHUB_STEP_SUMMARY"

      - name: Tests
        env:
          MERCAFRESH_CHROMIUM: /usr/bin/google-chrome
        run: bash .ci/run

      - name: Render the sample
        if: ${{ !cancelled() }}
        run: .venv/bin/mercafresh report data/grocer/study.yml --out "$RUNNER_TEMP/sample"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: sample-report
          path: ${{ runner.temp }}/sample/report.*
