package source

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

func parse(text string) (*Document, *Error) { return Parse(NewFile("f.yml", "f.yml", text)) }

// show prints a tree with its types: strings quoted, other scalars bare.
func show(n *Node) string {
	var parts []string
	for _, item := range n.List() {
		parts = append(parts, show(item))
	}
	for _, pair := range n.Entries() {
		parts = append(parts, pair.Key.Text+"="+show(pair.Value))
	}
	switch {
	case n == nil:
		return "nothing"
	case n.Kind == Sequence:
		return "[" + strings.Join(parts, " ") + "]"
	case n.Kind == Mapping:
		return "{" + strings.Join(parts, " ") + "}"
	case n.Kind == String:
		return fmt.Sprintf("%q", n.Text)
	case n.Kind == Null:
		return "null"
	}
	return n.Text
}

var valid = map[string]struct{ yaml, tree string }{
	"types follow GitHub, not goccy": {"a: [1_000, 0b11, 1e3, yes, True, ~, '1', !!str 2]", `{a=["1_000" "0b11" 1e3 "yes" True null "1" "2"]}`},
	"tab in double quotes":           {"a:\n  b: \"x\ty\"\n  c: 1\nd: 2\n", `{a={b="x\ty" c=1} d=2}`},
	"continuation starts with -G":    {"a:\n  - run:\n      cmake -S .\n        -G x\n\n      cmake --build\n", `{a=[{run="cmake -S . -G x\ncmake --build"}]}`},
	"over-indented dash":             {"- a\n  - b\n", `["a - b"]`},
	"colon in a list in braces":      {"m: {i: [postgres:16]}", `{m={i=["postgres:16"]}}`},
	"brackets ignore indentation":    {"a: [\n    x\n  y,\nz\n]\n", `{a=["x y" "z"]}`},
	"comment starts with backslash":  {"#\\\na: 1\n", `{a=1}`},
	"tab in a plain scalar":          {"a:\tx\ty\t# c\n", `{a="x\ty"}`},
	"byte-order mark":                {"\ufeffa: 1", `{a=1}`},
	"anchors":                        {"a: &x [1]\nb: *x\n<<: *x\n", `{a=[1] b=[1] <<=[1]}`},
	"escapes":                        {`a: "\u00e9\n\"\\"` + "\nb: 'it''s'\nc: \"x\\\n  y\"", `{a="é\n\"\\" b="it's" c="xy"}`},
	"block scalars":                  {"a: |\n  x\n\n   # y\nb: >-\n  x\n  y\n\n  z\nc: |+\n  x\n\nd: |\ne: 1\n", `{a="x\n\n # y\n" b="x y\nz" c="x\n\n" d="" e=1}`},
	"values left out":                {"a:\nb:\n-\n- 1\n", `{a=null b=[null 1]}`},
	"document marker":                {"---\na: 1\n...\n", `{a=1}`},
	"empty":                          {"", "nothing"},
	"only comments":                  {"# a\n", "nothing"},
}

func TestValidYAML(t *testing.T) {
	for name, c := range valid {
		for _, text := range []string{c.yaml, strings.ReplaceAll(c.yaml, "\n", "\r\n")} {
			if doc, err := parse(text); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if got := show(doc.Root); got != c.tree {
				t.Errorf("%s: got %s, want %s", name, got, c.tree)
			}
		}
	}
}

func TestPositionsDoNotDrift(t *testing.T) {
	for name, c := range map[string]struct {
		yaml string
		want Position
	}{
		"CRLF with comments": {"# a\r\n# b\r\nx: 1 # c\r\nk: v\r\n", Position{4, 4}},
		"byte-order mark":    {"\ufeffk: v", Position{1, 4}},
		"trailing spaces":    {"k: v   \nx: 1\n", Position{1, 4}},
		"tab":                {"k:\t\tv\n", Position{1, 5}},
		"tag":                {"k: !!str v\n", Position{1, 10}},
		"other scripts":      {"{日本語: \"🚀\\n\", k: 'v'}", Position{1, 18}},
	} {
		doc, err := parse(c.yaml)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		span := doc.Root.Get("k").Inner()
		if got := doc.File.Position(span.Start); got != c.want || span.Text() != "v" {
			t.Errorf("%s: %q at %v, want v at %v", name, span.Text(), got, c.want)
		}
		if saved := doc.File.SavedOffsets([]int{span.Start})[0]; c.yaml[saved] != 'v' {
			t.Errorf("%s: saved offset %d misses the value", name, saved)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for yaml, want := range map[string]string{
		"a: ['x' 'y']":                    "1:5: missing comma between 'x' and 'y'",
		"a: [x # c,\n  y]":                "1:5: missing comma between x and y",
		"a: [x, y\nb: [z]\n":              "1:4: this [ is never closed",
		"a: [${{ x }}]":                   "must be in quotes",
		"a: b: c":                         "must be in quotes",
		"- if: !matrix.x\n  run: make":    "must be in quotes",
		"if: ! matrix.x":                  "must be in quotes",
		"if: !cancelled()":                "must be in quotes",
		"a:\u00a0b\n\nc: 1":               "1:3: this looks like a space but is U+00A0",
		"a:\n  b: 1\n  c:\u3000d\n  e: 2": "3:5: this looks like a space but is U+3000",
		"a: *b":                           "no anchor &b",
		"a:\n\tb: 1":                      "2:2: this line is indented with a tab",
		"a: 1\nA: 2":                      `2:1: the key "A" is already set on line 1`,
		"a: 1\n---\nb: 2":                 "3:1: a second YAML document",
		`a: "C:\dir"`:                     "1:7: this backslash",
		"a:\n    b: 1\n  c: 2":            "3:3:",
		"\xff\xfea\x00":                   "not UTF-8",
		"a: 1\nb: caf\xe9":                "2:7: the file is not UTF-8",
	} {
		if _, err := parse(yaml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", yaml, err, want)
		}
	}
}

func TestLimitsAreNamed(t *testing.T) {
	var keys, aliases strings.Builder
	for i := range limit.Keys.Max + 1 {
		fmt.Fprintf(&keys, "k%d: v\n", i)
	}
	aliases.WriteString("a0: &a0 [x]\n")
	for i := range 30 {
		fmt.Fprintf(&aliases, "a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for _, c := range []struct {
		yaml string
		want *limit.Limit
	}{
		{strings.Repeat("#\n", limit.FileSize.Max), limit.FileSize},
		{strings.Repeat("[", 100), limit.Nesting},
		{strings.Repeat("- ", 100) + "a", limit.Nesting},
		{"[" + strings.Repeat("a,", limit.Nodes.Max) + "]", limit.Nodes},
		{keys.String(), limit.Keys},
		{aliases.String(), limit.Aliases},
	} {
		if _, err := parse(c.yaml); err == nil || err.Limit != c.want {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}

// FuzzSpans checks that every scalar reads back from the places it claims.
func FuzzSpans(f *testing.F) {
	for _, c := range valid {
		f.Add(c.yaml)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := parse(text)
		if err != nil {
			_, _ = err.Error(), err.Span.Text()
			return
		}
		doc.Root.Scalars(func(n *Node) {
			var joined strings.Builder
			n.Runs(func(piece string, at Span) {
				joined.WriteString(piece)
				if at.File != nil && !n.Span.Contains(at) {
					t.Errorf("%q lies outside %q", at.Text(), n.Span.Text())
				}
			})
			if joined.String() != n.Text {
				t.Errorf("%q reads back as %q", n.Text, joined.String())
			}
		})
	})
}
