name: assay
description: Scan Solidity for vulnerabilities, and for what a token's owner can do to its holders.
branding:
  icon: search
  color: blue

inputs:
  paths:
    description: Files, folders or addresses, one on each line.
    default: .
  fail-on:
    description: The least severity that fails the step (high, medium, low, info or never). The default is that of assay.toml, or high.
    default: ""
  args:
    description: More flags for "assay scan", separated by white space.
    default: ""
  upload-sarif:
    description: Whether to send the findings to code scanning, which needs the permission "security-events write".
    default: "false"

outputs:
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.scan.outputs.sarif }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - id: scan
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/.ci/action.sh"
    - if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.scan.outputs.sarif != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.scan.outputs.sarif }}
        category: assay
