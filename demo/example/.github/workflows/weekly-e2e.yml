name: Weekly e2e
on:
  schedule:
    - cron: "0 3 * * 0"
jobs:
  e2e:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        k8s: [
          v1.37.0
          v1.36.4,
          v1.35.8,
          v1.34.11,
          v1.33.13,
          v1.32.13,
          v1.31.14,
          v1.30.14,
          v1.29.14,
          v1.28.15,
          v1.27.16,
          v1.26.15,
          v1.25.16,
          v1.24.17,
        ]
    steps:
      - uses: actions/checkout@v5
      - run: ./run-e2e-tests.sh --node "kindest/node:${NODE_TAG}"
        env:
          NODE_TAG: ${{ matrix.k8s }}
