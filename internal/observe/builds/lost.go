package builds

import (
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// The builder reads these itself, with no ARG.
var buildersOwn = regex.Lazy(`^((?i:(http|https|ftp|no|all)_proxy)|BUILDKIT_.*|BUILDX_.*|SOURCE_DATE_EPOCH)$`)

// findLost records the build arguments that hold a matrix value and have no effect.
func (r *reading) findLost(b *build, d *dockerfile, needed []bool) {
	judged := !d.mayInheritArguments()
	var lost []LostArgument
	effective := slices.Concat([]value.Text{b.file.text, b.target}, b.choosers, b.platforms, b.contexts)
	seen := map[string]bool{}
	for _, name := range b.names {
		given, set := b.arguments.Get(name.String(), r.Guard)
		if seen[name.String()] || set == value.No {
			continue
		}
		seen[name.String()] = true
		if judged && hasKey(given) && !hasKey(name) && r.spend(1+b.file.text.Cost()/4) {
			if argument, is := d.loses(name.String(), needed, b); is {
				argument.Name, argument.Value = name, given
				lost = append(lost, argument)
				continue
			}
		}
		effective = append(effective, name, given)
	}
	sum := fnv.New64a()
	for _, text := range effective {
		fmt.Fprintf(sum, "%s\x00", text.String())
		if hasKey(text) {
			r.found.Used = append(r.found.Used, text)
		}
	}
	for _, argument := range lost {
		arrives := func(t value.Text) bool { return Carries(t, argument.Value.Key()) }
		// A FROM that cannot see the value is at fault even where the value has another use.
		if argument.Loss == DeclaredLate || !slices.ContainsFunc(effective, arrives) {
			argument.Build = sum.Sum64()
			r.found.Lost = append(r.found.Lost, argument)
		}
	}
}

// Carries reports whether some part of a text comes from a matrix key.
func Carries(t value.Text, key string) bool {
	return t.Has(func(o *value.Origin) bool { return o.Key == key })
}

// mayInheritArguments reports whether an ARG may be out of sight: in the ONBUILD
// instructions of a base image, or behind an unknown name.
func (d *dockerfile) mayInheritArguments() bool {
	unknown := func(arg declaration) bool { return !arg.name.Known() }
	for _, s := range d.stages {
		if knowledge.HasWord(s.base.String(), "onbuild") || slices.ContainsFunc(s.args, unknown) {
			return true
		}
	}
	// Without an ONBUILD, a lone FROM would build nothing.
	lone := len(d.stages) == 1 && d.stages[0].lines == nil && d.globals == nil &&
		!strings.Contains(d.stages[0].from.String(), "$")
	return lone || slices.ContainsFunc(d.globals, unknown)
}

// loses reports whether, and how, an argument has no effect.
func (d *dockerfile) loses(name string, needed []bool, b *build) (LostArgument, bool) {
	if buildersOwn().MatchString(name) || slices.Contains(automaticArguments, name) {
		return LostArgument{}, false
	}
	named := func(arg declaration) bool { return arg.name.String() == name }
	readsIt := func(line value.Text) bool { return reads(line.String(), name) }
	inStage := slices.ContainsFunc(d.stages, func(s *stage) bool { return slices.ContainsFunc(s.args, named) })
	global := slices.IndexFunc(d.globals, named)
	switch {
	case global < 0 && !inStage:
		return d.undeclared(name, b), true
	case global < 0:
		for i, s := range d.stages {
			if needed[i] && readsIt(s.from) {
				return LostArgument{Loss: DeclaredLate, Dockerfile: s.from.At()}, true
			}
		}
		return d.fixedBase(name, needed)
	case !inStage:
		inPreset := func(arg declaration) bool { return readsIt(arg.preset) }
		inImage := func(s *stage) bool { return readsIt(s.from) || slices.ContainsFunc(s.sources, readsIt) }
		if slices.ContainsFunc(d.globals, inPreset) || slices.ContainsFunc(d.stages, inImage) {
			break
		}
		for _, s := range d.stages {
			if i := slices.IndexFunc(s.lines, readsIt); i >= 0 {
				return LostArgument{Loss: NotRepeated, Dockerfile: s.lines[i].At()}, true
			}
		}
		return LostArgument{Loss: NeverRead, Dockerfile: d.globals[global].name.At()}, true
	}
	return LostArgument{}, false
}

// fixedBase looks for an ARG such as PYTHON_VERSION that no line reads, below a line such as FROM python:3.12.
func (d *dockerfile) fixedBase(name string, needed []bool) (LostArgument, bool) {
	// A RUN finds each ARG in its environment, so it may read one without a dollar sign. A label changes nothing.
	mayRead := func(line value.Text) bool {
		keyword, rest, _ := strings.Cut(line.String(), " ")
		return !world.Names("ARG LABEL").Has(strings.ToUpper(keyword)) && strings.Contains(rest, name)
	}
	if slices.ContainsFunc(d.stages, func(s *stage) bool { return slices.ContainsFunc(s.lines, mayRead) }) {
		return LostArgument{}, false
	}
	for i, s := range d.stages {
		repository, _, _ := strings.Cut(path.Base(s.base.String()), ":")
		if needed[i] && s.base.Known() && !strings.Contains(s.base.String(), "$") && sameSubject(name, repository) {
			return LostArgument{Loss: FixedBase, Dockerfile: s.from.At()}, true
		}
	}
	return LostArgument{}, false
}

// undeclared looks for the ARG that was meant, among those that get no value.
func (d *dockerfile) undeclared(name string, b *build) LostArgument {
	declared := slices.Clone(d.globals)
	for _, s := range d.stages {
		declared = append(declared, s.args...)
	}
	declared = slices.DeleteFunc(declared, func(arg declaration) bool {
		return b.arguments.Has(arg.name.String()) || slices.Contains(automaticArguments, arg.name.String())
	})
	names := make([]string, len(declared))
	for i, arg := range declared {
		names[i] = arg.name.String()
	}
	nearest := slices.IndexFunc(names, func(other string) bool { return sameSubject(name, other) })
	if nearest < 0 {
		nearest = slices.Index(names, suggest.Nearest(name, names))
	}
	if nearest >= 0 {
		return LostArgument{Dockerfile: declared[nearest].name.At(), Nearest: names[nearest]}
	}
	shown := max(0, slices.IndexFunc(d.stages, func(s *stage) bool { return reads(s.from.String(), name) }))
	return LostArgument{Dockerfile: d.stages[shown].from.At()}
}

var versionWord = regex.Lazy(`[-_]?(version|ver|tag|release)$`)

// sameSubject reports whether two names are of one thing's version, as GO_VERSION and GOLANG_TAG are.
func sameSubject(a, b string) bool {
	a, b = versionWord().ReplaceAllString(strings.ToLower(a), ""), versionWord().ReplaceAllString(strings.ToLower(b), "")
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || slices.Contains([]string{a + "lang", a + "js", a + "thon", a + "ql"}, b)
}

// reads reports whether a line has $NAME or ${NAME.
func reads(line, name string) bool {
	for {
		_, after, found := strings.Cut(line, "$")
		if !found || variableName().FindString(strings.TrimPrefix(after, "{")) == name {
			return found
		}
		line = after
	}
}
