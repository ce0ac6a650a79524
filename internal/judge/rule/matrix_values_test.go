package rule_test

import (
	"strings"
	"testing"
)

func TestOnlyAnEntryInACommentExcusesADeadCondition(t *testing.T) {
	const jobs = `
test:
  strategy:
    matrix:
      deps: [locked, latest]
      # COMMENT
  steps:
    - run: ./install ${{ matrix.deps }}
    - if: matrix.deps == 'min'
      run: ./oldest`
	for comment, excuses := range map[string]bool{
		"- min":                                    true,
		"- 'min' # slow":                           true,
		"- min (see the tracker)":                  true,
		"min":                                      true,
		"min,":                                     true,
		`, "min", "next"]`:                         true,
		"deps: [locked, latest, min]":              true,
		"deps: min":                                true,
		"- deps: min":                              true,
		"include: [{deps: min, why: too slow}]":    true,
		"- {name: Oldest of all, deps: min}":       true,
		"NOTE: the min version is in the docs":     false,
		"note: min, max and the rest are pinned":   false,
		"TODO: min":                                false,
		"deps: we used to have min here":           false,
		"Sadly, min is gone":                       false,
		"- the min version is in the docs":         false,
		"- drop min, then raise the pins":          false,
		`"min" was dropped`:                        false,
		"[docs] say that min needs an older image": false,
		"- minimal":                                false,
	} {
		if found := sketch(judgeJobs(t, strings.Replace(jobs, "COMMENT", comment, 1))); (found == nil) != excuses {
			t.Errorf("# %s gives %q", comment, found)
		}
	}
}

func TestCommentsAndTheSiblingsOfDeadCondition(t *testing.T) {
	tryEdits(t, `
test:
  strategy:
    matrix:
      python: [cpython, graalpy]
      db: [sqlite, mysql]
      # - pypy3.11
      # - oracle
      # coverage: [true]
      exclude:
        - {python: graalpy, db: oracle}
  steps:
    - run: ./test ${{ matrix.python }} ${{ matrix.db }} ${{ matrix.coverage }}
    - if: startsWith(matrix.python, 'pypy')
      run: ./warm-up`, []matrixEdit{
		{"a part of a value", []string{"- pypy3.11", "NOTE: pypy is gone"}, "warning dead-condition startsWith(matrix.python, 'pypy')"},
		{"an exclude", []string{"- oracle", "NOTE: mysqll is gone", "db: oracle", "db: mysqll"}, "warning dead-exclude mysqll -> mysql"},
		{"a key", []string{"coverage: [true]", "NOTE: coverage is gone"}, "warning undefined-key matrix.coverage"},
	})
}

func TestAFallbackForAKeyThatNoJobHas(t *testing.T) {
	const use = "${{ matrix.lflags || '-s' }}"
	tryEdits(t, `
test:
  strategy:
    matrix:
      cc: [gcc, clang]
      include:
        - {cc: clang, cflags: -g}
  steps:
    - run: ./build ${{ matrix.cc }} ${{ matrix.cflags }} `+use, []matrixEdit{
		{"hides a slip", []string{" ${{ matrix.cflags }}", "", "lflags", "cflag"}, "warning undefined-key cflag -> cflags"},
		{"in a condition", []string{use, "\n      if: (matrix.mode || 'full') == 'full'"}, ""},
		{"after a test", []string{use, "${{ matrix.lflags && '-s' || '' }}"}, ""},
		{"is not needed for another option", []string{use, "${{ matrix.lflags }} ${{ matrix.cflags2 }}"}, ""},
		{"is missing from a slip", []string{use, "${{ matrix.cflasg }}"}, "error undefined-key cflasg -> cflags"},
	})
}

func TestAMisspeltIncludeIsNamed(t *testing.T) {
	found := judgeJobs(t, `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      includes: [{os: ubuntu-latest}, {os: macos-latest}]`)
	if len(found) != 1 || !strings.HasSuffix(found[0].Advice, "mean include?") {
		t.Errorf("got %q", sketch(found))
	}
}

func TestNumbersThatAreNames(t *testing.T) {
	for axis, want := range map[string]string{
		"x: [7120e15, main]":            "warning lossy-number 7120e15 -> '7120e15'",
		"x: [1e23456, main]":            "warning lossy-number 1e23456 -> '1e23456'",
		"x: [12e4, ab12]":               "warning lossy-number 12e4 -> '12e4'",
		"x: [0412377, a41c09f]":         "warning lossy-number 0412377 -> '0412377'",
		"commit: [1e10, main]":          "warning lossy-number 1e10 -> '1e10'",
		"x: ['7120e15', 4123770]":       "",
		"x: [1e6, 250e3, 1e-3, 1.5e10]": "",
		"x: [01, 02, 010]":              "",
	} {
		key, _, _ := strings.Cut(axis, ":")
		jobs := "\ntest:\n  strategy:\n    matrix:\n      " + axis + "\n  steps:\n    - run: ./get ${{ matrix." + key + " }}"
		if got := strings.Join(sketch(judgeJobs(t, jobs)), "\n"); got != want {
			t.Errorf("%s gives %q, want %q", axis, got, want)
		}
	}
}

func TestContainersNeedADockerDaemon(t *testing.T) {
	tryEdits(t, `
test:
  runs-on: ubuntu-latest
  container: postgres:17`, []matrixEdit{
		{"slim", []string{"latest", "slim"}, "warning container-os ubuntu-slim"},
		{"slim with no container", []string{"latest", "slim", "postgres:17", "''"}, ""},
		{"a private runner of that name", []string{"ubuntu-latest", "[self-hosted, ubuntu-slim]"}, ""},
		{"windows", []string{"ubuntu", "windows"}, "error container-os windows-latest"},
	})
}

func TestARetirementIsDatedOnlyByAnAnnouncement(t *testing.T) {
	for label, want := range map[string]string{
		"windows-2019": "GitHub has retired the runner windows-2019 (its end was announced for 2025-06-30)",
		"macos-13-xl":  "GitHub has retired the runner macos-13-xl",
	} {
		if found := judgeJobs(t, "\ntest:\n  runs-on: "+label); len(found) != 1 || found[0].Message != want {
			t.Errorf("%s gives %+v", label, found)
		}
	}
}

func TestOldUploadsMayShareAName(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	const clash = "error artifact-name logs"
	tryEdits(t, `
test:
  strategy:
    matrix:
      db: [sqlite, mysql]
  steps:
    - run: ./test ${{ matrix.db }}
    - uses: actions/upload-artifact@v3
      with: {name: logs, path: out}`, []matrixEdit{
		{"a tag with a suffix", []string{"v3", "v3-node20"}, ""},
		{"pinned", []string{"v3", commit + " # v3"}, ""},
		{"pinned, with a bare number", []string{"v3", commit + " # 3.1.3"}, ""},
		{"pinned to a new one", []string{"v3", commit + " # v4.6.2"}, clash},
		{"pinned, with no comment", []string{"v3", commit}, clash},
		{"the tag outranks a comment", []string{"v3", "v4 # was v3"}, clash},
	})
}

func TestANumberThatOnlyPicksAnotherVersion(t *testing.T) {
	const test = "startsWith(matrix.queue, '6') && 5 || 7"
	const lost = "error lossy-number 6.0 -> '6.0'"
	tryEdits(t, `
test:
  strategy:
    matrix:
      queue: [6.0, 6.5, 7.1]
  steps:
    - uses: acme/start-store@v1
      with:
        store-version: ${{ `+test+` }}
    - run: ./test ${{ strategy.job-index }}`, []matrixEdit{
		{"tested for a value", []string{test, "matrix.queue && 5 || 7"}, ""},
		{"tested after formatting", []string{test, "format('v{0}', matrix.queue) == 'v7.1' && 7 || 5"}, ""},
		{"passed on", []string{test, "matrix.queue"}, lost},
		{"passed on with a fallback", []string{test, "matrix.queue || 7"}, lost},
		{"passed on after a test", []string{test, "github.ref && format('v{0}', matrix.queue) || 7"}, lost},
	})
}

func TestAHookThatNoEntryUses(t *testing.T) {
	const script = "run: ${{ matrix.prepare }}"
	tryEdits(t, `
test:
  strategy:
    matrix:
      target: [arm, x86]
  steps:
    - if: matrix.prepare
      `+script+`
    - if: ${{ !matrix.cross }}
      run: ./test ${{ matrix.target }}`, []matrixEdit{
		{"the step has work of its own", []string{script, "run: ./prepare"}, "warning undefined-key matrix.prepare"},
		{"the key is a part of the script", []string{script, "run: ./get ${{ matrix.prepare }}"}, "warning undefined-key matrix.prepare"},
		{"the key switches a step on", []string{"!matrix", "matrix"}, "warning undefined-key matrix.cross"},
		{"a slip", []string{"x86]", "x86]\n      include: [{target: arm, cros: true}]"}, "warning undefined-key cross -> cros"},
	})
}

func TestAnArmThatWaitsForTheNextRelease(t *testing.T) {
	const usual, next = "matrix.db != '18'", "matrix.db == '18'"
	const released, early = "${{ !endsWith(matrix.db, '-dev') }}", "endsWith(matrix.db, '-dev')"
	tryEdits(t, `
test:
  strategy:
    matrix:
      db: ['16', '17']
  steps:
    - if: `+usual+`
      run: ./install ${{ matrix.db }}
    - if: `+next+`
      run: ./install-snapshot ${{ matrix.db }}`, []matrixEdit{
		{"a pre-release", []string{usual, released, next, early}, ""},
		{"the pre-release is there", []string{usual, released, next, early, "'17'", "dev-18"}, "warning dead-condition " + early},
		{"no other arm", []string{usual, "github.ref"}, "warning dead-condition " + next},
		{"the other arm tests something else", []string{usual, "matrix.db != '19'"}, "warning dead-condition " + next},
		{"a version that was dropped", []string{"'18'", "'15'", "'18'", "'15'"}, "warning dead-condition matrix.db == '15'"},
		{"a patch of one that is there", []string{"'18'", "'17.2'", "'18'", "'17.2'"}, "warning dead-condition matrix.db == '17.2'"},
	})
}

func TestAnExcludeOfADroppedValueClaimsNoHarm(t *testing.T) {
	for system, sure := range map[string]bool{"solaris": false, "frebsd": true} {
		found := judgeJobs(t, `
test:
  strategy:
    matrix:
      system: [linux, freebsd]
      arch: [arm, x86]
      exclude: [{system: `+system+`, arch: arm}]
  steps:
    - run: ./build ${{ matrix.system }} ${{ matrix.arch }}`)
		if len(found) != 1 {
			t.Fatalf("%s gives %q", system, sketch(found))
		}
		if level := found[0].Severity.String(); (level == "warning") != sure {
			t.Errorf("%s is a %s", system, level)
		}
	}
}
