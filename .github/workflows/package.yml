name: Package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  vsix:
    name: ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The addon needs the glibc that it was compiled against. 2.28 is the oldest that VS Code supports.
          - { target: linux-x64, runner: ubuntu-24.04, container: "quay.io/pypa/manylinux_2_28_x86_64" }
          - { target: linux-arm64, runner: ubuntu-24.04-arm, container: "quay.io/pypa/manylinux_2_28_aarch64" }
          - { target: darwin-x64, runner: macos-15-intel }
          - { target: darwin-arm64, runner: macos-15 }
          - { target: win32-x64, runner: windows-2022 }
          - { target: win32-arm64, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 20
    env:
      JOBS: max
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Choose a Python that node-gyp supports
        if: matrix.container
        run: echo "PYTHON=/opt/python/cp312-cp312/bin/python" >> "$GITHUB_ENV"
      - run: npm ci
      - name: Index and query the sample, and package
        run: npm start
      - uses: actions/upload-artifact@v4
        with:
          name: sessiondb-${{ matrix.target }}
          path: sessiondb-*-${{ matrix.target }}.vsix
          if-no-files-found: error
