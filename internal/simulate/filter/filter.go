// Package filter models the programs that turn text into other text, such as grep,
// sed and jq. Each byte that they pass on keeps its origin. The common forms are
// followed exactly, and any other form makes unknown what it could affect.
//
// A line with an unknown part stands for any number of lines, even none.
package filter

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Programs holds the models by the program's name.
var Programs = map[string]world.Program{
	"awk":      awkModel.start,
	"base64":   model{options: "d,decode w,wrap:", run: base64Text}.start,
	"basename": model{options: "a,multiple s,suffix:", run: basename}.start,
	"cat":      model{options: "u", run: cat}.start,
	"cut":      model{options: "d,delimiter: f,fields: c,characters: b,bytes: s,only-delimited complement output-delimiter:", run: cut}.start,
	"dirname":  model{run: dirname}.start,
	"egrep":    grepModel.start,
	"envsubst": model{run: envsubst}.start,
	"expr":     model{bare: true, acts: true, run: expr}.start,
	"fgrep":    grepModel.start,
	"gawk":     awkModel.start,
	"ggrep":    grepModel.start,
	"grep":     grepModel.start,
	"gsed":     sedModel.start,
	"head":     model{options: "n,lines: c,bytes: #", run: head}.start,
	"jq":       model{options: jqOptions, acts: true, run: jq}.start,
	"mawk":     awkModel.start,
	"paste":    model{options: "s,serial d,delimiters:", run: paste}.start,
	"rev":      model{run: rev}.start,
	"sed":      sedModel.start,
	"seq":      model{options: "s,separator: w,equal-width", run: seq}.start,
	"sort":     sortModel.start,
	"tac":      model{run: tac}.start,
	"tail":     model{options: "n,lines: c,bytes: #", run: tail}.start,
	"tee":      model{options: "a,append i,ignore-interrupts p", acts: true, run: tee, refused: spoilOperands}.start,
	"tr":       model{options: "d,delete s,squeeze-repeats c,C,complement", run: tr}.start,
	"uniq":     model{options: "c,count d,repeated u,unique", acts: true, run: uniq, refused: spoilSecondOperand}.start,
	"yq":       eitherYQ,
	"wc":       model{options: "l,lines w,words c,bytes m,chars", run: wc}.start,
}

type model struct {
	// options lists those that are followed, as parseOptions reads them. A bare
	// program has none, and an argument of it may start with a dash.
	options string
	bare    bool
	// acts means that it matters even where nobody reads its output.
	acts bool
	run  func(*call) world.Status
	// refused does to the files what a form that is not followed may do.
	refused func(*call)
}

func (p model) start(m *world.Machine, command *world.Command) world.Status {
	if !p.acts && !command.Stdout.Read() {
		return world.Presumed
	}
	c := newCall(m, command)
	var status world.Status
	if p.bare {
		c.operands = c.Args[1:]
	} else {
		c.parseOptions(p.options)
	}
	if !c.refused {
		status = p.run(c)
	}
	// Where a branch has left a few possible inputs, each is followed.
	if ways := value.Ways(m.Guard, slices.Concat(c.inputs, c.Args)...); ways != nil {
		return m.Fork(ways, &c.Site, func(int) world.Status { return p.start(m, command) })
	}
	if c.refused {
		if c.edits = nil; p.refused != nil {
			p.refused(c)
		}
		c.reportRefusal()
		status = world.Undecided
	}
	c.finish()
	return status
}
