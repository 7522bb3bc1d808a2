# Copy this file to .github/workflows/skills.yml, and replace OWNER/skillfmt with the repository
# that you got skillfmt from. It needs no code scanning, so it also works in a private repository.
name: skills
on: [push, pull_request]

permissions:
  contents: read

jobs:
  skillfmt:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/skillfmt/packaging/action@v0.1.0
        with:
          fail-on: warning
