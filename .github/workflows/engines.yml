# Proves every task on its real engine: the graders' whole check, then the reference agent.
name: engines

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  engine:
    name: ${{ matrix.engine }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        engine: [duckdb, pyspark, hivesql, mysql, prestosql, iceberg, flinksql, postgres, mongodb, sqlite]
        include:
          # The core HiveSQL tasks once more, on Apache Hive itself.
          - engine: hive
            tasks: core and hivesql
            options: --dce-engine=hivesql=hive
    env:
      ENGINE: ${{ matrix.engine }}
      TASKS: ${{ matrix.tasks || matrix.engine }}
      PYTEST_ADDOPTS: ${{ matrix.options }}
      DCE_CACHE: /home/runner/dce-cache
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: pyproject.toml
      - uses: actions/cache@v6
        with:
          path: ${{ env.DCE_CACHE }}/environments
          key: engine-${{ matrix.engine }}-${{ hashFiles('pytest_dataclaw/sandbox/pins/*') }}
      - name: Install
        run: |
          # Ubuntu 24.04 withholds the user namespaces that bubblewrap needs.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          pip install -e .
          dce engines install "$ENGINE" --runtime local
      - name: Check the tasks
        run: pytest tasks -m "$TASKS" -n 2 --dce-runtime=local --dce-check --dce-output="$RUNNER_TEMP/check"
      - name: Run the reference agent
        if: ${{ !cancelled() }}
        run: >
          pytest tasks -m "$TASKS" -n 2 --dce-runtime=local --agent reference --dce-threshold=solved
          --dce-report=json --dce-output="$RUNNER_TEMP/run"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: run-${{ matrix.engine }}
          path: ${{ runner.temp }}/run
          include-hidden-files: true
          overwrite: true

  report:
    needs: engine
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: pyproject.toml
      - run: pip install -e .
      - uses: actions/download-artifact@v8
        with:
          pattern: run-*
          path: runs
      - name: Merge
        run: |
          dce report runs --output merged --title "The reference agent, which is a control"
          cat merged/*.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: merged
          overwrite: true
