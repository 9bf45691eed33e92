name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      # The API server, the linters and the Rust builds.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/crdwright
          key: tools-${{ runner.os }}-${{ hashFiles('.ci/run', 'scripts/test', 'e2e/rust/**') }}
      # The runner has conda and rustup, with which the script installs the rest.
      - run: bash .ci/run
        env:
          CHROMIUM_BIN: google-chrome
