name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "0 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    # Ubuntu 24.04's own MPICH starts every rank as a job of its own.
    container:
      image: debian:12
      options: --privileged --shm-size=1g # for the namespaces of tests/two-nodes
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  slow-suites:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --privileged --shm-size=1g
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        goal: [test-models, test-apps, test-files, test-cluster, test-browser, fuzz, test-mpis, test-old-glibc, test-python, test-sanitizers, test-aarch64, test-packages]
    steps:
      - run: apt-get update && apt-get install -y git make curl bzip2 ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - if: matrix.goal == 'test-mpis' || matrix.goal == 'test-old-glibc' || matrix.goal == 'test-python'
        uses: mamba-org/setup-micromamba@v2
      - run: make -j4 ${{ matrix.goal }}
