package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// lostVersions are the values of one matrix key that a tool does not run under.
type lostVersions struct {
	// job is the one with the matrix, which may call the workflow that runs the tool.
	job       *plan.Job
	key, tool string
	losses    []loss
}

type loss struct {
	tools.Override
	leg *plan.Leg
}

// entry returns the matrix value behind the claim.
func (l loss) entry() value.Value { return l.leg.Value(l.Claim.Key()) }

// ownerOf returns the leg whose matrix supplies a text: the given one, or one that calls it.
func ownerOf(leg *plan.Leg, text value.Text) *plan.Leg {
	part, _ := plan.Blame(text, 0, text.Len())
	for ; leg != nil; leg = leg.Job.Caller {
		if leg.Job.Matrix != nil && (text.Len() == 0 || leg.Value(text.Key()).Where().Overlaps(part.At)) {
			return leg
		}
	}
	return nil
}

func lostVersionsOf(job *plan.Job) (all []*lostVersions) {
	for leg := range job.AllLegs() {
		for _, override := range leg.Tools.Overrides {
			owner, key := ownerOf(leg, override.Claim), override.Claim.Key()
			if owner == nil || owner.Combination.Uncertain {
				continue
			}
			if override.Named && (!onlyNames(owner, override) || setupGetsAnother(leg, owner, override.Tool)) {
				continue
			}
			i := slices.IndexFunc(all, func(l *lostVersions) bool {
				return l.job == owner.Job && l.key == key && l.tool == override.Tool
			})
			if i < 0 {
				i, all = len(all), append(all, &lostVersions{job: owner.Job, key: key, tool: override.Tool})
			}
			all[i].losses = append(all[i].losses, loss{override, owner})
		}
	}
	return all
}

// setupGetsAnother reports whether a value that the setup step does get is lost too. That is the one to point at.
func setupGetsAnother(leg, owner *plan.Leg, tool string) bool {
	return slices.ContainsFunc(leg.Tools.Overrides, func(other tools.Override) bool {
		return !other.Named && other.Sure && other.Tool == tool && other.Claim.Len() > 0 && ownerOf(leg, other.Claim) == owner
	})
}

// onlyNames reports whether a key is shown as the job's version, and can choose none.
// A key that nothing reads is unused-axis's to report.
func onlyNames(leg *plan.Leg, override tools.Override) bool {
	key, done := override.Claim.Key(), leg.AllWork()
	if done.Incomplete || done.FlowOf(key) == 0 || numbersMachines(leg.Job, key, override.Tool) {
		return false
	}
	// Where nothing fixes the version, a condition may pick a step that brings its own.
	mayChoose := override.Announced || override.Sure && override.Cause != tools.RunnerDefault
	for _, stop := range done.Stops {
		switch {
		case !stop.Concerns(key), stop.Flow == work.Label, namesFile(stop):
		case stop.Flow == work.Choice && mayChoose, stop.Slot == "continue-on-error":
		default:
			return false
		}
	}
	// A value that comes with this one, from include or from the same object, may choose the version.
	hasCompanion := slices.ContainsFunc(override.Relayed, func(other string) bool {
		return leg.Job.Matrix.Axis(other) == nil && leg.Value(other).Kind != value.Null
	})
	// It cannot, if a job for another version has the same values.
	isTwin := func(twin *plan.Leg) bool {
		differs := func(other string) bool { return canonical(twin.Value(other)) != canonical(leg.Value(other)) }
		return twin.Value(key).Kind != value.Null && differs(key) && !slices.ContainsFunc(override.Relayed, differs)
	}
	return !hasCompanion || slices.ContainsFunc(leg.Job.Legs, isTwin)
}

// numbersMachines reports whether a key is one such as `node: [1, 2, 3]`.
func numbersMachines(job *plan.Job, key, tool string) bool {
	isOne := func(v value.Value) bool { return v.Text.String() == "1" }
	return tool == knowledge.Node.ID && slices.ContainsFunc(valuesAt(job.Legs, key), isOne)
}

// namesFile reports whether a value is only part of the name of an archive, a cache or a report.
func namesFile(stop work.Stop) bool {
	packs := stop.Receiver == "tar" || stop.Receiver == "zip"
	return packs || knowledge.IsBystanderAction(stop.Receiver) && stop.Slot != "ref"
}

// isLike reports whether two values are lost in the same way.
func (l loss) isLike(other loss) bool {
	return l.At == other.At && l.Cause == other.Cause && l.Fails == other.Fails && l.Runs.String() == other.Runs.String()
}

// reportLost reports each entry, or the key where the matrix has no effect at all.
func (p *pass) reportLost(lost *lostVersions) {
	first := lost.losses[0]
	var legs []*plan.Leg
	var entries []value.Value
	sure, alike := false, true
	for _, l := range lost.losses {
		if l.Claim.Len() > 0 {
			legs, entries = append(legs, l.leg), append(entries, l.entry())
		}
		sure = sure || l.Sure
		alike = alike && l.isLike(first) && l.Claim.Len() > 0
	}
	values := shown(entries)
	listed := slices.DeleteFunc(valuesAt(lost.job.Legs, lost.key), func(v value.Value) bool { return v.Kind == value.Null })
	whole := len(values) > 1 && len(values) == len(shown(listed))
	isAxis := lost.job.Matrix.Axis(strings.Split(lost.key, ".")[0]) != nil
	if alike && (whole && (isAxis || !sure || first.Named) || first.Named && sure) {
		f := lossFinding(first.Override, values)
		f.Span, f.Value = keyPlace(lost.job.Matrix, lost.key, first.entry()), lost.job.ID+" "+lost.key
		f.standsAlone, f.explains = !first.Named, keyIneffective.of(lost.job, lost.key)
		p.report(lost.job, f, legs...)
		return
	}
	for _, l := range lost.losses {
		switch {
		case l.Claim.Len() == 0:
			p.reportEmpty(lost, l)
		case l.Sure:
			f := lossFinding(l.Override, []string{value.Show(l.entry())})
			f.Span, f.Value = l.entry().Where(), fmt.Sprint(lost.job.ID, " ", lost.key, " ", l.Claim)
			f.standsAlone, f.explains = true, keyIneffective.of(lost.job, lost.key)
			p.report(lost.job, f, l.leg)
		}
	}
}

// reportTitled reports the fixed versions that a job is named for and does not run.
func (p *pass) reportTitled(job *plan.Job) {
	for leg := range job.AllLegs() {
		for _, override := range leg.Tools.Titled {
			f := lossFinding(override, []string{override.Claim.String()})
			f.Span, f.standsAlone = blamed(override.Claim, override.ClaimedAt), true
			f.Value = fmt.Sprint(job.ID, " ", override.Tool, " ", override.Claim)
			// What another repository's action sets up is not the user's to mend.
			if f.Span.File != nil && f.Span.File.URL == "" {
				p.report(job, f, leg)
			}
		}
	}
}

// reportEmpty reports a setup step that gets no version in one job, and a version in others.
func (p *pass) reportEmpty(lost *lostVersions, l loss) {
	isGiven := func(v value.Value) bool { return v.Text.Len() > 0 }
	// Where this job does have the value, a called workflow has read its own matrix, which undefined-key reports.
	if isGiven(l.entry()) || !slices.ContainsFunc(valuesAt(lost.job.Legs, lost.key), isGiven) {
		return
	}
	title := tools.Title(l.Tool)
	f := Finding{
		Span: emptyPlace(l), Value: lost.job.ID + " " + lost.key + " empty",
		standsAlone: true, restsOn: keyUnset.of(lost.job, lost.key),
		Message: fmt.Sprintf("matrix.%s is empty in the job %s, which then runs the %s that comes with the runner",
			lost.key, quote(l.leg.Name), title),
		Effect: "that version changes when GitHub updates the runner's image",
		Advice: fmt.Sprintf("give %s a version for that job", lost.key),
	}
	f.Related = relatedBut(f.Span, Related{"the setup step gets the empty value", l.ClaimedAt}, Related{title + " runs", l.RunAt})
	// An empty value that is written out may be meant.
	if l.entry().Kind != value.Null {
		f.Severity = Warning
	}
	p.report(lost.job, f, l.leg)
}

// emptyPlace returns the empty entry with its quotes, or else the place that leaves it out.
func emptyPlace(l loss) source.Span {
	at := l.entry().Where()
	switch {
	case at.Len() > 0:
		return at
	case at.File != nil && strings.ContainsAny(at.Before()[max(0, len(at.Before())-1):], `"'`):
		return at.Sub(-1, 1)
	case l.leg.Combination.Added:
		return l.leg.AddedBy().At.FirstLine()
	}
	return l.ClaimedAt
}

// relatedBut leaves out the places that are nowhere, or are the finding's own.
func relatedBut(own source.Span, places ...Related) []Related {
	return slices.DeleteFunc(places, func(r Related) bool { return r.Span.File == nil || r.Span == own })
}
