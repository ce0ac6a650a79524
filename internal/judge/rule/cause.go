package rule

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// One fault gets one finding, and no rule knows what another has found. So a finding says
// what it rests on, and withoutConsequences drops it if another finding is about just that.
// It can rest on written text (Finding.causes), or on a fault that has a name (Finding.restsOn).

// fault names something that is wrong with one key of a job's matrix.
type fault struct {
	kind faultKind
	job  *plan.Job
	key  string
}

type faultKind uint8

const (
	// keyUnset means that the key has no value in some of the jobs.
	keyUnset faultKind = iota
	// keyIneffective means that the key's values do not change what the jobs do.
	keyIneffective
	// valueAbsent means that a condition names a value which the key lacks. Its key is like "db=15".
	valueAbsent
)

// of names this kind of fault in a key, such as "os" or "setup.go".
func (kind faultKind) of(job *plan.Job, key string) []fault {
	return []fault{{kind, job, strings.ToLower(key)}}
}

// withoutConsequences drops the findings that follow from one of the others, or from one that was made elsewhere.
func withoutConsequences(findings, elsewhere []*Finding) []*Finding {
	explained := map[fault]*Finding{}
	var causes []*Finding
	for _, f := range findings {
		for _, named := range f.explains {
			if explained[named] == nil {
				explained[named] = f
			}
		}
		if f.Rule.Cause && !f.standsAlone {
			causes = append(causes, f)
		}
	}
	causeOf := func(f *Finding) *Finding {
		for _, named := range f.restsOn {
			if cause := explained[named]; cause != nil && cause.Rule != f.Rule {
				return cause
			}
		}
		if i := slices.IndexFunc(causes, f.follows); i >= 0 {
			return causes[i]
		}
		return nil
	}
	// All causes are found before any level changes, so that the order of the rules does not matter.
	caused := map[*Finding]*Finding{}
	for _, f := range findings {
		caused[f] = causeOf(f)
	}
	for _, f := range findings {
		// A fault is as grave as the worst that it leads to.
		for cause := caused[f]; cause != nil && cause.Severity < f.Severity; cause = caused[cause] {
			cause.Severity = f.Severity
		}
	}
	return slices.DeleteFunc(findings, func(f *Finding) bool {
		if caused[f] != nil {
			return true
		}
		// What fails a run without the findings from elsewhere must fail it with them too.
		standsFor := func(cause *Finding) bool { return f.Severity <= cause.Severity && f.follows(cause) }
		return slices.ContainsFunc(elsewhere, standsFor)
	})
}

// follows reports whether the finding rests on the text that another is about.
func (f *Finding) follows(cause *Finding) bool {
	if cause.Rule == f.Rule || f.Severity == Error && cause.leavesErrors {
		return false
	}
	return slices.ContainsFunc(f.causes, func(text source.Span) bool {
		if comparesJobs(f.Rule) && cause.misplaces.File != nil && cause.misplaces.Contains(text) {
			return true
		}
		// A merged entry's parts are judged as if it were mended, so only what takes in all of it follows from it.
		return text.Contains(cause.Span) || cause.Rule != mergedEntry && text.Overlaps(cause.Span)
	})
}

// comparesJobs reports whether a rule judges which values meet in a job, and not a value by itself.
func comparesJobs(r *Rule) bool {
	return r == strayInclude || r == digestMismatch || r == artifactName || r == sharedConcurrency
}
