name: upload-artifact
description: Copies a folder aside.
inputs:
  name: { description: As in the real action, default: '' }
  path: { description: As in the real action, default: '' }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        FOLDER: ${{ inputs.path }}
      run: |
        mkdir -p "$REHEARSAL/artifacts"
        if [ -d "$FOLDER" ]; then cp -r "$FOLDER" "$REHEARSAL/artifacts/$NAME"; fi
