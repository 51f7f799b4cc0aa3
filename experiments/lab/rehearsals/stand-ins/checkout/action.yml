name: checkout
description: Clones the rehearsal's bare repository.
inputs:
  ref: { description: As in the real action, default: '' }
  path: { description: As in the real action, default: '.' }
  fetch-depth: { description: As in the real action, default: '' }
  persist-credentials: { description: As in the real action, default: '' }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REF: ${{ inputs.ref }}
        FOLDER: ${{ inputs.path }}
      run: |
        git clone --quiet "$REHEARSAL/origin.git" "$FOLDER"
        cd "$FOLDER"
        git checkout --quiet --detach "${REF:-$GITHUB_SHA}"
        # With the commit's time on its files, Cargo builds them once for all jobs.
        git ls-files -z | xargs -0 touch --no-dereference --date "@$(git log -1 --format=%ct)"
