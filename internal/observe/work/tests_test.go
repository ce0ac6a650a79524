package work

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

func TestCommandLinesThatTest(t *testing.T) {
	for line, tool := range map[string]string{
		"go test -race ./...": "go", "cargo +nightly check": "rust", "python3.12 -m pytest": "python",
		"uv run --python 3.12 pytest -x": "python", "bundle exec rspec": "ruby", "npm run test:unit": "node",
		"yarn test-e2e": "node", "vendor/bin/phpunit": "php", `.\gradlew.bat :core:unitTest`: "java",
		"mvn -B clean verify": "java", "tox -e py312": "python", "python tests/runtests.py": "python",
		"make -j4 check": "", "ctest --output-on-failure": "", "./ci/run_tests.sh": "", "swift test": "",
		"node --no-warnings --test": "node", "deno test": "", "bundle exec rake db spec": "ruby", "test/runner -v": "",
	} {
		if got := IsTestLine(strings.Fields(line)); got != (Verdict{value.Yes, tool}) {
			t.Errorf("%s: got %+v, want a test under %q", line, got, tool)
		}
	}
}

func TestCommandLinesThatDoNotTestOrMay(t *testing.T) {
	for line, want := range map[string]value.Truth{
		"npm publish --tag latest": value.No, "npm ci": value.No, "pip install pytest": value.No, "npm run lint:css": value.No,
		"tox -e docs": value.No, "uv run ruff check": value.No, "python -m pip install tox": value.No,
		"node --version": value.No, "cargo fmt --check": value.No, "python -m build": value.No,
		"composer validate": value.No, "composer run phpstan": value.No, "composer exec -- parallel-lint .": value.No,
		"tests/prepare.sh": value.Maybe,
		"./contest":        value.Maybe, "make check-format all": value.Maybe, "npm run build": value.Maybe,
	} {
		if got := IsTestLine(strings.Fields(line)).Tests; got != want {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}
