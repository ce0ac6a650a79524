package releases

import (
	"context"
	"slices"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/runner"
)

const (
	mostAlternatives = 8
	mostTries        = 5 * mostAlternatives
)

// judge answers a question. For a missing version, it tries what the user could
// change, so that all its advice is known to work.
func (l *library) judge(ctx context.Context, q question) Verdict {
	verdict := l.look(ctx, q)
	if verdict.Status != verify.Missing {
		return verdict
	}
	s := q.search()
	var offered []entry
	for _, p := range s.places {
		if entries, _ := l.read(ctx, p.list); !p.doubtful {
			offered = append(offered, p.offered(entries)...)
		}
	}
	// Advice on versions and runners is not worth the request for another list.
	works := func(other question) bool {
		needsAnother := slices.ContainsFunc(other.search().places, func(p place) bool { return !s.reads(p.list) })
		return !needsAnother && l.look(ctx, other).Status == verify.Found
	}
	allowed, updated := q, q
	allowed.prereleases, updated.release = true, q.installer.newest()
	switch {
	case works(allowed):
		verdict.Obstacle = Prerelease
	case s.outdated, q.release != "" && l.look(ctx, updated).Status == verify.Found:
		verdict.Obstacle = OldInstaller
	case s.unreadable:
		verdict.Obstacle = Unreadable
	case len(offered) == 0 && q.architecture != "":
		verdict.Obstacle = NoPlatform
	}
	near := nearest(q.version, s.meant, offered)
	for _, text := range near[:min(len(near), mostTries)] {
		other := q
		other.version = text
		if len(verdict.Alternatives) < mostAlternatives && works(other) {
			verdict.Alternatives = append(verdict.Alternatives, text)
		}
	}
	for _, label := range siblings(q.label) {
		other := q
		other.label = label
		if works(other) {
			verdict.Runner = label
			break
		}
	}
	return verdict
}

func (s search) reads(l list) bool {
	return slices.ContainsFunc(s.places, func(p place) bool { return p.list.address == l.address })
}

// siblings lists the hosted runners with a label's system, less those that move, end or cost more.
func siblings(label string) []string {
	system := runner.Describe([]string{label}).OS
	return slices.DeleteFunc(slices.Clone(runner.Lasting), func(other string) bool {
		return runner.Describe([]string{other}).OS != system || knowledge.HasWord(other, "latest", "large", "xlarge", "slim")
	})
}
