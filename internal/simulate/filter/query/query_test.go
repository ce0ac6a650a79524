package query_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/query"
)

const lost = "lost"

func printed(yq bool, run func(*query.Session) []*query.Data) string {
	s := &query.Session{YQ: yq, Spend: func(int) bool { return true }}
	var results []string
	for _, d := range run(s) {
		results = append(results, s.JSON(d, "").String())
	}
	if s.Lost() {
		return lost
	}
	return strings.ReplaceAll(strings.Join(results, " "), value.Hole, "§")
}

func TestDialectsDiffer(t *testing.T) {
	document := value.Plain(`{"b": [1, 2.10], "a": "1", "a-b": true}`)
	for _, c := range []struct{ filter, jq, yq string }{
		{`keys`, `["a","a-b","b"]`, `["b","a","a-b"]`},
		{`.b`, `[1,2.10]`, `[1,2.1]`},
		{`.a == 1`, `false`, lost},
		{`.a-b`, lost, `true`},
		{`{a}`, `{"a":"1"}`, lost},
		{`.a = 1`, lost, lost},
	} {
		run := func(s *query.Session) []*query.Data {
			return s.Run(s.Parse(value.Plain(c.filter)), s.ReadOneJSON(document))
		}
		if jq, yq := printed(false, run), printed(true, run); jq != c.jq || yq != c.yq {
			t.Errorf("%s gives %s in jq and %s in yq, want %s and %s", c.filter, jq, yq, c.jq, c.yq)
		}
	}
}

func TestReadYAML(t *testing.T) {
	for text, want := range map[string]string{
		"# note\n---\na: 1\n":              `{"a":1}`,
		"a: 1\n---\n- '1'\n":               lost,
		"a: [0x10, 2020-01-01, 1.2.3]\n":   `{"a":[§,§,"1.2.3"]}`,
		"a: &a {x: 1}\nb: {<<: *a}\nc: *a": `{"a":{"x":1},"b":§,"c":{"x":1}}`,
		"a: [1\n":                          lost,
	} {
		got := printed(true, func(s *query.Session) []*query.Data {
			return []*query.Data{s.ReadYAML(value.Plain(text), new(query.Documents))}
		})
		if got != want {
			t.Errorf("%q is read as %s, want %s", text, got, want)
		}
	}
}
