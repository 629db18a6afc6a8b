name: Tests

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-latest, python: "3.11" }
          - { system: windows-latest, python: "3.14" }
          # run.py must find or fetch an x86-64 Python here.
          - { system: windows-11-arm, python: "3.13" }
          - { system: macos-latest, python: "3.14" }
          - { system: macos-15-intel, python: "3.11" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    env:
      # Tests that need Linux's network namespaces skip here. .ci/run runs them.
      CI: "false"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py test -q -ra
