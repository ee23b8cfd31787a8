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
  EMSCRIPTEN_VERSION: 4.0.9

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

  web:
    strategy:
      fail-fast: false
      matrix:
        threads: ["", --threads]
    runs-on: ubuntu-latest
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: mymindstorm/setup-emsdk@v14
        with:
          version: ${{ env.EMSCRIPTEN_VERSION }}
      - run: cargo xtask test --web ${{ matrix.threads }}

  csharp:
    runs-on: ubuntu-latest
    env:
      GODOT_RELEASE: 4.6.3-stable
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - name: Fetch the .NET build of Godot
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          name=Godot_v${GODOT_RELEASE}_mono_linux
          gh release download "$GODOT_RELEASE" --repo godotengine/godot-builds --pattern "${name}_x86_64.zip" --pattern SHA512-SUMS.txt
          sha512sum --check --ignore-missing SHA512-SUMS.txt
          unzip -q "${name}_x86_64.zip"
          echo "GODOT=$PWD/${name}_x86_64/${name}.x86_64" >>"$GITHUB_ENV"
      - run: cargo xtask test --csharp

  libraries:
    strategy:
      matrix:
        include:
          # A library loads only on a C library as new as the one it was built with, and this image has glibc 2.28.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, container: "almalinux:8" }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, container: "almalinux:8" }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-ios }
          - { os: ubuntu-latest, target: wasm32-unknown-emscripten }
          - { os: ubuntu-latest, target: x86_64-linux-android }
          - { os: ubuntu-latest, target: aarch64-linux-android }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - name: Install Rust in the container
        if: matrix.container
        run: |
          dnf install --assumeyes gcc git
          curl --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: mymindstorm/setup-emsdk@v14
        if: endsWith(matrix.target, 'emscripten')
        with:
          version: ${{ env.EMSCRIPTEN_VERSION }}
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
    needs: [lint, released, test, web, csharp, zips]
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
