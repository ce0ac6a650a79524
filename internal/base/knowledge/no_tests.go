package knowledge

import (
	"path"
	"slices"
	"strings"
)

const mavenSkips = "-DskipTests -DskipTests=true -Dmaven.test.skip -Dmaven.test.skip=true"

// withoutTests holds, for a test runner, the words with which it only lists, prepares or skips the tests.
var withoutTests = map[string]string{
	"ctest":      "-N --show-only --show-only=json-v1 --print-labels",
	"dotnet":     "--list-tests",
	"jest":       "--clearCache --listTests --showConfig",
	"mvn":        mavenSkips,
	"mvnw":       mavenSkips,
	"nextest":    "list archive",
	"nox":        "-l --list --list-sessions --install-only",
	"phpunit":    "--list-tests --list-suites --list-groups --migrate-configuration --warm-coverage-cache",
	"playwright": "--list",
	"pytest":     "--collect-only --co --fixtures --markers --setup-plan",
	"rspec":      "--dry-run",
	"tox":        "-l -a -av -lv --listenvs --listenvs-all --showconfig --notest list config",
	"vitest":     "list",
}

// SkipsTests reports whether a command line tells a test runner in it to run no test.
func SkipsTests(words []string) bool {
	for i, word := range words {
		program := strings.TrimSuffix(strings.TrimSuffix(path.Base(word), ".exe"), ".cmd")
		for option := range strings.FieldsSeq(withoutTests[program]) {
			if slices.Contains(words[i+1:], option) {
				return true
			}
		}
	}
	return false
}
