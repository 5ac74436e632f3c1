name: CI
on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
permissions:
  contents: read
jobs:
  # Downloads the data, runs the tests, recomputes the main job and a sample of the extended one,
  # and fails if a reported number has moved.
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          # The last is the one that `python3` starts.
          python-version: |
            3.14
            3.11
      - name: Cache the packages
        uses: actions/cache@v6
        with:
          path: |
            ~/.cache/pip
            ~/.cache/uv
          key: packages-${{ hashFiles('uv.lock') }}
      - name: Cache the data
        uses: actions/cache@v6
        with:
          path: data/downloads
          key: data-${{ hashFiles('src/luciola/datasets/catalogue.py', 'src/luciola/datasets/clustering_sets.py', 'workflow/wider.yaml', 'tests/set_files.py') }}
          restore-keys: data-
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: results/main

  # The README's install, and every step of the main job in small. It needs no data set downloaded.
  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements.txt
      - run: pip install -r requirements.txt
      - run: snakemake --cores 4 --configfile workflow/quick.yaml
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: quick-${{ matrix.os }}-${{ matrix.python }}
          path: |
            results/quick
            results/logs
