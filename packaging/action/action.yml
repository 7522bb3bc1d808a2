name: skillfmt
description: Check the format of Agent Skills and lint them, with annotations in the pull request

inputs:
  commands:
    description: "`check`, `lint`, `check lint`, or `none` to only put skillfmt on PATH"
    default: check lint
  paths:
    description: Files or folders, one on each line
    default: .
  fail-on:
    description: The least severity with which `lint` fails. By default that of skillfmt.toml, or `error`
    default: ""

runs:
  using: composite
  steps:
    - id: download
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/install" download
    - id: cache
      if: steps.download.outputs.build-key
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/skillfmt/bin
        key: ${{ steps.download.outputs.build-key }}
    - if: steps.download.outputs.build-key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install" build
    # At once, since a job that fails on a finding would save nothing.
    - if: steps.download.outputs.build-key && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/skillfmt/bin
        key: ${{ steps.download.outputs.build-key }}
    # Through variables, so that no input is ever read as a command.
    - shell: bash
      env:
        COMMANDS: ${{ inputs.commands }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/run"
