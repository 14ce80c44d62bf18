# Guards an agent in your own repository. Save it as .github/workflows/agent-gate.yml.
#
# It expects two or more tasks in benchmark/tasks, "pytest-dataclaw[codex] @ git+URL" in benchmark/requirements.txt,
# the repository variable MODEL, the secret OPENAI_API_KEY, and a stored baseline in benchmark/baseline.json.
# The first run has no baseline and fails: commit the JSON file of its "report" artifact under that name.
# Do the same whenever you accept a new state.
name: agent gate

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  trials:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    env:
      DCE_CACHE: /home/runner/dce-cache
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: actions/cache@v6
        with:
          path: ${{ env.DCE_CACHE }}
          key: engines-${{ matrix.shard }}-${{ hashFiles('benchmark/requirements.txt') }}
      - name: Install
        run: |
          pip install -r benchmark/requirements.txt
          sudo apt-get update && sudo apt-get install -y bubblewrap
          # Ubuntu 24.04 withholds the user namespaces that bubblewrap needs.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # A threshold of 0 measures without failing on low scores. The gate below decides.
      - name: Run
        env:
          MODEL: ${{ vars.MODEL }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: >
          pytest --agent codex --model "$MODEL" --dce-suite=benchmark/tasks --dce-runtime=local
          --dce-repeats=3 --dce-threshold=0 --dce-shard="$SHARD" --dce-output=reports
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: reports
          include-hidden-files: true
          overwrite: true

  gate:
    needs: trials
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install
        run: pip install -r benchmark/requirements.txt
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - name: Merge
        run: |
          dce report shards --output=merged
          cat merged/*.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: merged
          overwrite: true
      - name: Compare
        run: dce compare benchmark/baseline.json shards --fail-on-regression
