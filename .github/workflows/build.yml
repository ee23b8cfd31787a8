name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # The conformance cases are other people's, and are not in this repository.
  STATE_MACHINE_SCXML_CASES: none
  STATE_MACHINE_SCXML_EDITORS: none

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: pipx install gdtoolkit==4.5.0
      - run: cargo xtask lint
      - run: cargo xtask test --rust-game
      - run: cargo xtask test --rust-game --without-threads
      - run: cargo xtask test --package

  released:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup update stable
      - run: cargo xtask test --released
      - run: cargo install --locked cargo-semver-checks
      # Without a release type, a new version number would excuse any break.
      - run: >-
          cargo semver-checks --baseline-rev 802643c --release-type minor
          --package state-machine-core --package godot-state-machine

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo xtask test
      - run: cargo xtask test --engine --template --release
      - run: cargo xtask test --dist

  libraries:
    strategy:
      matrix:
        include:
          # A library loads only on a C library as new as the one it was built with.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: ubuntu-latest, target: x86_64-linux-android }
          - { os: ubuntu-latest, target: aarch64-linux-android }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup target add "$TARGET"
      - name: Link with the NDK
        if: endsWith(matrix.target, 'android')
        run: |
          linker=$ANDROID_NDK_LATEST_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/${TARGET}21-clang
          echo "CARGO_TARGET_$(tr 'a-z-' 'A-Z_' <<<"$TARGET")_LINKER=$linker" >>"$GITHUB_ENV"
      - run: cargo xtask dist --target "$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ matrix.target }}
          path: target/dist/*.zip

  zips:
    needs: libraries
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: actions/download-artifact@v4
        with:
          pattern: part-*
          path: target/parts
      - run: cargo xtask dist --no-build --merge target/parts/*
      - uses: actions/upload-artifact@v4
        with:
          name: zips
          path: target/dist/*.zip

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [lint, released, test, zips]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: zips
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --draft --generate-notes
          gh release upload "$GITHUB_REF_NAME" ./*.zip --clobber
