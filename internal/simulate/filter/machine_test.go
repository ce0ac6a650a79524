package filter_test

import (
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/query"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// environment is what the programs under test are given, real and modelled.
var environment = map[string]string{"TAG": "v1.30.0", "COUNT": "3", "NAME": "a b"}

// hole is how the tests write an unknown.
const hole = "§"

func withHoles(s string) string { return strings.ReplaceAll(s, hole, value.Hole) }

func shown(t value.Text) string { return strings.ReplaceAll(t.String(), value.Hole, hole) }

func words(t *testing.T, line string) []string {
	t.Helper()
	fields, err := shell.Fields(line, func(string) string { return "" })
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return fields
}

// newMachine returns a machine whose folder /tmp holds only the given files.
func newMachine(files map[string]string) *world.Machine {
	m := &world.Machine{Budget: limit.NewBudget(limit.JobWork), Runner: runner.Machine{OS: "linux"}}
	m.Disk = world.NewDisk(nil)
	m.Remove("/tmp", &world.Site{})
	for name, content := range files {
		m.Write("/tmp/"+name, value.OfFile(source.NewFile(name, name, withHoles(content))), &world.Site{})
	}
	return m
}

func simulate(m *world.Machine, args []string, stdin value.Text) (out value.Text, status world.Status) {
	c := &world.Command{Dir: "/tmp", Stdin: stdin, Stdout: world.Stream{Captured: true}}
	for name, text := range environment {
		c.Env = c.Env.Set(name, value.Plain(text))
	}
	c.Env = c.Env.Set("SECRET", value.UnknownText())
	for _, arg := range args {
		c.Args = append(c.Args, value.Plain(withHoles(arg)))
	}
	out = m.Capture(&c.Site, func() { status = filter.Programs(new(query.Documents))[args[0]](m, c) })
	return out, status
}

func content(m *world.Machine, name string) value.Text {
	return m.Disk.Stat("/tmp/"+name, nil).Content()
}
