// Package filter models the programs that turn text into other text, such as grep,
// sed and jq. Each byte that they pass on keeps its origin. The common forms are
// followed exactly, and any other form makes unknown what it could affect.
//
// A line with an unknown part stands for any number of lines, even none.
package filter

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/query"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Programs returns the models by the program's name. yq keeps what it reads in documents.
func Programs(documents *query.Documents) map[string]world.Program {
	return map[string]world.Program{
		"awk": awkModel.start, "gawk": awkModel.start, "mawk": awkModel.start,
		"grep": grepModel.start, "egrep": grepModel.start, "fgrep": grepModel.start, "ggrep": grepModel.start,
		"sed": sedModel.start, "gsed": sedModel.start,
		"jq": jqModel.start, "yq": yqModel(documents).start,
		"cut": cutModel.start, "sort": sortModel.start, "tee": teeModel.start, "uniq": uniqModel.start,

		"basename": printer(basename, "-a,--multiple", "-s,--suffix"),
		"cat":      printer(cat, "-u", ""),
		"dirname":  printer(dirname, "", ""),
		"envsubst": printer(envsubst, "", ""),
		"head":     model{syntax: extentSyntax, run: head}.start,
		"paste":    printer(paste, "-s,--serial", "-d,--delimiters"),
		"rev":      printer(rev, "", ""),
		"seq":      printer(seq, "-w,--equal-width", "-s,--separator"),
		"tail":     model{syntax: extentSyntax, run: tail}.start,
		"tr":       printer(tr, "-d,--delete -s,--squeeze-repeats -c,-C,--complement", ""),
		"wc":       printer(wc, "-l,--lines -w,--words -c,--bytes -m,--chars", ""),
	}
}

type model struct {
	// syntax lists the options that are followed.
	syntax world.Syntax
	// acts means that it matters even where nobody reads its output.
	acts bool
	run  func(*call) world.Status
	// refused does to the files what a form that is not followed may do.
	refused func(*call)
}

// printer returns the model of a program that only prints.
func printer(run func(*call) world.Status, switches, valued world.Names) world.Program {
	return model{syntax: world.Syntax{Switches: switches, Valued: valued}, run: run}.start
}

func (p model) start(m *world.Machine, command *world.Command) world.Status {
	if !p.acts && !command.Stdout.Read() {
		return world.Presumed
	}
	c := newCall(m, command, p.syntax)
	var status world.Status
	if !c.refused {
		status = p.run(c)
	}
	// Where a branch has left a few possible inputs, each is followed.
	if ways := value.Ways(m.Guard, slices.Concat(c.inputs, c.Args)...); ways != nil {
		return m.Fork(ways, &c.Site, func(int) world.Status { return p.start(m, command) })
	}
	if c.refused {
		c.edits = nil
		if p.refused != nil {
			p.refused(c)
		}
		c.reportRefusal()
		status = world.Undecided
	}
	c.finish()
	return status
}
