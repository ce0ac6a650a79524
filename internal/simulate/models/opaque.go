package models

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const (
	// interpreters run code that is given after one of inlineOptions, in a file, or as input.
	interpreters  world.Names = "python pypy node deno bun ruby perl php pwsh powershell zsh lua Rscript"
	inlineOptions world.Names = "-c -e -E -p -pe -ne -pi -pie -r --eval -Command"
	codeFiles     world.Names = ".py .js .mjs .cjs .ts .rb .pl .php .ps1 .go .lua .zsh"
)

// Opaque is the model of a program of which nothing is known. It may create any path,
// and change the files that it is given, or that the code which it runs names.
func Opaque(m *world.Machine, c *world.Command) world.Status {
	args, code := c.Args[1:], value.Text{}
	interprets := interpreters.Has(strings.TrimRight(c.Name(), "0123456789."))
	if i := slices.IndexFunc(args[:min(4, len(args))], func(arg value.Text) bool { return codeFiles.Has(path.Ext(arg.String())) }); i >= 0 && (interprets || i > 0 && args[0].String() == "run") {
		code, _ = m.Read(c.Path(args[i].String()), &c.Site)
		args = slices.Delete(slices.Clone(args), i, i+1)
	} else if i := slices.IndexFunc(args, func(arg value.Text) bool { return inlineOptions.Has(arg.String()) }); interprets && i >= 0 && i+1 < len(args) {
		code = args[i+1]
	} else if interprets && c.Stdin.Empty() == value.No {
		code = c.Stdin
	}
	return runCode(m, c, args, code)
}

// runCode runs code in a language that is not followed.
func runCode(m *world.Machine, c *world.Command, args []value.Text, code value.Text) world.Status {
	m.RanCode(c.Dir, args, strings.Trim(code.String(), value.Hole), &c.Site)
	if slices.ContainsFunc(args, func(arg value.Text) bool { return strings.HasSuffix(arg.String(), world.EnvFile) }) {
		m.ExportUnknown()
	}
	m.PrintUnknown(c)
	return world.Presumed
}

// opaqueAction is the model of an action of which nothing is known.
func opaqueAction(m *world.Machine, a *world.ActionUsed) world.Status {
	var given []value.Text
	a.With.Leaves(func(input value.Value) { given = append(given, input.Text.Fields()...) })
	m.RanCode(world.Workspace, given[:min(len(given), 200)], a.Input("script").String()+a.Input("run").String(), &a.Site)
	// Any action may set a variable that is unset. One that is named for it may replace one too.
	words := strings.FieldsFunc(a.Name[strings.IndexByte(a.Name, '/')+1:], func(r rune) bool { return r < 'a' || r > 'z' })
	if slices.ContainsFunc(words, world.Names("dotenv env envs environment variable variables vars").Has) {
		m.ExportUnknown()
	}
	return world.Presumed
}
