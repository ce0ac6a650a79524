package expr

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

func evaluate(text string) value.Value {
	matrix, _ := value.FromJSON(value.Plain(`{"os": "Linux", "n": 3.10, "list": [{"a": 1}, {"a": 2}]}`))
	ev := evaluator{Scope: func(name string) value.Value {
		switch name {
		case "matrix":
			return matrix
		case "github":
			return value.Shared(name)
		}
		return value.Anything()
	}}
	return ev.Template(ParseTemplate(value.OfFile(source.NewFile("f", "f", text))))
}

var examples = map[string]string{
	"${{ matrix.OS == 'linux' }}":                      "true",
	"py${{ matrix.n }}-${{ matrix.none }}":             "py3.1-",
	"${{ matrix.n == '3.10' && 'yes' || 'no' }}":       "yes",
	"${{ format('{0}}}', join(matrix.list.*.a)) }}":    "1,2}",
	"${{ fromJSON('{\"linux\": \"x\"}')[matrix.os] }}": "x",
	"${{ fromJSON('[''a'']')[0] }}":                    "a",
	"${{ case(false, 1, true, 2, 3) }}":                "2",
	"${{ true == 'true' }}":                            "false",
	"v${{ github.ref }}":                               "v${{ github.ref }}",
	"${{ matrix.os || github.ref }}":                   "Linux",
	"${{ 1 + }}":                                       "${{ 1 + }}",
}

func TestTemplates(t *testing.T) {
	for text, want := range examples {
		if got := evaluate(text).Text.Display(); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestTruthWithUnknowns(t *testing.T) {
	for text, want := range map[string]value.Truth{
		"github.ref == 'a'":                       value.Maybe,
		"github.ref == 'a' && matrix.os == 'mac'": value.No,
		"!(github.ref || true)":                   value.No,
		"format('a{0}', github.ref) == 'b'":       value.No,
		"contains(matrix.list.*.a, steps.x)":      value.Maybe,
		"failure()":                               value.Maybe,
	} {
		if got := evaluate("${{ " + text + " }}").Truth(); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestIdentityFollowsTheOperands(t *testing.T) {
	a, _ := evaluate("${{ github.head_ref || github.ref }}").Text.Identity()
	b, ok := evaluate("${{github.head_ref||github.ref}}").Text.Identity()
	c, _ := evaluate("${{ github.head_ref || github.sha }}").Text.Identity()
	if !ok || a != b || a == c {
		t.Errorf("identities are %q, %q and %q", a, b, c)
	}
	if _, ok := evaluate("${{ github.ref || steps.a.outputs.b }}").Text.Identity(); ok {
		t.Error("a step's output has an identity")
	}
}

func TestALookedUpValueKeepsItsPlace(t *testing.T) {
	at := evaluate(`${{ fromJSON('{"linux": "v1.2.3"}')[matrix.os] }}`).Where()
	if at.Text() != "v1.2.3" {
		t.Errorf("placed at %q", at.Text())
	}
}

func TestDepthIsLimited(t *testing.T) {
	text := "${{" + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000) + "}}"
	if got := ParseTemplate(value.Plain(text)).Limit; got != limit.ExprDepth {
		t.Errorf("got %v", got)
	}
}

// FuzzTemplate checks that a value survives toJSON and fromJSON, and that its
// parts point into the template.
func FuzzTemplate(f *testing.F) {
	for text := range examples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v := evaluate(text)
		for part := range v.Text.Parts() {
			if part.End > v.Text.Len() || len(part.At.Text()) > len(text) {
				t.Errorf("part %+v is out of range", part)
			}
		}
		if printed := v.JSON(""); v.Known() && printed.Known() {
			if _, err := value.FromJSON(printed); err != nil {
				t.Errorf("%s is no JSON: %v", printed, err)
			}
		}
	})
}
