package expr

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

type conformanceCase struct {
	Expr     string
	Contexts map[string]json.RawMessage
	Result   struct {
		Kind  string
		Value json.RawMessage
	}
	Err *struct{ Kind, Value string }
}

// TestConformance runs the expression test data of actions/languageservices,
// from the folder that MATRIXVET_EXPRESSIONS names.
func TestConformance(t *testing.T) {
	folder := os.Getenv("MATRIXVET_EXPRESSIONS")
	if folder == "" {
		t.Skip("MATRIXVET_EXPRESSIONS is not set")
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	count := 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var groups map[string][]conformanceCase
		if err := json.Unmarshal(data, &groups); err != nil {
			t.Fatal(file, err)
		}
		for _, cases := range groups {
			for _, c := range cases {
				c.run(t)
				count++
			}
		}
	}
	if count == 0 {
		t.Fatalf("no cases in %s", folder)
	}
	t.Logf("%d cases", count)
}

func (c conformanceCase) run(t *testing.T) {
	contexts := map[string]value.Value{}
	var names []string
	for name, data := range c.Contexts {
		names = append(names, strings.ToLower(name))
		contexts[strings.ToLower(name)] = decode(t, string(data))
	}
	var got value.Value
	e, err := Parse(value.Plain(c.Expr), names)
	parsed := err == nil
	if parsed {
		got, err = (&evaluator{Scope: func(name string) value.Value { return contexts[name] }}).Eval(e)
	}
	if c.Err != nil {
		// We word positions and the depth limit our own way.
		want, _, _ := strings.Cut(strings.ToLower(c.Err.Value), ". located")
		named := err != nil && strings.Contains(strings.ToLower(err.Error()), want) || strings.Contains(want, "depth") && errors.Is(err, limit.ExprDepth)
		if !named || parsed != (c.Err.Kind == "evaluation") {
			t.Errorf("%.80s: got error %v, want %s", c.Expr, err, c.Err.Value)
		}
		return
	}
	want := value.Value{}
	if c.Result.Value != nil {
		want = decode(t, string(c.Result.Value))
	}
	if err != nil || got.JSON("").String() != want.JSON("").String() {
		t.Errorf("%.80s: got %s (%v), want %s", c.Expr, got.JSON(""), err, c.Result.Value)
	}
}

func decode(t *testing.T, data string) value.Value {
	v, err := value.FromJSON(value.Plain(data))
	if err != nil {
		t.Fatal(err)
	}
	return v
}
