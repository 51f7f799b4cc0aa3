# For a maintainer who has read a pull request's code. No job here can write, and nothing is committed.
name: Measure a pull request

on:
  workflow_dispatch:
    inputs:
      commit:
        description: The commit that you reviewed, all 40 digits
        required: true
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
        options: [2-vcpu, 4-core, both, hosted]
        default: 2-vcpu
      time-limit:
        description: Time after which a study begins no more repetitions, such as 90m. Empty is 4h if hosted, and else none
        default: ''

permissions: {}

jobs:
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    outputs:
      jobs: ${{ steps.plan.outputs.jobs }}
    steps:
      # Checked before any of that commit's code runs. A branch could move after it was reviewed.
      - name: Refuse anything but a whole commit hash
        env:
          COMMIT: ${{ inputs.commit }}
        run: '[[ "$COMMIT" =~ ^[0-9a-f]{40}$ ]] || { echo "Give all 40 digits of the commit." >&2; exit 2; }'
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ inputs.commit }}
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
        run: >-
          npm run -s bench -- workflow plan --studies "$STUDIES" --variants "$VARIANTS" --claims "$CLAIMS"
          --profile "$PROFILE" --runner "$CLASS" ${TIME_LIMIT:+--time-limit "$TIME_LIMIT"}
          --attached "$ATTACHED" >> "$GITHUB_OUTPUT"

  measure:
    needs: plan
    permissions:
      contents: read
    uses: ./.github/workflows/measure.yml
    with:
      jobs: ${{ needs.plan.outputs.jobs }}
      commit: ${{ inputs.commit }}
