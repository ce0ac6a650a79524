package models

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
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
	interprets := interpreters.Has(knowledge.WithoutVersion(c.Name()))
	isCodeFile := func(arg value.Text) bool { return codeFiles.Has(path.Ext(arg.String())) }
	file := slices.IndexFunc(args[:min(4, len(args))], isCodeFile)
	inline := slices.IndexFunc(args, func(arg value.Text) bool { return inlineOptions.Has(arg.String()) })
	switch {
	case file >= 0 && (interprets || file > 0 && c.Arg(1) == "run"):
		code, _ = m.Read(c.Path(args[file].String()), &c.Site)
		args = slices.Delete(slices.Clone(args), file, file+1)
	case !interprets:
	case len(args) > 1 && c.Arg(1) == "-m":
		code, _ = m.Read(c.Path(strings.ReplaceAll(c.Arg(2), ".", "/")+".py"), &c.Site)
	case inline >= 0 && inline+1 < len(args):
		code = args[inline+1]
	case c.Stdin.Empty() == value.No:
		code = c.Stdin
	}
	editUnnamed(m, c)
	return runCode(m, c, args, code)
}

// runCode runs code in a language that is not followed.
func runCode(m *world.Machine, c *world.Command, args []value.Text, code value.Text) world.Status {
	m.RanCode(c.Dir, args, withVariables(m, c, strings.Trim(code.String(), value.Hole)), &c.Site)
	if slices.ContainsFunc(args, func(arg value.Text) bool { return strings.HasSuffix(arg.String(), world.EnvFile) }) {
		m.ExportUnknown()
	}
	m.PrintUnknown(c)
	return world.Presumed
}

// withVariables adds to code the values of the variables that it names, since those may name files.
func withVariables(m *world.Machine, c *world.Command, code string) string {
	if code == "" {
		return ""
	}
	texts := []string{code}
	for name, text := range c.Env.All() {
		if text.Len() > 0 && !world.RunnerEnv.Has(name) && m.Spend(1+len(code)/4096, &c.Site) && strings.Contains(code, name) {
			texts = append(texts, text.String())
		}
	}
	return strings.Join(texts, "\n")
}

var requiredFile = regex.Lazy(`(?:require|import)\(\s*["'\x60][^"'\x60]*?([\w.][\w./-]*\.[cm]?js)["'\x60]`)

// withRequired adds to a script the files of the workspace that it loads.
func withRequired(m *world.Machine, script string, at *world.Site) string {
	texts := []string{script}
	for _, match := range requiredFile().FindAllStringSubmatch(script, -1) {
		code, _ := m.Read(world.Resolve(world.Workspace, strings.TrimPrefix(match[1], world.Workspace[1:]+"/")), at)
		texts = append(texts, code.String())
	}
	return strings.Join(texts, "\n")
}

// opaqueAction is the model of an action of which nothing is known.
func opaqueAction(m *world.Machine, a *world.ActionUsed) world.Status {
	var given []value.Text
	a.With.Leaves(func(input value.Value) { given = append(given, input.Text.Fields()...) })
	code := withRequired(m, a.Input("script").String(), &a.Site) + a.Input("run").String()
	m.RanCode(world.Workspace, given[:min(len(given), 200)], code, &a.Site)
	// Any action may set a variable that is unset. One that is named for it may replace one too.
	words := strings.FieldsFunc(a.Name[strings.IndexByte(a.Name, '/')+1:], func(r rune) bool { return r < 'a' || r > 'z' })
	if slices.ContainsFunc(words, world.Names("dotenv env envs environment variable variables vars").Has) {
		m.ExportUnknown()
	}
	if slices.ContainsFunc(words, world.Names("envsubst replace substitute substitution").Has) {
		m.ReplaceData(world.Workspace, &a.Site)
	} else if slices.Contains(words, "download") && slices.ContainsFunc(words, world.Names("artifact artifacts").Has) {
		m.ReplaceData(world.Resolve(world.Workspace, a.Input("path").String()), &a.Site)
	}
	return world.Presumed
}
