name: tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # .ci/run expects root on Debian 12, and makes namespaces for bubblewrap and for a Docker daemon of its own.
    container:
      image: python:3.11-bookworm
      options: --privileged --init
      volumes:
        - /dce-docker
    env:
      DCE_CACHE: /var/cache/dce
      # Docker cannot keep its layers on another container's overlay.
      DCE_TEST_DOCKER_CACHE: /dce-docker
    steps:
      - uses: actions/checkout@v7
      - uses: actions/cache@v6
        with:
          path: ${{ env.DCE_CACHE }}/environments
          key: engines-${{ hashFiles('pytest_dataclaw/sandbox/pins/*') }}
      # The job runs as root in a checkout that the runner's user owns, which git refuses by default.
      - name: Trust the checkout
        run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      # Ubuntu 24.04 withholds the user namespaces that bubblewrap needs. A privileged container can lift that limit.
      - name: Allow user namespaces
        run: echo 0 >/proc/sys/kernel/apparmor_restrict_unprivileged_userns
      - run: .ci/run
