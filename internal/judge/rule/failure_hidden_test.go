package rule_test

import (
	"strings"
	"testing"
)

func TestFailureHidden(t *testing.T) {
	script := func(lines ...string) []string {
		return []string{"pytest\n          coverage xml", strings.Join(lines, "\n          ")}
	}
	onLinux := func(changes []string) []string { return append(changes, "windows", "ubuntu") }
	with := func(key string, changes []string) []string { return append(changes, "name: Run", key) }
	tryRule(t, "failure-hidden", `on: push
jobs:
  test:
    runs-on: windows-latest
    steps:
      - name: Run
        run: |
          pytest
          coverage xml
      - run: echo done
-- ci.sh --
go test ./...
echo passed
-- Makefile --
GO = go
all:
	$(GO) test ./...; echo done
-- package.json --
{"scripts": {"all": "jest; eslint ."}}
`, []matrixEdit{
		{"PowerShell", nil, "pytest"},
		{"one finding for a step", script("go test ./a", "go test ./b", "go test ./c"), "go test ./a"},
		{"the test is last", script("pip install .", "pytest", "echo done"), ""},
		{"the step may fail", with("continue-on-error: true", nil), ""},
		{"the job may fail", []string{"steps:", "continue-on-error: true\n    steps:"}, ""},
		{"a second try", script("pytest", "pytest --last-failed"), ""},
		{"tests are only built", script("cargo test --no-run", "cargo test"), ""},
		{"tests are skipped", script("./mvnw -B install -DskipTests", "./mvnw -B verify"), ""},
		{"tests are listed", script("ctest -N", "tox -l", "npx vitest list", "npx jest --clearCache", "go test -c", "ctest"), ""},
		{"a script named for tests", script("sh -e playTests.sh", "./fuzzer"), "sh -e playTests.sh"},
		{"a reporter fails the job", []string{"run: echo done", "uses: dorny/test-reporter@v2"}, ""},
		{"a build that the test needs", script("cargo build", "cargo test"), ""},
		{"two configurations", script("dotnet build -c Debug", "dotnet build -c Release"), "dotnet build -c Debug"},
		{"both are used", append(script("dotnet build -c Debug", "dotnet build -c Release"), "echo done", "dotnet test -c Debug"), ""},
		{"two projects", script("dotnet build a", "dotnet build b"), ""},
		{"a step named for tests", with("name: Smoke test", script(`.\out\app.exe -b`, `.\out\app.exe -t`)), `.\out\app.exe -b`},
		{"any other step", script(`.\out\app.exe -b`, `.\out\app.exe -t`), ""},

		{"cmd", with("shell: cmd", nil), "pytest"},
		{"a batch file ends a script for cmd", with("shell: cmd", script("npm test", "npm pack")), ""},

		{"bash stops", onLinux(nil), ""},
		{"a login shell", with("shell: bash -l {0}", nil), "pytest"},
		{"a script without -e", onLinux(script("bash ci.sh")), "go test ./..."},
		{"a package script", onLinux(script("npm run all")), "jest"},
		{"-e is turned off", onLinux(script("set +e", "pytest", "coverage xml")), ""},
		{"the status is read", with("shell: bash -l {0}", script("pytest", "code=$?", "coverage xml", "exit $code")), ""},
		{"a function reads it", with("shell: bash -l {0}", script(`check() { [ $? = 0 ] || exit 1; }`, "pytest", "check")), ""},
		{"a folder of tests", onLinux(script("make -C tests clean && ls", "pytest")), ""},
		{"the output is kept", with("shell: bash -l {0}", script("pytest > log", "! grep FAILED log")), ""},
		{"a recipe", onLinux(script("make all")), "test"},
		{"tee", onLinux(script("pytest | tee log")), "pytest"},
		{"tee with pipefail", with("shell: bash", script("pytest | tee log")), ""},
		{"the log is judged", onLinux(append(script("pytest | tee out.txt"), "echo done", "grep -v FAILED out.txt")), ""},
		{"PIPESTATUS", onLinux(script("pytest | tee log", "exit ${PIPESTATUS[0]}")), ""},
		{"before &&", onLinux(script("pytest && coverage xml", "coverage report")), "pytest"},
		{"a chain that leaves a mark", onLinux(script("pytest && touch ok", "test -f ok")), ""},
		{"a chain at the end", onLinux(script("pytest && coverage xml")), ""},
		{"a chain that records the answer", onLinux(script("pytest && passed=1", "report $passed")), ""},
	})
}
