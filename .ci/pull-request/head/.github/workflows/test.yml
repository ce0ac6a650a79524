on: pull_request
jobs:
  test:
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest]
        go: ["1.23", "1.24"]
        exclude:
          - {os: windows-latest, go: "1.23"}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ matrix.go }}
      - run: go test ./...
  upgrade:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        from: [v1.0.0, v1.1.0 v1.2.0]
    steps:
      - run: ./upgrade-from ${{ matrix.from }}
