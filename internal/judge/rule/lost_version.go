package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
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
	for _, top := range job.Legs {
		for leg := range top.All() {
			for _, override := range leg.Tools.Overrides {
				owner, key := ownerOf(leg, override.Claim), override.Claim.Key()
				if owner == nil || owner.Combination.Uncertain || override.Named && !onlyNames(owner, override) {
					continue
				}
				// The value that the setup step does get is the one to point at.
				if override.Named && slices.ContainsFunc(leg.Tools.Overrides, func(other tools.Override) bool {
					return !other.Named && other.Sure && other.Tool == override.Tool && other.Claim.Len() > 0 && ownerOf(leg, other.Claim) == owner
				}) {
					continue
				}
				i := slices.IndexFunc(all, func(l *lostVersions) bool { return l.job == owner.Job && l.key == key && l.tool == override.Tool })
				if i < 0 {
					i, all = len(all), append(all, &lostVersions{job: owner.Job, key: key, tool: override.Tool})
				}
				all[i].losses = append(all[i].losses, loss{override, owner})
			}
		}
	}
	return all
}

// onlyNames reports whether a key is shown as the job's version, and can choose none.
// A key that nothing reads is unused-axis's to report.
func onlyNames(leg *plan.Leg, override tools.Override) bool {
	key, labelled := override.Claim.Key(), false
	// A list such as `node: [1, 2, 3]` numbers machines or shards.
	if override.Tool == "node" && slices.ContainsFunc(valuesAt(leg.Job.Legs, key), func(v value.Value) bool { return v.Text.String() == "1" }) {
		return false
	}
	if override.RunAt.File == nil && leg.Job.Matrix.Axis(key) != nil && !isUsed(readsWithActions(leg.Job), key) {
		return false
	}
	for _, read := range readsWithActions(leg.Job) {
		if !read.Touches(key) {
			continue
		}
		action, _, _ := strings.Cut(strings.ToLower(read.Step.Get("uses").String()), "@")
		shows := read.IsLabel() || tools.IsBystander(action) && read.Key != "ref" && read.Key != "if" || namesArchive(read)
		tested := override.Announced && (read.Key == "if" || read.IsGuarded() && !read.HasFallback())
		if labelled = labelled || shows; !shows && !tested && read.Key != "continue-on-error" && read.Section != "concurrency" {
			return false
		}
	}
	// A value that comes with this one, from include or from the same object, may choose the version.
	companions := slices.DeleteFunc(slices.Clone(override.Relayed), func(other string) bool {
		return leg.Job.Matrix.Axis(other) != nil || leg.Value(other).Kind == value.Null
	})
	// It cannot, if a job for another version has the same values.
	isTwin := func(twin *plan.Leg) bool {
		differs := func(other string) bool { return canonical(twin.Value(other)) != canonical(leg.Value(other)) }
		return twin.Value(key).Kind != value.Null && differs(key) && !slices.ContainsFunc(override.Relayed, differs)
	}
	return labelled && (len(companions) == 0 || slices.ContainsFunc(leg.Job.Legs, isTwin))
}

var archiveCommand = regexp.MustCompile(`(^|[|;&])\s*(tar|zip)\s[^|;&]*$`)

// namesArchive reports whether a read is in an argument of a command that packs or unpacks files.
func namesArchive(read plan.Read) bool {
	if read.Key != "run" {
		return false
	}
	before, _ := around(read)
	return archiveCommand.MatchString(before)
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
		sure, alike = sure || l.Sure, alike && l.At == first.At && l.Cause == first.Cause && l.Fails == first.Fails && l.Runs.String() == first.Runs.String() && l.Claim.Len() > 0
	}
	values := shown(entries)
	listed := slices.DeleteFunc(valuesAt(lost.job.Legs, lost.key), func(v value.Value) bool { return v.Kind == value.Null })
	whole := len(values) > 1 && len(values) == len(shown(listed))
	isAxis := lost.job.Matrix.Axis(strings.Split(lost.key, ".")[0]) != nil
	if alike && (whole && (isAxis || !sure || first.Named) || first.Named && sure) {
		f := lossFinding(first, values)
		f.Span, f.Value, f.standsAlone = keyPlace(lost.job.Matrix, lost.key, first.entry()), lost.job.ID+" "+lost.key, !first.Named
		p.report(lost.job, f, legs...)
		return
	}
	for _, l := range lost.losses {
		switch {
		case l.Claim.Len() == 0:
			p.reportEmpty(lost, l)
		case l.Sure:
			f := lossFinding(l, []string{value.Show(l.entry())})
			f.Span, f.Value, f.standsAlone = l.entry().Where(), fmt.Sprint(lost.job.ID, " ", lost.key, " ", l.Claim), true
			p.report(lost.job, f, l.leg)
		}
	}
}

// reportEmpty reports a setup step that gets no version in one job, and a version in others.
func (p *pass) reportEmpty(lost *lostVersions, l loss) {
	if !slices.ContainsFunc(valuesAt(lost.job.Legs, lost.key), func(v value.Value) bool { return v.Text.Len() > 0 }) || p.reportsUnset(lost) {
		return
	}
	at := l.entry().Where()
	if at.File != nil && at.Len() == 0 && strings.ContainsAny(at.Before()[max(0, len(at.Before())-1):], `"'`) {
		at = at.Sub(-1, 1) // take in the quotes
	}
	if at.Len() == 0 {
		if at = l.ClaimedAt; l.leg.Combination.Added {
			at = l.leg.AddedBy().At.FirstLine()
		}
	}
	title := tools.Title(l.Tool)
	p.report(lost.job, Finding{
		Span: at, Value: lost.job.ID + " " + lost.key + " empty", standsAlone: true,
		Message: fmt.Sprintf("matrix.%s is empty in the job %s, which then runs the %s that comes with the runner", lost.key, quote(l.leg.Name), title),
		Effect:  "that version changes when GitHub updates the runner's image",
		Advice:  fmt.Sprintf("give %s a version for that job", lost.key),
		Related: relatedBut(at, Related{"the setup step gets the empty value", l.ClaimedAt}, Related{title + " runs", l.RunAt}),
	}, l.leg)
}

// reportsUnset reports whether unset-key has a finding about the key.
func (p *pass) reportsUnset(lost *lostVersions) bool {
	trial := &pass{Workflow: p.Workflow, Jobs: []*plan.Job{lost.job}, verdicts: p.verdicts, answers: p.answers, rule: unsetKey, limitRule: p.limitRule}
	unsetKey.run(trial)
	return slices.ContainsFunc(trial.findings, func(f *Finding) bool { return strings.Contains(f.Text(), lost.key) })
}

// relatedBut leaves out the places that are nowhere, or are the finding's own.
func relatedBut(own source.Span, places ...Related) []Related {
	return slices.DeleteFunc(places, func(r Related) bool { return r.Span.File == nil || r.Span == own })
}
