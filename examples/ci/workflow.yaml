# Copy this to .github/workflows/api.yaml.
name: API
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0 # check compares with the last release tag
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
    - run: go install github.com/crdwright/crdwright/cmd/crdwright@latest # better: a version
    - run: crdwright check --format github
