name: Loadbearing performance gate
description: Measures a change beside the commit that it is merged into, and fails if a claim about the two does not hold.

inputs:
  manifest:
    description: The path of the experiment.yaml in your repository.
    default: bench/experiment.yaml
  fail-on:
    description: The verdicts that fail the job.
    default: does-not-hold
  time-limit:
    description: After this long, an open claim gets no more repetitions.
    default: 15m
  token:
    description: For the comment on the pull request. Empty for none.
    default: ${{ github.token }}

outputs:
  data:
    description: The folder that holds the run.
    value: ${{ steps.lab.outputs.data }}

runs:
  using: composite
  steps:
    - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      with:
        path: change
        fetch-depth: 2
        persist-credentials: false
    - id: lab
      name: Set up
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        node bin/packages.mjs measuring
        sources="$(find Cargo.* experiments/lab/loadgen -type f | sort | xargs cat | sha256sum | cut -c1-16)"
        {
          echo "data=$(mktemp -d "$RUNNER_TEMP/loadbearing.XXXXXX")"
          echo "generator=$PWD/.loadbearing/tools/instruments"
          echo "key=loadbearing-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$(cargo --version | cut -d' ' -f2)-$sources"
        } >> "$GITHUB_OUTPUT"
    - if: runner.environment == 'github-hosted'
      name: Let perf and py-spy read the servers
      shell: bash
      run: sudo sysctl kernel.perf_event_paranoid=2 kernel.yama.ptrace_scope=0
    - id: cache
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.lab.outputs.generator }}
        key: ${{ steps.lab.outputs.key }}
    - name: Compare
      shell: bash
      env:
        DATA: ${{ steps.lab.outputs.data }}
        MANIFEST: ${{ inputs.manifest }}
        FAIL_ON: ${{ inputs.fail-on }}
        TIME_LIMIT: ${{ inputs.time-limit }}
      run: >-
        exec node "$GITHUB_ACTION_PATH/bin/loadbearing.mjs" workflow gate
        --fail-on "$FAIL_ON" ${TIME_LIMIT:+--time-limit "$TIME_LIMIT"} -- "$DATA" "$MANIFEST"
    # A step of its own, so that the change's build never sees the token.
    - if: ${{ !cancelled() && steps.lab.outputs.data }}
      name: Report
      shell: bash
      env:
        DATA: ${{ steps.lab.outputs.data }}
        MANIFEST: ${{ inputs.manifest }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/bin/loadbearing.mjs" workflow verdict -- "$DATA" "$MANIFEST"
    # Also where the gate has failed.
    - if: ${{ !cancelled() && steps.lab.outputs.key && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.lab.outputs.generator }}
        key: ${{ steps.lab.outputs.key }}
