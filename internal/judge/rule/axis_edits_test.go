package rule_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

const frameworkJobs = `
test:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      db: [sqlite, postgres]
      web: [lts, stable, edge]
      include:
        - {web: lts, package: rack-2}
        - {web: stable, package: rack-3}
        - {web: edge, package: rack-head}
  steps:
    - run: ./setup ${{ matrix.package }}
    - run: ./test ${{ matrix.db }}`

func narrower(web string) string { return "        - {web: " + web + ", db: sqlite, ruby: '3.4'}\n" }

func TestAValueLeavesAnAxis(t *testing.T) {
	tryEdits(t, frameworkJobs, []matrixEdit{
		{"its entry stays", []string{"[lts, ", "["}, "warning stray-include lts"},
		{"two entries stay", []string{"[lts, stable, ", "["}, "warning stray-include lts\nwarning stray-include stable"},
		{"it is commented out", []string{"[lts, stable, edge]", "[stable, edge] # lts"}, "warning stray-include lts"},
		{"its narrower entry stays as well", []string{"[lts, ", "[", "  steps:", narrower("lts") + narrower("edge") + "  steps:"}, "warning stray-include lts\nwarning stray-include lts"},
		{"the script compares the other axis", []string{"[lts, ", "[", "./test", `if [ "${{ matrix.db }}" = sqlite ]; then ./seed; fi` + "\n    - run: ./test"}, "warning stray-include lts"},
		{"its entry goes too", []string{"[lts, ", "[", "        - {web: lts, package: rack-2}\n", ""}, ""},
		{"its entry becomes a whole job", []string{"[lts, ", "[", "rack-2", "rack-2, db: sqlite"}, ""},
		{"the other axis has a fallback", []string{"[lts, ", "[", "matrix.db", "matrix.db || 'sqlite'"}, ""},
		{"the job skips the step", []string{"[lts, ", "[", "- run: ./test", "- if: matrix.web != 'lts'\n      run: ./test"}, ""},
		{"the script tests the other axis", []string{"[lts, ", "[", "./test ${{ matrix.db }}", `if [ -n "${{ matrix.db }}" ]; then ./test ${{ matrix.db }}; fi`}, ""},
		{"the other axis holds flags", []string{"[lts, ", "[", "[sqlite, postgres]", "[--sqlite, --postgres]"}, ""},
	})
}

func TestAValueJoinsAnAxis(t *testing.T) {
	const old, grown = "edge]", "edge, next]"
	tryEdits(t, frameworkJobs, []matrixEdit{
		{"with no entry", []string{old, grown}, "warning unset-key next"},
		{"with only a narrower entry", []string{old, grown, "  steps:", narrower("next") + "  steps:"}, "warning unset-key next"},
		{"with an entry that leaves the key out", []string{old, grown, "  steps:", "        - {web: next, ruby: head}\n  steps:"}, ""},
		{"and one package has a flag", []string{old, grown, "rack-head", "--pre rack"}, "warning unset-key next"},
		{"and the script tests the key", []string{old, grown, "./setup", `test "${{ matrix.package }}" = "" && exit` + "\n    - run: ./setup"}, ""},
		{"with its entry", []string{old, grown, "  steps:", "        - {web: next, package: rack-4}\n  steps:"}, ""},
		{"with a misspelt entry", []string{old, grown, "  steps:", "        - {web: nxet, package: rack-4}\n  steps:"}, "warning stray-include nxet -> next"},
		{"with a misspelt key", []string{old, grown, "  steps:", "        - {web: next, pakage: rack-4}\n  steps:"}, "warning unused-key pakage -> package"},
		{"with a second one, where the key is an operand", []string{old, "edge, next, beta]", "./setup", "gem install"}, "warning unset-key next\nwarning unset-key beta"},
		{"that means the default", []string{old, "edge, default]"}, ""},
		{"under a general entry", []string{old, grown, "include:", "include:\n        - {package: rack}"}, ""},
		{"and the key has a fallback", []string{old, grown, "matrix.package", "matrix.package || 'rack'"}, ""},
		{"and the step tests the key", []string{old, grown, "- run: ./setup", "- if: matrix.package\n      run: ./setup"}, ""},
		{"and the step is for other values", []string{old, grown, "- run: ./setup", "- if: matrix.web != 'next'\n      run: ./setup"}, ""},
		{"and the variable has a default", []string{old, grown, "./setup ${{ matrix.package }}", "./setup ${GEM:-rack}\n      env:\n        GEM: ${{ matrix.package }}"}, ""},
		{"and the key holds flags", []string{old, grown, "rack-2", "--old", "rack-3", "--new", "rack-head", "--head"}, ""},
		{"and the key is only printed", []string{old, grown, "./setup", "echo"}, "warning unused-axis web"},
	})
}

func TestOneSystemMayNeedNothing(t *testing.T) {
	tryEdits(t, `
build:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-latest, macos-latest, windows-latest]
      include:
        - {os: ubuntu-latest, tool: ninja}
        - {os: macos-latest, tool: xcode}
  steps:
    - run: ./prepare ${{ matrix.tool }}`, []matrixEdit{
		{"unless an option waits for it", []string{"./prepare", "./prepare --with"}, "warning unset-key windows-latest"},
		{"the step is for the others", []string{"- run: ./prepare", "- if: runner.os != 'Windows'\n      run: ./prepare --with"}, ""},
	})
}

func TestAnIncludeMissesAVersion(t *testing.T) {
	const entry = "{sdk: 9.x,"
	tryEdits(t, `
test:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      sdk: [8.x, 9.x]
      part: [core, web]
      include:
        - {sdk: 9.x, pack: true}
  steps:
    - run: ./test ${{ matrix.sdk }} ${{ matrix.part }}
    - if: matrix.pack
      run: ./pack`, []matrixEdit{
		{"by its wildcard", []string{entry, "{sdk: 9,"}, "warning stray-include 9 -> 9.x"},
		{"by a prefix", []string{entry, "{sdk: v9.x,"}, "warning stray-include v9.x -> 9.x"},
		{"by its precision", []string{entry, "{sdk: 9.0.x,"}, "warning stray-include 9.0.x -> 9.x"},
		{"where the value needs quotes", []string{"[8.x, 9.x]", "['1.9', '1.20']", entry, "{sdk: 1.20.x,"}, "warning stray-include 1.20.x -> '1.20'"},
		{"and names every axis", []string{entry, "{sdk: 9, part: web,"}, "warning stray-include 9 -> 9.x"},
		{"to pin a patch in a whole job", []string{entry, "{sdk: 9.0.1, part: web,"}, ""},
		{"that was dropped", []string{entry, "{sdk: 7.x,"}, "warning stray-include 7.x"},
		{"to try a newer one", []string{entry, "{sdk: 10.x,"}, ""},
	})
}

func TestStranded(t *testing.T) {
	noUse := []string{"matrix.db", "matrix.db || 'sqlite'"}
	for _, e := range []matrixEdit{
		{"nothing changes", nil, ""},
		{"the plain rule reports it", []string{"[lts, ", "["}, ""},
		{"the plain rule cannot tell", append(noUse, "[lts, ", "["), "warning stray-include lts"},
		{"the job is renamed too", append(noUse, "[lts, ", "[", "test:", "unit:"), "warning stray-include lts"},
		{"the entry is rewritten as a whole job", []string{"[lts, ", "[", "rack-2", "rack-2, db: sqlite"}, ""},
		{"exclude removes its jobs", []string{"include:", "exclude: [{web: lts}]\n      include:"}, "warning stray-include {web: lts, package: rack-2}"},
		{"the axes go", []string{"      db: [sqlite, postgres]\n      web: [lts, stable, edge]\n", ""}, ""},
	} {
		for _, file := range []string{"ci.yml", "renamed.yml"} {
			found := rule.Stranded(planJobs(t, file, edited(t, frameworkJobs, e.changes)), planJobs(t, "ci.yml", frameworkJobs))
			if got := strings.Join(sketch(found), "\n"); got != e.want {
				t.Errorf("%s, in %s: got %q, want %q", e.name, file, got, e.want)
			}
		}
	}
}

func TestStrandedEntriesThatLackNothing(t *testing.T) {
	whole := edited(t, frameworkJobs, []string{"rack-2", "rack-2, db: sqlite"})
	oneAxis := edited(t, frameworkJobs, []string{"      db: [sqlite, postgres]\n", ""})
	for before, want := range map[string]int{whole: 0, oneAxis: 1} {
		now := edited(t, before, []string{"[lts, ", "["})
		if found := rule.Stranded(planJobs(t, "ci.yml", now), planJobs(t, "ci.yml", before)); len(found) != want {
			t.Errorf("%s\ngives %q", now, sketch(found))
		}
	}
}

func TestOneEntryForAnotherCompiler(t *testing.T) {
	tryEdits(t, `
build:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      cc: [gcc, clang]
      std: [14, 17]
      mode: [debug, release]
      include:
        - {cc: clang, package: llvm}
  steps:
    - run: ./build CC=${{ matrix.cc }} STD=${{ matrix.std }} MODE=${{ matrix.mode }} ${{ matrix.package }}`, []matrixEdit{
		{"its value is dropped", []string{"gcc, clang", "gcc"}, "warning stray-include clang"},
		{"it adds a job that lacks one axis", []string{"cc: clang,", "cc: icc, std: 17,"}, ""},
		{"it adds a job and misspells an axis", []string{"cc: clang,", "cc: icc, sdt: 17, mdoe: debug,"}, "warning unused-key sdt -> std\nwarning unused-key mdoe -> mode"},
	})
}

func TestAJobThatCannotStartStaysAnError(t *testing.T) {
	jobs := edited(t, frameworkJobs, []string{"ubuntu-latest", "${{ matrix.os }}", "db:", "os: [ubuntu-latest]\n      db:"})
	tryEdits(t, jobs, []matrixEdit{
		{"a value is dropped", []string{"[lts, ", "["}, "error unset-key matrix.os\nwarning stray-include lts"},
		{"an entry adds an ARM runner", []string{"  steps:", "        - {os: ubuntu-24.04-arm, web: edge, package: rack-3}\n        - {os: windows-2025, web: edge, package: rack-3}\n  steps:"}, ""},
	})
}
