package rule_test

import (
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask"
)

const services = `on: push
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        name: [api, wroker]
    steps:
      - uses: actions/checkout@v5
      - STEP
-- Makefile --
test-api test-worker:
	true
-- ci/api.sh --
-- ci/worker.sh --
-- src/api/Dockerfile --
-- src/worker/Dockerfile --
`

func TestMissingTarget(t *testing.T) {
	const enter, found = "run: cd src/${{ matrix.name }}", "wroker -> worker"
	const image = "uses: docker/build-push-action@v6\n        with:\n          "
	tryRule(t, "missing-target", services, []matrixEdit{
		{"all there", steps(enter, "wroker", "worker"), ""},
		{"cd", steps(enter), found},
		{"a working directory", steps("{run: make, working-directory: 'src/${{ matrix.name }}'}"), found},
		{"a script", steps("run: ./ci/${{ matrix.name }}.sh"), found},
		{"a script for bash", steps("run: bash ci/${{ matrix.name }}.sh"), found},
		{"a target", steps("run: make test-${{ matrix.name }}"), "wroker"},
		{"a pattern rule", steps("run: make test-${{ matrix.name }}", "test-api test-worker", "test-%"), ""},
		{"a Dockerfile", steps("run: docker build -f src/${{ matrix.name }}/Dockerfile ."), found},
		{"a context", steps("uses: docker/setup-buildx-action@v3\n      - " + image + "context: src/${{ matrix.name }}"), found},
		{"a committed Dockerfile", steps("run: npm ci\n      - " + image + "file: src/${{ matrix.name }}/Dockerfile"), found},
		{"after a setup step", steps("uses: actions/setup-node@v5\n      - " + enter), found},
		{"a script after a setup step", steps("uses: actions/setup-node@v5\n      - run: ./ci/${{ matrix.name }}.sh"), found},
		{"a sparse checkout", steps("run: cd ${{ matrix.name }}", "-- ci/api.sh --\n-- ci/worker.sh --\n-- src/api/Dockerfile --\n-- src/worker/Dockerfile --\n", ""), ""},
		{"made before", steps("run: mkdir src/${{ matrix.name }}\n      - " + enter), ""},
		{"may be made before", steps("run: npm run generate\n      - " + enter), ""},
		{"may be downloaded", steps("uses: actions/download-artifact@v5\n      - " + enter), ""},
		{"tested first", steps("if: hashFiles(format('src/{0}/*', matrix.name))\n        " + enter), ""},
		{"may fail", steps(enter + " || true"), ""},
		{"another repository", steps(enter, "checkout@v5", "checkout@v5\n        with: {repository: acme/other}"), ""},
		{"in a submodule", steps(enter, "checkout@v5", "checkout@v5\n        with: {submodules: true}", "-- Makefile", "-- .gitmodules --\n[submodule \"w\"]\n\tpath = src/wroker\n-- Makefile"), ""},
		{"a reusable workflow", steps(enter, "push", "workflow_call"), ""},
		{"the fixed part is wrong", steps(enter, "cd src", "cd source"), ""},
		{"other case on Linux", steps(enter, "wroker", "Worker"), "Worker -> worker"},
		{"other case on a Mac", steps(enter, "wroker", "Worker", "ubuntu", "macos"), ""},
	})
}

func TestMissingTargetNamesWhatIsNotListed(t *testing.T) {
	found := judgeArchive(t, "missing-target", edited(t, services, steps("run: ./ci/${{ matrix.name }}.sh", "wroker", "billing")), ask.Answers{})
	if len(found) != 1 || found[0].Message != `the repository has no script "./ci/billing.sh"` || found[0].Advice != `if it was renamed, write "worker"; if it is gone, remove the entry` {
		t.Errorf("got %+v", found)
	}
}
