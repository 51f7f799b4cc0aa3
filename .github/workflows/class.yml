# One runner class from measuring to the live site. It waits for no other class.
name: Runner class

on:
  workflow_call:
    inputs:
      runner: { type: string, required: true }
      jobs: { type: string, required: true }
      branch: { type: string, required: true, description: Empty where nothing is to be committed }

permissions: {}

jobs:
  measure:
    permissions:
      contents: read
    uses: ./.github/workflows/measure.yml
    with:
      jobs: ${{ inputs.jobs }}
      commit: ${{ github.sha }}

  commit:
    needs: measure
    if: ${{ !cancelled() && inputs.branch != '' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # Pushes the runs.
    outputs:
      commit: ${{ steps.commit.outputs.commit }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 22
          package-manager-cache: false
      - run: node bin/packages.mjs measuring
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: run-${{ inputs.runner }}-*
          merge-multiple: true
          path: ${{ runner.temp }}/results
      - id: commit
        name: Validate and commit the runs
        env:
          CLASS: ${{ inputs.runner }}
          BRANCH: ${{ inputs.branch }}
          GITHUB_TOKEN: ${{ github.token }}
        run: >-
          npm run -s bench -- workflow commit "$RUNNER_TEMP/results" --runner "$CLASS" --branch "$BRANCH"
          >> "$GITHUB_OUTPUT"

  # A push made with GITHUB_TOKEN starts no workflow, so the deployment is called, with the new commit.
  deploy:
    needs: commit
    if: ${{ !cancelled() && needs.commit.outputs.commit }}
    permissions:
      contents: write # Pushes gh-pages.
      pages: write # Asks for a Pages build.
    uses: ./.github/workflows/deploy.yml
    with:
      commit: ${{ needs.commit.outputs.commit }}
