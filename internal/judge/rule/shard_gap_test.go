package rule_test

import "testing"

func TestShardGap(t *testing.T) {
	const run, other = "npx jest --shard=${{ matrix.shard }}/3", "/4\n  other:\n    steps: [{run: npx jest --shard=4/4}]"
	raised := func(changes ...string) []string { return append([]string{"/3", "/4"}, changes...) }
	tryRule(t, "shard-gap", `on: push
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3]
    steps:
      - run: `+run+"\n", []matrixEdit{
		{"unchanged", nil, ""},
		{"the total is raised", raised(), "shard"},
		{"a shard is left out", []string{"2, ", ""}, "shard"},
		{"fractions", []string{"1, 2, 3", "1/3, 3/3", "}}/3", "}}"}, "shard"},
		{"from 0 for a runner that counts from 1", []string{"1, 2, 3", "0, 1, 2"}, "shard"},
		{"from 0 for another runner", []string{"1, 2, 3", "0, 1, 2", "npx jest", "cargo mutants"}, ""},
		{"the job's index counts from 0", []string{"matrix.shard", "strategy.job-index"}, "matrix"},
		{"the job total counts a second axis", []string{"/3", "/${{ strategy.job-total }}", "3]", "3]\n        os: [a, b]"}, "shard"},
		{"another job runs the rest", []string{"/3", other}, ""},
		{"another job has its own suite", []string{"/3", "/4\n  other:\n    steps: [{run: 'for i in 1 2 3 4; do vitest --shard $i/4; done'}]"}, "shard"},
		{"a sample", []string{"${{ matrix.shard }}", "1"}, ""},
		{"computed shards", raised("[1, 2, 3]", "${{ fromJSON(vars.SHARDS) }}"), ""},
		{"one unknown shard", raised("3]", "3, '${{ vars.LAST }}']"), ""},
		{"PowerShell", raised("ubuntu", "windows"), "shard"},
		{"only printed", raised("npx jest", "echo"), ""},
		{"nextest", raised("npx jest --shard=", "cargo nextest run --partition hash:"), "shard"},
		{"pytest-split", []string{run, "pytest --splits 4 --group ${{ matrix.shard }}"}, "shard"},
		{"variables", []string{run, "GTEST_TOTAL_SHARDS=4 GTEST_SHARD_INDEX=${{ matrix.shard }} ctest"}, "shard"},
	})
}
