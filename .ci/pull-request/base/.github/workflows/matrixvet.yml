on: pull_request
jobs:
  matrixvet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: matrixvet/matrixvet@v1
