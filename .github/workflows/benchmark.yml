name: Benchmark

on:
  workflow_dispatch:
    inputs:
      studies:
        description: Studies, with commas between them
        default: all
      variants:
        description: Only these variants, each with its baseline
        default: ''
      claims:
        description: Only these claims, or "all", until each is decided
        default: ''
      profile:
        description: Profile
        type: choice
        options: [standard, quick, smoke, original]
        default: standard
      runner:
        description: Runner class
        type: choice
        options: [2-vcpu, 4-core, both, hosted, multi-host]
        default: 2-vcpu
      time-limit:
        description: Time after which a study begins no more repetitions, such as 90m. Empty is 4h if hosted, and else none
        default: ''
  # From monthly.yml, with every input empty.
  workflow_call:

permissions: {}

# There is no concurrency group, since one would cancel a waiting dispatch. Runs take turns on a machine by its lock.
jobs:
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    outputs:
      classes: ${{ steps.plan.outputs.classes }}
      branch: ${{ steps.plan.outputs.branch }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 22
          package-manager-cache: false
      - id: plan
        name: Check the inputs and make the matrix
        env:
          STUDIES: ${{ inputs.studies }}
          VARIANTS: ${{ inputs.variants }}
          CLAIMS: ${{ inputs.claims }}
          PROFILE: ${{ inputs.profile }}
          CLASS: ${{ inputs.runner }}
          TIME_LIMIT: ${{ inputs.time-limit }}
          ATTACHED: ${{ vars.RUNNER_CLASSES }}
          DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        run: >-
          npm run -s bench -- workflow plan --studies "$STUDIES" --variants "$VARIANTS" --claims "$CLAIMS"
          --profile "$PROFILE" --runner "$CLASS" ${TIME_LIMIT:+--time-limit "$TIME_LIMIT"}
          --attached "$ATTACHED" --default-branch "$DEFAULT_BRANCH" >> "$GITHUB_OUTPUT"

  class:
    name: ${{ matrix.runner }}
    needs: plan
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.classes) }}
    permissions:
      contents: write # For its commit and deploy jobs, which run on hosted runners.
      pages: write # For its deploy job.
    uses: ./.github/workflows/class.yml
    with:
      runner: ${{ matrix.runner }}
      jobs: ${{ matrix.jobs }}
      branch: ${{ needs.plan.outputs.branch }}
