# Copy to .github/workflows/skills.yml. For OWNER/skillfmt, put the repository that you have it from.
name: skills
on: [push, pull_request]

jobs:
  skillfmt:
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/skillfmt/packaging/action@v0.1.0
        with:
          fail-on: warning
      - name: Write SARIF
        if: ${{ !cancelled() }}
        run: skillfmt lint --no-personal --fail-on never --output-format sarif > skillfmt.sarif
      - name: Upload SARIF
        if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: skillfmt.sarif
          category: skillfmt
