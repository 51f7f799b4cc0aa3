name: cache/restore
description: Copies back a folder that was saved under this key.
inputs:
  key: { description: As in the real action, default: '' }
  path: { description: As in the real action, default: '' }
outputs:
  cache-hit: { description: As in the real action, value: '${{ steps.restore.outputs.cache-hit }}' }
runs:
  using: composite
  steps:
    - id: restore
      shell: bash
      env:
        KEY: ${{ inputs.key }}
        FOLDER: ${{ inputs.path }}
      run: |
        [ -d "$REHEARSAL/caches/$KEY" ] || exit 0
        mkdir -p "$FOLDER"
        cp -a "$REHEARSAL/caches/$KEY/." "$FOLDER"
        echo cache-hit=true >> "$GITHUB_OUTPUT"
