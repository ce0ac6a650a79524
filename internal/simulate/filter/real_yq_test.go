package filter_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const versionsYAML = `---
# Supported releases.
kubernetes:
- v1.35.8 # the newest
- "v1.33.13"

- 'v1.9.0'
kind: {"1.33": v0.29.0, none: ~}
python: [3.9, 3.10, 4.0]
include:
  - os: linux
    go: 1.25
    skip: false
    empty:
  - os: mac
    go: 2
    skip: True
    run: |
      make

      make test
`

// newYQBench finds, among the programs named yq on the path, the one whose help has a phrase.
func newYQBench(t *testing.T, phrase string) *bench {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		program := filepath.Join(dir, "yq")
		if help, _ := exec.Command(program, "--help").Output(); strings.Contains(string(help), phrase) {
			b := newBench(t, program, "yq")
			b.program = program
			return b
		}
	}
	t.Skipf("needs the yq that mentions %s", phrase)
	return nil
}

func TestYQ(t *testing.T) {
	b := newYQBench(t, "mikefarah")
	b.followed(versionsYAML, `
		yq -o=json -I=0 in
		yq eval --output-format json .include in
		yq -ojson -r '.kubernetes[0]'
		yq e '.python[1]' -
		yq '.kind["1.33"]'
		yq '.absent // "default"'
		yq '.kubernetes[]'
		yq -o json -I0 '{"include": [.include[] | select(.skip | not) | .os]}'
		yq '.include[] | select(.os == "mac") | .go'
		yq eval -r -o=json '.kubernetes | sort | reverse | .[0]'
		yq '.kind | keys | @json'
		yq '.kubernetes | reverse | join(",")'
		yq -e '.include[] | select(.os == "bsd")'
		yq -e '.kubernetes | contains(["v1.9.0"])'`)
	b.followed("base: &base [a, b]\nfull: *base\n", "yq -oj .full\nyq '.full[]'")
	b.generated(10, func() ([]string, string) {
		start := b.pick(".", ".kubernetes", ".include", ".kind", ".python", ".kubernetes[]", ".include[]", ".include[].go")
		return []string{"yq", b.pick("-oy", "-oj", "-oj", "-e"), start + " | " + b.yqFilter(2)}, versionsYAML
	})
}

func (b *bench) yqFilter(depth int) string {
	if depth == 0 {
		return b.pick(".", ".", ".os", ".go", ".none", ".[]", ".[0]", ".[-1]", "1", `"v"`, `"1.0"`, `"mac"`, "null", "true", "[]",
			"length", "keys", "@json", "not", "sort", "reverse", `join(",")`, `split(".")`, `contains("3")`)
	}
	x, y := b.yqFilter(b.IntN(depth)), b.yqFilter(b.IntN(depth))
	return b.pick(
		x+" | "+y, x+" | "+y, x+" , "+y, "["+x+"]", `{"a": `+x+` , "b": `+y+"}",
		x+b.pick(" == ", " != ", " and ", " or ", " // ")+y, b.pick("select", "map")+"("+x+")",
	)
}
