package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/read/manifest"
)

// Dropped is something that one revision tests, and the other does not.
type Dropped struct {
	// Tool is set where Value is a series of that language.
	Tool string
	// Subject is a title such as "Go", or else the matrix key. It is "" for a runner or a system.
	Subject, Value string
	// Systems is set where the value is still tested, but no longer on these.
	Systems []string
	// Promises are those that still admit a series which is lost everywhere.
	Promises []manifest.Promise
	// At is the changed line that is nearest to where it was written. It is nowhere if the file is gone.
	At source.Span
}

// String returns a phrase such as "Go 1.23 on Windows".
func (d Dropped) String() string {
	text := strings.TrimSpace(d.Subject + " " + d.Value)
	if len(d.Systems) > 0 {
		text += " on " + strings.Join(d.Systems, " or ")
	}
	return text
}

// difference collects what one table tests and another does not.
type difference struct {
	before, now *coverage.Table
	// only holds the ids of the earlier jobs to speak of, or none for all.
	only []string
	// doubts are those that the change brings or touches.
	doubts []coverage.Doubt
	// present holds the jobs that the later table has, and platforms those on which it tests.
	present   map[coverage.JobID]bool
	platforms []coverage.Platform

	found []Dropped
	// unsure says, in a clause each, what may be lost.
	unsure []string
}

func newDifference(before, now *coverage.Table, only []string) *difference {
	d := &difference{before: before, now: now, only: only, present: map[coverage.JobID]bool{}}
	d.doubts = slices.DeleteFunc(slices.Clone(now.Doubts), func(doubt coverage.Doubt) bool {
		return hasDoubt(before, doubt) || wasUnexplained(before, doubt)
	})
	for _, job := range now.Jobs {
		d.present[job.ID()] = true
		if counts(job) && !slices.Contains(d.platforms, job.Platform()) {
			d.platforms = append(d.platforms, job.Platform())
		}
	}
	return d
}

func (d *difference) examined(job *coverage.Job) bool { return isAmong(job.ID(), d.only) }

func hasDoubt(t *coverage.Table, doubt coverage.Doubt) bool {
	return slices.ContainsFunc(t.Doubts, func(other coverage.Doubt) bool {
		return other.Kind == doubt.Kind && other.Language == doubt.Language && other.Text == doubt.Text
	})
}

// wasUnexplained reports whether some of a job's legs had an unknown version before too. They hide no other leg's.
func wasUnexplained(before *coverage.Table, doubt coverage.Doubt) bool {
	return doubt.Kind == coverage.UnknownVersion && !doubt.Computed && slices.ContainsFunc(before.Doubts, func(other coverage.Doubt) bool {
		return other.Job == doubt.Job && other.Language == doubt.Language
	})
}

// counts reports whether a job tests. Code that cannot be judged counts in a matrix, which is there to try each value.
func counts(job *coverage.Job) bool {
	tests := job.Work.Tests
	return job.Start != coverage.ByHand && (tests == value.Yes || tests == value.Maybe && len(job.Values()) > 0)
}

// mayLiveOn reports whether an earlier job's tests may now stand behind a doubt. language is nil for any other value.
func (d *difference) mayLiveOn(job *coverage.Job, language *knowledge.Language) bool {
	return slices.ContainsFunc(d.doubts, func(doubt coverage.Doubt) bool {
		if doubt.Job != job.ID() && d.present[job.ID()] {
			return false
		}
		if doubt.Kind != coverage.ComputedMatrix {
			return doubt.Hides(language)
		}
		// A computed matrix may hand any value to a program that cannot be read.
		return !slices.ContainsFunc(d.now.Runs, func(r coverage.Run) bool { return r.Language == language && r.ID() == doubt.Job })
	})
}

// add records a loss once. was is where it was written, and system is "" for a loss everywhere.
func (d *difference) add(loss Dropped, system string, job *coverage.Job, was source.Span) {
	i := slices.IndexFunc(d.found, func(other Dropped) bool { return other.Subject == loss.Subject && other.Value == loss.Value })
	if i < 0 {
		loss.At = changedLine(job, was, d.now)
		i, d.found = len(d.found), append(d.found, loss)
	}
	if system != "" && !slices.Contains(d.found[i].Systems, system) {
		d.found[i].Systems = append(d.found[i].Systems, system)
	}
}

// systemName names a platform by its system alone, unless that remains with another processor.
func systemName(lost coverage.Platform, remaining []coverage.Platform) string {
	if slices.ContainsFunc(remaining, func(p coverage.Platform) bool { return p.OS == lost.OS }) {
		return lost.OS + " on " + lost.Processor()
	}
	return lost.OS
}

// lostSystem names the job's platform if something that remains on some platforms lacks it. A
// platform that is lost altogether is not named again.
func (d *difference) lostSystem(job *coverage.Job, remaining []coverage.Platform) string {
	if slices.ContainsFunc(remaining, job.Platform().MayBe) || d.losesPlatform(job) {
		return ""
	}
	return systemName(job.Platform(), remaining)
}

func (d *difference) losesPlatform(job *coverage.Job) bool {
	own := job.Platform()
	if slices.ContainsFunc(d.platforms, func(p coverage.Platform) bool { return p.OS != "" && p.MayBe(own) }) {
		return false
	}
	// On a runner of unknown kind, the same job may still have its system.
	return own.OS != "" && !slices.ContainsFunc(d.now.Jobs, func(other *coverage.Job) bool {
		return other.Platform().OS == "" && counts(other) && (other.ID() == job.ID() || !d.present[job.ID()])
	})
}

func (d *difference) findPlatforms() {
	for _, job := range d.before.Jobs {
		if counts(job) && d.examined(job) && d.losesPlatform(job) && !d.mayLiveOn(job, nil) {
			d.add(Dropped{Value: systemName(job.Platform(), d.platforms)}, "", job, job.Labels[0].At())
		}
	}
}

// version is a series or an alias, in a spelling that two revisions share.
type version struct {
	language *knowledge.Language
	name     string
}

func versionOf(run coverage.Run) version {
	return version{run.Language, cmp.Or(run.Series, identityOf(run.Name()).series, run.Name())}
}

// runsByVersion parts the runs that count as tests from those that only may be.
func runsByVersion(t *coverage.Table) (counted, possible map[version][]coverage.Run) {
	counted, possible = map[version][]coverage.Run{}, map[version][]coverage.Run{}
	for _, run := range t.Runs {
		if v := versionOf(run); run.Counts() {
			counted[v] = append(counted[v], run)
		} else if run.MayTest() {
			possible[v] = append(possible[v], run)
		}
	}
	return counted, possible
}

func (d *difference) findVersions() {
	counted, possible := runsByVersion(d.now)
	wasCounted, _ := runsByVersion(d.before)
	remaining := map[version][]coverage.Platform{}
	for v, runs := range counted {
		remaining[v] = coverage.PlatformsOf(runs)
	}
	for _, run := range d.before.Runs {
		named := run.Name() != "" && run.Name() != coverage.Unnamed
		if !named || !run.MayTest() || !d.examined(run.Job) || d.mayLiveOn(run.Job, run.Language) {
			continue
		}
		v := versionOf(run)
		loss := Dropped{Subject: run.Language.Title, Value: run.Name()}
		if run.Series != "" {
			loss.Tool = run.Language.ID
		}
		written, _ := run.Written()
		sameSteps := slices.ContainsFunc(possible[v], func(other coverage.Run) bool { return other.HasStepsOf(run.Job) })
		switch system := d.lostSystem(run.Job, remaining[v]); {
		case !run.Counts():
			if wasCounted[v] == nil && counted[v] == nil && possible[v] == nil {
				d.doubt("%s no longer uses %s, and it is not known whether it ran tests", run.ID(), loss)
			}
		case remaining[v] != nil:
			if system != "" {
				d.add(loss, system, run.Job, written.At)
			}
		case sameSteps:
			if run.IsTested() {
				d.doubt("%s still uses %s, but it is not known whether it runs tests", run.ID(), loss)
			}
		default:
			if run.Series != "" {
				loss.Promises = d.now.Promising(run.Language, run.Series)
			}
			d.add(loss, "", run.Job, written.At)
		}
	}
}

func (d *difference) doubt(format string, job coverage.JobID, loss Dropped) {
	d.unsure = append(d.unsure, fmt.Sprintf(format, job, loss))
}

// sorted puts what is lost everywhere first.
func (d *difference) sorted() []Dropped {
	slices.SortStableFunc(d.found, func(a, b Dropped) int { return min(1, len(a.Systems)) - min(1, len(b.Systems)) })
	return d.found
}
