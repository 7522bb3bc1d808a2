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
    description: The lowest severity that makes `lint` fail. The default comes from skillfmt.toml, or is `error`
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
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/skillfmt/bin
        key: ${{ steps.download.outputs.build-key }}
    - if: steps.download.outputs.build-key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install" build
    # Save the cache now, because a job that fails later would not save it.
    - if: steps.download.outputs.build-key && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/skillfmt/bin
        key: ${{ steps.download.outputs.build-key }}
    # The inputs are passed as variables, so that the shell never runs them as code.
    - shell: bash
      env:
        COMMANDS: ${{ inputs.commands }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/run"
