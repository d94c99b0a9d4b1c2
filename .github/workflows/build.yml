name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, python: "3.11", run: ./run }
          - { os: macos-latest, python: "3.13", run: ./run }
          - { os: windows-latest, python: "3.13", run: .\run.bat }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      PYTHONUTF8: "1"
      PY_PYTHON3: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo python3 -B -c "from resources.setup.bootstrap import *; provide_qt_libraries()"
      - run: ${{ matrix.run }} test
      - run: ${{ matrix.run }} bundle
      - uses: actions/upload-artifact@v4
        with:
          name: Eigensurf-${{ runner.os }}
          path: dist/Eigensurf-*
