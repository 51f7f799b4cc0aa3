# GitHub disables a whole file that has a schedule, in a fork and after 60 days without activity. So it stands alone.
name: Nightly tests

on:
  schedule:
    - cron: 43 3 * * *

permissions: {}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          # The rehearsals clone this checkout, and git refuses to pull from a shallow one.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - uses: ./.github/actions/hosted-tools
      - run: npm test -- --all
