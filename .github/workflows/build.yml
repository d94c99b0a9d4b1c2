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
          - { os: ubuntu-22.04, run: ./run }
          - { os: macos-latest, run: ./run }
          - { os: windows-latest, run: .\run.bat }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo "$(which python)" -B -c "from resources.setup.bootstrap import *; provide_qt_libraries()"
      - run: ${{ matrix.run }} test
      - run: ${{ matrix.run }} bundle
      - uses: actions/upload-artifact@v4
        with:
          name: Eigensurf-${{ runner.os }}
          path: dist/Eigensurf-*
