name: download-artifact
description: Merges the folders that were copied aside.
inputs:
  pattern: { description: As in the real action, default: '' }
  merge-multiple: { description: As in the real action, default: '' }
  path: { description: As in the real action, default: '' }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        PATTERN: ${{ inputs.pattern }}
        FOLDER: ${{ inputs.path }}
      run: |
        mkdir -p "$FOLDER"
        find "$REHEARSAL/artifacts" -mindepth 1 -maxdepth 1 -name "$PATTERN" -exec cp -r {}/. "$FOLDER" \;
