# Makes the downloads on each system, after running the core's tests there. A tag that starts with v
# puts them in a draft release. Variables named DRAGBACK_DEFAULT_SERVER and DRAGBACK_DEFAULT_PAGE are
# built in.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  DRAGBACK_DEFAULT_SERVER: ${{ vars.DRAGBACK_DEFAULT_SERVER }}
  DRAGBACK_DEFAULT_PAGE: ${{ vars.DRAGBACK_DEFAULT_PAGE }}

jobs:
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: tools/web target/page
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: target/page

  download:
    needs: page
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux program runs only where the C library is as new as the one that it was built on.
          - { system: linux, runner: ubuntu-22.04 }
          - { system: windows, runner: windows-latest }
          - { system: macos, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo test --locked --no-default-features
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: target/page
      - run: tools/dist ${{ matrix.system }}
        env:
          DRAGBACK_PAGE: target/page
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ matrix.system }}
          path: target/dist/*

  release:
    if: github.ref_type == 'tag'
    needs: download
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: download-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --title "Dragback $GITHUB_REF_NAME" ./*
        env:
          GH_TOKEN: ${{ github.token }}
