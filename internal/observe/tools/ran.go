package tools

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Run is the version of one tool that is in effect for one command or action.
type Run struct {
	Tool string
	// Version is as the tool gets it, and may be a range or an alias. It is empty for the runner's own,
	// and unknown where nothing tells.
	Version value.Text
	// At is the command's or the action's place.
	At source.Span
	// Direct means that the command is the tool's own, and does not merely run while the tool is set up.
	Direct bool
	// Presumed means that the job asks for this version, but that code which was not read makes the choice.
	Presumed bool
}

// versionsRun lists the versions that each command runs under.
func (o *Observer) versionsRun() (all []Run) {
	type identity struct {
		tool, version string
		at            source.Span
	}
	index := map[identity]int{}
	for _, l := range languages {
		for _, r := range o.runs[l.ID] {
			for _, own := range o.versionsOf(l.ID, r) {
				id := identity{own.Tool, own.Version.String(), own.At}
				if i, seen := index[id]; seen {
					all[i].Direct = all[i].Direct || own.Direct
					continue
				}
				index[id], all = len(all), append(all, own)
			}
		}
	}
	return all
}

// versionsOf has several results where a step under a condition has set a version up.
func (o *Observer) versionsOf(tool string, r run) (versions []Run) {
	base := Run{Tool: tool, At: r.event, Direct: r.direct}
	for _, out := range r.outcomes {
		own := base
		own.Version = out.Runs
		switch {
		case out.fallback || out.Fails == value.Yes:
			continue
		case out.refused != "":
			own.Version = value.UnknownText()
		case out.Cause == Unseen && versions != nil:
			continue
		case out.Cause == Unseen:
			own.Version, own.Presumed = o.presumed(tool, r)
		}
		versions = append(versions, own)
	}
	return versions
}

// presumed returns the version that a job most likely means for a run: one from its matrix, or else the last.
func (o *Observer) presumed(tool string, r run) (version value.Text, found bool) {
	version = value.UnknownText()
	best := 0
	for _, c := range o.claims {
		if c.Tool != tool || c.order > r.order || c.Asked.Len() == 0 || r.guard.Excludes(c.guard) {
			continue
		}
		rank := 2
		switch {
		case c.named && !o.isRelayed(c.Asked):
			// No program is seen to get it, so a fixed version that is set up comes first.
			rank = 1
		case c.named:
			rank = 3
		case c.Asked.Key() != "":
			rank = 4
		}
		if rank >= best {
			best, version = rank, c.Asked
		}
	}
	return version, best > 0 && version.Known()
}

// hiddenStart is a task runner or a script in another language, in which a job's tests may start.
type hiddenStart struct {
	gap *world.NotFollowed
	// language is the script's, or "".
	language string
}

// Gaps lists what the observer could not follow, after the job's last event.
func (o *Observer) Gaps() []*world.NotFollowed {
	gaps := slices.Clone(o.invalidFiles)
	if o.cut != nil {
		gaps = append(gaps, o.cut)
	}
	var subjects []string
	for _, l := range languages {
		if o.isClaimed(l.ID) {
			subjects = append(subjects, l.ID)
		}
	}
	if subjects == nil {
		for _, c := range o.claims {
			subjects = append(subjects, c.Tool)
		}
	}
	// The tests are in sight once one command surely builds or tests.
	inSight := func(tool string) bool { return slices.ContainsFunc(o.runs[tool], func(r run) bool { return r.works }) }
	if len(subjects) == 0 || slices.ContainsFunc(subjects, inSight) {
		return gaps
	}
	for _, start := range o.hiddenStarts {
		if !slices.Contains(subjects, start.language) {
			gaps = append(gaps, start.gap)
		}
	}
	return gaps
}
