package makefile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// generator is a line that only makes rules from a template, as in
// $(foreach x,$(LIST),$(eval $(call template,$(x)))). Large makefiles make hundreds
// this way, so it is expanded only when one of its targets may be wanted.
type generator struct {
	line value.Text
	time int
	// targets are patterns of the names that it may define.
	targets []string
}

var (
	evalOfCall = regexp.MustCompile(`^\$\(foreach [^,]+,[^,]+,\s*\$\(eval \$\(call ([\w.-]+),`)
	references = regexp.MustCompile(`\$+(\([^()]*\)|\{[^{}]*\}|\w)`)
)

// deferGenerator keeps a line for later if it is a generator, and reports whether it was.
func (m *run) deferGenerator(line value.Text) bool {
	match := evalOfCall.FindStringSubmatch(line.String())
	if match == nil || m.applies != value.Yes || m.firstGoal == "" || strings.Count(line.String(), "eval") > 1 {
		return false
	}
	template := m.find(match[1], latest)
	if template == nil || template.op != "=" || !m.Spend(template.text.Len()/8, m.at) {
		return false
	}
	g := &generator{line: line}
	for _, s := range parse(template.text) {
		switch s.kind {
		case assignment, include, export, expansion:
			return false
		case rule:
			names := references.ReplaceAllString(s.left.String(), "*")
			if strings.ContainsAny(names, "$%") {
				return false
			}
			g.targets = append(g.targets, strings.Fields(names)...)
		}
	}
	db := m.own()
	db.clock++
	g.time, db.generators = db.clock, append(slices.Clip(db.generators), g)
	return true
}

// generate expands the generators that may define a target.
func (m *run) generate(name string) {
	for _, g := range m.generators {
		if !m.generated[g] && m.Spend(1, m.at) && slices.ContainsFunc(g.targets, func(pattern string) bool { return shell.Glob(pattern, name) }) {
			m.generated[g] = true
			m.expand(g.line, &scope{time: g.time})
		}
	}
}
