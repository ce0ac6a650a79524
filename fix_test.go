package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func fixed(t testing.TB, saved string, args ...string) string {
	dir := repository(t, workflowPath, saved)
	if code, _, stderr := matrixvet(t, append(args, "--fix", dir)...); code == 2 {
		t.Fatal(stderr)
	}
	return readFile(filepath.Join(dir, workflowPath))
}

func TestFixChangesFourLinesOfTheWeeklyMatrix(t *testing.T) {
	mirror := mirrorFlag(t, "docker.io", nodeRegistry())
	original := string(must(txtar.ParseFile("testdata/cases/matrix/weekly-e2e.txtar")).Files[0].Data)
	mended := strings.NewReplacer("v1.37.0\n", "v1.37.0,\n", "v1.33.13", "v1.33.12", "v1.32.13", "v1.32.11", "v1.30.14", "v1.30.13").Replace(original)
	for name, save := range savings {
		if got := fixed(t, save("", original), mirror); got != save("", mended) {
			t.Errorf("%s: got\n%s", name, got)
		}
		dir := repository(t, workflowPath, save("", mended))
		if code, found := findings(t, mirror, dir); code != 0 || len(found) > 0 {
			t.Errorf("%s: the next check finds %v", name, found)
		}
		if _, stdout, _ := matrixvet(t, "jobs", dir); !strings.Contains(stdout, "(14 jobs)") {
			t.Errorf("%s: jobs lists\n%s", name, stdout)
		}
	}
}

func withAxis(axis string) string {
	return "jobs:\n  a:\n    strategy:\n      matrix:\n        python: " + axis + "\n    steps:\n      - run: tox -e ${{ matrix.python }}\n"
}

var mendings = map[string]string{
	"[3.9 3.10, 3.11]":                                   "[3.9, '3.10', 3.11]",
	"[3.9 '3.10', '3.11']":                               "[3.9, '3.10', '3.11']",
	"[3.11, 3.12. 3.13]":                                 "[3.11, 3.12, 3.13]",
	`["3.11", "3.12, 3.13"]`:                             `["3.11", "3.12", "3.13"]`,
	"['3.11' '3.12' '3.13'] # three":                     "['3.11', '3.12', '3.13'] # three",
	"[3.10, 3.11]":                                       "['3.10', 3.11]",
	"\n        - 3.11\n        - 3.12, 3.13":             "\n        - 3.11\n        - 3.12\n        - 3.13",
	"\n        - 3.11\n        - 3.12\n          3.13":   "\n        - 3.11\n        - 3.12\n        - 3.13",
	"\n        - pypy\n        - cpy\n          - graal": "\n        - pypy\n        - cpy\n        - graal",
	"\n        - 3.10,\n        - 3.11":                  "\n        - '3.10'\n        - 3.11",
}

func TestFixesKeepEveryOtherByte(t *testing.T) {
	for wrong, right := range mendings {
		for name, save := range savings {
			if got := fixed(t, save("", withAxis(wrong)), "--offline"); got != save("", withAxis(right)) {
				t.Errorf("%s, %q: got %q", name, wrong, got)
			}
		}
	}
}

func TestFixPutsARemovedCommaBack(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	for range 300 {
		format := pick("v1.%d.1", "3.%d1", "%d.x", "%d", "ubuntu-%d.04", "postgres:%d", "pypy3.%d")
		quote, gap := pick("", "", "'", `"`), pick(" ", "  ", "\t", "\n          ", " \n            ", " # a remark\n          ")
		var entries []string
		for _, n := range r.Perm(40)[:3+r.IntN(5)] {
			entries = append(entries, quote+fmt.Sprintf(format, n+1)+quote)
		}
		open, at := pick("[", "[ ", "[\n          "), 1+r.IntN(len(entries)-1)
		before, after := open+strings.Join(entries[:at], ","+gap), gap+strings.Join(entries[at:], ","+gap)+pick("]", ",\n        ]")
		save := savings[pick("lf", "bom-crlf")]
		if broken, whole := save("", withAxis(before+after)), save("", withAxis(before+","+after)); fixed(t, broken, "--offline") != whole {
			t.Fatalf("%q became %q", broken, fixed(t, broken, "--offline"))
		}
	}
}
