on: push
jobs:
  lint:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        linter: []
    steps:
      - run: make ${{ matrix.linter }}
