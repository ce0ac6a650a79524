on: push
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
      - run: go${{ matrix.go }} test ./...
  upgrade:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        from: [v1.0.0, v1.1.0 v1.2.0]
    steps:
      - run: ./upgrade-from ${{ matrix.from }}
