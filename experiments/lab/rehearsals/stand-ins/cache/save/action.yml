name: cache/save
description: Copies a folder aside under a key.
inputs:
  key: { description: As in the real action, default: '' }
  path: { description: As in the real action, default: '' }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        KEY: ${{ inputs.key }}
        FOLDER: ${{ inputs.path }}
      run: |
        mkdir -p "$REHEARSAL/caches"
        if [ -d "$FOLDER" ]; then cp -a "$FOLDER" "$REHEARSAL/caches/$KEY"; fi
