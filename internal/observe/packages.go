package observe

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/observe/compilers"
	"github.com/matrixvet/matrixvet/internal/observe/libraries"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/observe/tox"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// PackageFacts are what a job asks of tox and of the installers of libraries.
type PackageFacts struct {
	ToxMisses []tox.Miss
	Requests  []libraries.Request
}

type packageLibrary struct {
	tox       tox.Library
	libraries libraries.Library
	compilers compilers.Library
}

// packageObservers follow matrix values into tox, installers and build tools.
type packageObservers struct {
	tox       *tox.Observer
	libraries *libraries.Observer
	compilers *compilers.Observer
	tools     *tools.Observer
}

func (l *packageLibrary) observers(budget *limit.Budget, used *tools.Observer) packageObservers {
	return packageObservers{
		tox: l.tox.Observer(budget, used.PythonOfTox), tools: used,
		libraries: l.libraries.Observer(budget), compilers: l.compilers.Observer(budget),
	}
}

// observe also feeds the observer of tools, which needs to hear which Pythons a run of tox uses.
func (p packageObservers) observe(e world.Event) {
	p.libraries.Observe(e)
	p.compilers.Observe(e)
	run := p.tox.Observe(e)
	if run != nil {
		p.tools.ObserveTox(run)
	} else {
		p.tools.Observe(e)
	}
}

// finish adds to facts that have the job's work already.
func (p packageObservers) finish(facts *Facts) {
	facts.Packages = PackageFacts{p.tox.Misses, p.libraries.Requests}
	for _, gap := range slices.Concat(p.tox.Unread, p.libraries.Unread, p.compilers.Unread()) {
		facts.noteGap(gap)
	}
	if !facts.Work.Incomplete {
		facts.Work.Lose(p.tox.Losses(&facts.Work)...)
		facts.Work.Lose(p.libraries.Losses()...)
		facts.Work.Lose(p.compilers.Losses(&facts.Work)...)
	}
}
