package builds

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var (
	envStart  = regex.Lazy(`^(?:export[ \t]+)?([\pL\d_.\[\]-]+)[ \t]*(?:([=:])[ \t]*|\n|$)`)
	envQuoted = regex.Lazy(`(?s)^(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')`)
)

// withEnvFiles adds the variables of Compose's env files to an environment. The
// environment wins over the files, and a later line over an earlier one.
func (r *reading) withEnvFiles(outer world.Env, paths []string) world.Env {
	env := outer
	for _, path := range paths {
		if path == "/dev/null" {
			continue
		}
		file := r.open(r.Disk, "env file", path)
		whole := true
		for rest := file.text.TrimSpace(); rest.Len() > 0 && r.spend(1); rest = rest.TrimSpace() {
			var understood bool
			env, rest, understood = r.envLine(outer, env, rest)
			if !understood {
				env, whole = r.unknownBeyond(outer, env), false
			}
		}
		if !whole {
			r.skip(file.name, world.UnknownCode)
		}
	}
	return env
}

// envLine takes in the entry that a text starts with, and returns the text after it.
func (r *reading) envLine(outer, env world.Env, text value.Text) (_ world.Env, rest value.Text, understood bool) {
	match := envStart().FindStringSubmatchIndex(text.String())
	if match == nil || match[4] < 0 {
		_, rest, _ = text.Cut("\n")
		return env, rest, match != nil || text.String()[0] == '#'
	}
	name, text := text.Slice(match[2], match[3]), text.From(match[1])
	given, rest, _ := text.Cut("\n")
	given, _, _ = given.Cut(" #")
	given = given.TrimSpace()
	quoted := envQuoted().FindString(text.String())
	if quoted != "" {
		given, rest = text.Slice(1, len(quoted)-1), text.From(len(quoted))
	}
	switch {
	case quoted != "" && strings.Contains(quoted, `\`):
		given = value.UnknownText(given)
	case !strings.HasPrefix(quoted, "'"):
		given = (&substitution{reading: r, env: env}).apply(given)
	}
	if own := outer.Variable(name.String()); own != nil {
		given = own.Or(r.Guard, given)
	}
	return env.Set(name.String(), given.Through("env file", name.String(), name.At())), rest, true
}

// unknownBeyond returns an environment after a line that may have set any variable that outer lacks.
func (r *reading) unknownBeyond(outer, env world.Env) world.Env {
	unknown := outer
	env.Changes(outer, func(name string) {
		if v := env.Variable(name); r.spend(1) && v != nil && !outer.Has(name) {
			unknown = unknown.Set(name, value.UnknownText(v.Text))
		}
	})
	unknown.Open = true
	return unknown
}
