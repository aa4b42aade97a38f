# This workflow has not been run yet. It has no public data folder, so the tests of that skip.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Ubuntu has Chromium only as a snap, so the checks run on Debian.
    container: python:3.14-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
