package query_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/query"
)

const lost = "lost"

func printed(run func(*query.Session) []*query.Data) string {
	s := &query.Session{Spend: func(int) bool { return true }}
	var results []string
	for _, d := range run(s) {
		results = append(results, s.JSON(d, "", false).String())
	}
	if s.Lost() {
		return lost
	}
	return strings.Join(results, " ")
}

func TestDialectsDiffer(t *testing.T) {
	document := value.Plain(`{"b": [1, 2], "a": "1", "a-b": true}`)
	for _, c := range []struct{ filter, jq, yq string }{
		{`keys`, `["a","a-b","b"]`, `["b","a","a-b"]`},
		{`.a == 1`, `false`, `true`},
		{`.a-b`, lost, `true`},
		{`.a, .b | length`, `1 2`, `"1" 2`},
		{`.b[] | (. + 10, . + 20)`, `11 21 12 22`, `11 12 21 22`},
		{`.a.x`, lost, ``},
		{`{a}`, `{"a":"1"}`, lost},
	} {
		jq := printed(func(s *query.Session) []*query.Data {
			return s.JQ(s.ParseJQ(value.Plain(c.filter)), s.ReadOneJSON(document))
		})
		yq := printed(func(s *query.Session) []*query.Data {
			return s.YQ(s.ParseYQ(value.Plain(c.filter)), s.ReadOneJSON(document))
		})
		if jq != c.jq || yq != c.yq {
			t.Errorf("%s gives %s in jq and %s in yq, want %s and %s", c.filter, jq, yq, c.jq, c.yq)
		}
	}
}

func TestReadYAML(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n---\n- '1'\n":                `{"a":1} ["1"]`,
		"a: [0x10, 2020-01-01, 1.2.3]\n":    `{"a":[§,§,"1.2.3"]}`,
		"a: &a {x: 1}\nb: {<<: *a}\nc: *a":  `{"a":{"x":1},"b":§,"c":{"x":1}}`,
		"image: app:§\nreplicas: §\nb: 2\n": `{"image":"app:§","replicas":§,"b":2}`,
		"a:\n  §\n":                         lost,
		"a: [1\n":                           lost,
	} {
		got := printed(func(s *query.Session) []*query.Data {
			roots := s.ReadYAML(value.Plain(strings.ReplaceAll(text, "§", value.Hole)))
			for i, root := range roots {
				roots[i] = s.AsJSON(root)
			}
			return roots
		})
		if got = strings.ReplaceAll(got, value.Hole, "§"); got != want {
			t.Errorf("%q is read as %s, want %s", text, got, want)
		}
	}
}
