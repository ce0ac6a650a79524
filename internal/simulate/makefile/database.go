package makefile

import (
	"sync"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// database is what reading the makefiles gives.
type database struct {
	variables map[string]*variable
	// names lists the variables in the order of their first assignment.
	names []string
	// journal notes what assignments have replaced, while an undecided conditional is open.
	journal   []replaced
	undecided int

	targets  map[string][]*rule
	patterns []patternRule
	phony    map[string]bool
	// vagueRules lists the targets whose names are partly unknown.
	vagueRules []string
	included   []value.Text
	loading    []string
	// current is the rule that a recipe line belongs to.
	current *rule

	exportAll, oneShell, secondExpansion bool
	// hasVPath means that a target's file may be in another folder; vaguePhony, that any target may be phony.
	hasVPath, vaguePhony bool
	// vagueExports means that any variable may be exported.
	vagueExports bool
	// hasUnknownText means that some of the text is unknown, so there may be any other variable or rule.
	hasUnknownText bool
	// unsupported names a feature that changes how all of the text is read.
	unsupported string
}

// Each run of make fills large maps, and nothing keeps them after it.
var spareDatabases = sync.Pool{New: func() any {
	return &database{variables: map[string]*variable{}, targets: map[string][]*rule{}, phony: map[string]bool{}}
}}

// forget empties the database, and keeps its room.
func (d *database) forget() {
	clear(d.variables)
	clear(d.targets)
	clear(d.phony)
	*d = database{variables: d.variables, names: d.names[:0], targets: d.targets, phony: d.phony}
}

// release hands the database on. A huge one is dropped, since emptying it would slow each small run after it.
func (d *database) release() {
	const mostEntries = 1 << 13
	if len(d.variables)+len(d.targets)+len(d.phony) <= mostEntries {
		spareDatabases.Put(d)
	}
}
