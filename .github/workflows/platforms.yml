# NOT YET RUN. actionlint accepts this file, but no hosted runner has run it.
name: Platforms
on:
  workflow_dispatch:
  pull_request:
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  APEQE_MODEL_DIR: ${{ github.workspace }}/.tools/models

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest, ubuntu-24.04-arm]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/cache@v4
        with:
          path: .tools/models
          key: models-${{ hashFiles('apeqe_core/bundles/en-de/manifest.json') }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y gettext
      - if: runner.os == 'macOS'
        run: brew install gettext
      - run: pip install uv && uv pip install --torch-backend cpu --system --editable ".[test]"
      # ICU's library comes only with the programs that scripts/test installs.
      - run: pytest @tests/portable.txt --numprocesses auto --dist loadfile -k "not what_icu_rejects"

  lowest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install -y gettext
      - run: pip install uv
      - run: python scripts/check_dependencies.py
      - run: UV_TORCH_BACKEND=cpu scripts/test-lowest -k "not what_icu_rejects"

  install:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, windows-11-arm, macos-latest, ubuntu-latest]
        model: ['"en-de"']
        include:
          - os: macos-15-intel
            model: "null"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      UV_TOOL_BIN_DIR: ${{ github.workspace }}/.tools/bin
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Windows'
        shell: cmd
        run: powershell -ExecutionPolicy Bypass -File scripts\install.ps1
      - if: runner.os != 'Windows'
        run: sh scripts/install.sh
      - run: .tools/bin/apeqe doctor || test $? = 1
      - run: |
          .tools/bin/apeqe check examples/backup-app.de.xlf --output report.json || test $? = 1
          jq --exit-status --argjson model "$MODEL" '.files[0].model == $model' report.json
        env:
          MODEL: ${{ matrix.model }}
