// Package observe turns one job's events into facts. Each kind of fact has a package
// below this one. An observer only reads, so the events never depend on which are present.
package observe

import (
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/observe/failures"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/observe/texts"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/observe/writes"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Facts are what one job does.
type Facts struct {
	images.Result
	Tools    tools.Facts
	Writes   writes.Facts
	Work     work.Facts
	Texts    texts.Facts
	Uploads  []Upload
	Packages PackageFacts
	Gaps     []Gap

	HiddenFailures []failures.Hidden
}

// Models returns the table of all models: the simulator's own, and those that the observers bring.
func Models() *models.Table {
	return models.New(
		images.Models(),
		models.Set{Programs: tools.Programs, Actions: tools.Actions},
		models.Set{Programs: writes.Programs, Actions: writes.Actions},
	)
}

// Library holds what the observers have read of one repository. It is safe for concurrent use.
type Library struct {
	reaches  reaches
	images   images.Library
	tools    tools.Library
	work     work.Library
	packages packageLibrary
}

// NewLibrary returns the library of a repository.
func NewLibrary(r *repo.Repo) *Library { return &Library{images: images.Library{Repo: r}} }

// Job hands run a function that takes one job's events, and returns the job's facts.
func (l *Library) Job(budget *limit.Budget, run func(observe func(world.Event))) (facts Facts) {
	pulled, used, written := l.images.Observer(budget), l.tools.Observer(), writes.New()
	var failed failures.Observer
	done := l.work.Observer()
	packages := l.packages.observers(budget, used)
	var spelt texts.Observer
	shortcuts := interest{library: &l.reaches, suspectsFailure: failed.Suspects}
	run(func(e world.Event) {
		shortcuts.observe(e)
		failed.Observe(e)
		done.Observe(e)
		spelt.Observe(e)
		pulled.Observe(e)
		packages.observe(e)
		written.Observe(e)
		switch e := e.(type) {
		case *world.ActionUsed:
			facts.noteUpload(e)
		case *world.NotFollowed:
			facts.noteGap(e)
		}
	})
	facts.Result, facts.Tools, facts.Writes = pulled.Facts(), used.Facts(), written.Facts()
	facts.HiddenFailures = failed.Facts()
	facts.Work = done.Facts()
	packages.finish(&facts)
	facts.Texts = spelt.Facts()
	for _, gap := range facts.Unread {
		facts.noteGap(gap)
	}
	for _, gap := range used.Gaps() {
		facts.noteGap(gap)
	}
	// An event holds on to all of a runner's state.
	facts.Unread = nil
	return facts
}
