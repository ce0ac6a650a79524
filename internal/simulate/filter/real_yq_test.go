package filter_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

var comment = regexp.MustCompile(`(?m)^ *#.*\n| #.*`)

func TestGoYQ(t *testing.T) {
	b := newYQBench(t, "mikefarah")
	b.tidy = func(s string) string { return comment.ReplaceAllString(s, "") }
	b.followed(versionsYAML, `
		yq
		yq in
		yq -o=json -I=0 in
		yq eval --output-format json .include in
		yq -ojson -r '.kubernetes[0]'
		yq e '.python[1], .kind["1.33"], .kind.none, .absent // "default"' -
		yq '.kubernetes[] | sub("^v", "")'
		yq -o json -I0 '{"include": [.include[] | select(.skip | not) | {"os": .os, "v": "go\(.go)"}]}'
		yq -p yaml -I0 '.kubernetes[] | select(test("^v1\.3\d"))'
		yq '.kind | keys | @json'
		yq '.kubernetes | sort | reverse | .[0:2] | join(",")'
		yq '.kubernetes | map(split(".") | .[1]) | tojson(0)'
		yq -i '.kubernetes[1] = strenv(TAG) | .new.count = env(COUNT) | .new.text = "3.10"' in
		yq -i '(.include[] | select(.os == "mac")).image = "golang:" + strenv(TAG)' in
		yq -i '.kubernetes += ["v1.36.0"] | del(.include[0], .kind.none) | .python[0] |= 3' in
		yq 'with(.include[]; .os = "a: b")'
		yq -n '.nodes[0].image = "kindest/node:v1.30.0"'
		yq -p json -o yaml -n '.a = 1'
		yq -e '.include[] | select(.os == "bsd")'
		yq -e '.kubernetes | contains(["v1.9.0"])'`)
	b.followed("a: 1\n---\nb: [x]\n---\na: 3\n", `
		yq -i '(select(.a == 3) | .a) = 4' in
		yq 'select(has("a")) | .a'
		yq -N .a
		yq -o=json -I=0`)
	b.followed(versionsJSON, `
		yq -pj -oj -I0 .
		yq -pj -oy .include
		yq .kubernetes`)
	b.followed("base: &base [a, b]\nfull: *base\n", "yq -oj .full\nyq '.full[]'")
	b.generated(20, func() ([]string, string) {
		start := b.pick(".", ".kubernetes", ".include", ".kind", ".python", ".kubernetes[]", ".include[]", ".include[0]", ".include[].go")
		return []string{"yq", b.pick("-oy", "-oj", "-e"), start + " | " + b.yqFilter(2)}, versionsYAML
	})
}

func (b *bench) yqFilter(depth int) string {
	if depth == 0 {
		return b.pick(".", ".", ".os", ".go", ".none", ".[]", ".[0]", ".[-1]", ".[1:]", "1", "2", `"v"`, `"1.0"`, `"mac"`, `"@"`, "null", "true", "[]", "{}", "length", "keys",
			"@json", "to_json", "not", "sort", "unique", "reverse", "flatten", "any", "to_entries", "upcase", "trim", "tostring", "env(COUNT)", "strenv(NAME)", "..",
			`join(",")`, `has("os")`, `split(".")`, `contains("3")`, `test("3+")`, `sub("1", "x")`)
	}
	x, y := b.yqFilter(b.IntN(depth)), b.yqFilter(b.IntN(depth))
	return b.pick(
		x+" | "+y, x+" | "+y, x+" , "+y, "["+x+"]", `{"a": `+x+` , "b": `+y+"}", "("+x+") as $x | [$x, "+y+"]",
		x+b.pick(" + ", " + ", " - ", " * ", " == ", " != ", " < ", " and ", " or ", " // ")+y,
		b.pick("select", "map", "del", "with_entries")+"("+x+")", b.pick(".os", ".[0]", ".[]", ".a.b")+b.pick(" = ", " |= ", " += ")+x,
	)
}

func TestPythonYQ(t *testing.T) {
	newYQBench(t, "jq wrapper").followed(versionsYAML, `
		yq -c '.python |= .[:2]' in
		yq -r --arg v 1.33 '.kind[$v]'
		yq -cS '.include | map(.os)'`)
}
