# The only jobs that run on self-hosted runners. They never get a token that can write.
name: Measure

on:
  workflow_call:
    inputs:
      jobs: { type: string, required: true }
      commit: { type: string, required: true }

permissions: {}

jobs:
  study:
    name: ${{ matrix.study }} on ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(inputs.jobs) }}
    runs-on: ${{ matrix.labels }}
    timeout-minutes: 720
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ inputs.commit }}
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 22
          package-manager-cache: false
      - if: matrix.runner == 'hosted'
        uses: ./.github/actions/hosted-tools
      - run: node bin/packages.mjs measuring
      # A cancellation signals only the step's own process, hence exec, and no npm in between.
      - name: Measure
        env:
          STUDY: ${{ matrix.study }}
          VARIANTS: ${{ matrix.variants }}
          CLAIMS: ${{ matrix.claims }}
          PROFILE: ${{ matrix.profile }}
          CLASS: ${{ matrix.runner }}
          TIME_LIMIT: ${{ matrix.timeLimit }}
        run: >-
          exec node bin/loadbearing.mjs workflow measure "$RUNNER_TEMP/results" --job "$GITHUB_RUN_ID-$CLASS-$STUDY"
          -- "$STUDY" ${VARIANTS:+--variant "$VARIANTS"} ${CLAIMS:+--claim "$CLAIMS"}
          --profile "$PROFILE" --runner "$CLASS" ${TIME_LIMIT:+--time-limit "$TIME_LIMIT"}
      # A run in which a variant failed is still a run.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: run-${{ matrix.runner }}-${{ matrix.study }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/results
      - name: Summarize
        if: ${{ !cancelled() }}
        run: npm run -s bench -- workflow summary "$RUNNER_TEMP/results" >> "$GITHUB_STEP_SUMMARY"
