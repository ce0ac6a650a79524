package awk_test

import (
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/awk"
)

func unlimited(int) bool { return true }

func TestRun(t *testing.T) {
	const input = "go 1.10\nnode 1.9\n"
	for _, c := range []struct {
		program, want string
		succeeds      value.Truth
	}{
		{`$2 > 1.5 {print $1}`, "node\n", value.Yes},
		{`{print $2, $2 + 0}`, "1.10 1.1\n1.9 1.9\n", value.Yes},
		{`{print $1 ":" tag; exit 1}`, "go:" + value.Hole + "\n", value.No},
		{`NR == 2 && $2 == tag {next} {print $1}`, "go\n" + value.Hole + "\n", value.Maybe},
		{`{print substr($1, 0, 2)}`, value.Hole + "\n", value.Maybe},
	} {
		out, succeeds := awk.Parse(value.Plain(c.program), unlimited).Run(&awk.Call{
			Spend: unlimited, Assignments: []value.Text{value.Plain("tag=" + value.Hole)},
			Files: make([]value.Text, 1), Read: func(value.Text) value.Text { return value.Plain(input) },
		})
		if out.String() != c.want || succeeds != c.succeeds {
			t.Errorf("%s gives %q and %d, want %q and %d", c.program, out.String(), succeeds, c.want, c.succeeds)
		}
	}
}

func TestRefuses(t *testing.T) {
	for _, program := range []string{
		`{print > "f"}`, `{print | "sh"}`, `{system("x")}`, `{getline}`, `BEGIN {RS = ""}`, `function f() {}`, `{for (k in a) n++}`, `/a{2}/`, `{print $1`, `{a[1]; a = 2}`,
	} {
		if awk.Parse(value.Plain(program), unlimited) != nil {
			t.Errorf("%s is followed", program)
		}
	}
}
