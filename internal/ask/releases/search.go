package releases

import (
	"context"
	"slices"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
)

// search is where an installer looks for a version, in order. With no places, the
// lists cannot tell.
type search struct {
	places []place
	// unreadable means that the installer matches no version with this text.
	unreadable bool
	// unsure means that the places are not all there are.
	unsure bool
	// outdated means that the installer is too old to work on the runner.
	outdated bool
	// resolve, where set, reads an alias off the first list. It gives "" for an unknown one.
	resolve func([]entry) string
	// meant is what to look near for an alternative, if not the version as it is written.
	meant string
}

// place is one look into one list.
type place struct {
	list list
	// platforms are the list's names for the builds that would do.
	platforms []string
	// has reports whether the version is among those with such a build.
	has func([]entry) bool
	// doubtful means that the installer may or may not take what is found here.
	doubtful bool
}

// offered returns the entries that have a build for the place's platform.
func (p place) offered(entries []entry) (offered []entry) {
	for _, e := range entries {
		isBuilt := func(platform string) bool { return slices.Contains(e.platforms, platform) }
		if slices.ContainsFunc(p.platforms, isBuilt) {
			offered = append(offered, e)
		}
	}
	return offered
}

// anyEntry makes a place's test from a test of one entry.
func anyEntry(test func(entry) bool) func([]entry) bool {
	return func(entries []entry) bool { return slices.ContainsFunc(entries, test) }
}

// look goes through the places. Missing takes a whole answer from each.
func (l *library) look(ctx context.Context, q question) Verdict {
	s := q.search()
	verdict := Verdict{Status: verify.Missing}
	if s.unsure || q.unsure || len(s.places) == 0 {
		verdict.Status = verify.Skipped
	}
	for _, p := range s.places {
		entries, err := l.read(ctx, p.list)
		if err != nil && verdict.Err == nil {
			verdict = Verdict{Status: verify.Unverified, List: p.list.name, Err: err}
		}
		if s.resolve != nil {
			q.version = s.resolve(entries)
			if q.version != "" {
				return l.look(ctx, q)
			}
		} else if p.has(p.offered(entries)) {
			if !p.doubtful {
				return Verdict{Status: verify.Found}
			}
			if verdict.Err == nil {
				verdict.Status = verify.Skipped
			}
		}
	}
	return verdict
}
