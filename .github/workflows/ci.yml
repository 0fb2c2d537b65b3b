# Not yet run on GitHub. Its commands have been run on Linux only.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: "0"
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  xtask:
    name: ${{ matrix.task }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        task: [test, dist]
        include:
          - { os: ubuntu-latest, task: lint }
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: >-
          rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
          --component clippy,rustfmt --target wasm32-unknown-unknown
      # Tests and lints turn on every feature, and `agones` needs protoc.
      - name: Install packages (Linux)
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends \
            pkg-config libasound2-dev libudev-dev protobuf-compiler libprotobuf-dev \
            xvfb xauth xdotool libxkbcommon-x11-0 libxcursor1 libxi6 \
            mesa-vulkan-drivers libvulkan1 fontconfig fonts-dejavu-core fonts-wqy-microhei
      - name: Install packages (macOS)
        if: runner.os == 'macOS'
        run: brew install protobuf
      - name: Install packages (Windows)
        if: runner.os == 'Windows'
        run: choco install protoc --no-progress
      - run: cargo xtask ${{ matrix.task }}
      - if: matrix.task == 'dist'
        uses: actions/upload-artifact@v4
        with:
          name: midlane-${{ runner.os }}-${{ runner.arch }}
          path: target/dist/*.tar.gz
          if-no-files-found: error
