package posix_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		expr       string
		extended   bool
		text, want string
	}{
		{`v[0-9]+\.[0-9]+`, true, "node v20.11.0", "v20.11"},
		{`a+`, false, "aa+", "a+"},
		{`a\+`, false, "aa+", "aa"},
		{`a|ab`, true, "ab", "ab"},
		{`\(a\|b\)\{2\}`, false, "cabb", "ab"},
		{`a{,2}`, true, "aaa", "aa"},
		{`a^b$c`, false, "a^b$c", "a^b$c"},
		{`[]\a-]*`, false, `]\-ab`, `]\-a`},
		{`[^[:space:]]+`, true, " ab c", "ab"},
		{`a.b`, false, "a\nb", "a\nb"},
		{`a+?`, true, "aaa", "aaa"},
		{`\<go.`, false, "ergo1 go2", "go2"},
	} {
		re := posix.Regexp(c.expr, c.extended, false)
		if re == nil {
			t.Errorf("%s is refused", c.expr)
		} else if got := re.FindString(c.text); got != c.want {
			t.Errorf("%s finds %q in %q, want %q", c.expr, got, c.text, c.want)
		}
	}
	if !posix.Regexp("ubuntu", true, true).MatchString("Ubuntu") {
		t.Error("case is not ignored")
	}
}

func TestRefuses(t *testing.T) {
	for _, expr := range []string{
		`(a)\1`, `\d`, `a\>`, `(a`, `a)`, `*a`, `(?i)a`, `^*`, `a{x}`, `a{2,1}`, `[a`, `[z-a]`, `[:digit:]`, `[[:word:]]`, `[[.a.]]`, `a\`,
		"a" + value.Hole, strings.Repeat("a", limit.PatternSize.Max+1),
	} {
		if posix.Regexp(expr, true, false) != nil {
			t.Errorf("%q is translated", expr)
		}
	}
}
