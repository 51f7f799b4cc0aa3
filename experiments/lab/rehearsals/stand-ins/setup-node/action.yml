name: setup-node
description: Uses the Node that is there, and spares each job a download of the same npm packages.
inputs:
  node-version: { description: As in the real action, default: '' }
  package-manager-cache: { description: As in the real action, default: '' }
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        cp -a "$PACKAGES" node_modules
