package sed_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/sed"
)

func unlimited(int) bool { return true }

func text(s string) value.Text { return value.Plain(strings.ReplaceAll(s, "§", value.Hole)) }

func TestRun(t *testing.T) {
	for _, c := range []struct{ script, input, want string }{
		{`s/\(1\)\.\(2\)/\2.\1/`, "v1.2", "v2.1"},
		{`/b/,+1d;$a end`, "a\nb\nc\nd\n", "a\nd\nend\n"},
		{`s/TAG/§/;s/NAME/app/`, "image: x:TAG\nNAME\n", "image: x:§\napp\n"},
		{`s/TAG/v1/`, "a: T§\n", "a: §\n"},
		{`/b/d`, "a\n§\nb\nc\n", "a\n§\nc\n"},
		{`3d`, "a\n§\nb\nc\n", "a\n§\n"},
	} {
		script := sed.Parse(text(c.script), false, false, unlimited)
		if got := script.Run([]value.Text{text(c.input)}, unlimited); got.String() != text(c.want).String() {
			t.Errorf("%s on %q gives %q, want %q", c.script, c.input, got.String(), c.want)
		}
	}
}

func TestRefuses(t *testing.T) {
	for _, script := range []string{`s/a/b`, `s/a/\1/`, `s/a/b/w out`, `s/a/b/e`, `s/§/b/`, `s//b/`, `r file`, `1~2d`, `0d`, `q1`, `{p`, `p}`, `b nowhere`, `y/ab/c/`, `§`} {
		if sed.Parse(text(script), false, false, unlimited) != nil {
			t.Errorf("%s is followed", script)
		}
	}
}
