package images

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// effort decides which of a job's scripts are followed. A job is first gone
// through with none. What they might do then says which are needed, and the job
// is gone through again, until no script that could matter was left out.
type effort struct {
	// wanted is what makes a script worth following.
	wanted reach
	// seen is the reach of all scripts; skipped, of those left out.
	seen, skipped reach
	// found means that a cluster's image has been worked out.
	found bool
	// keyed means that the job has matrix values; indirect, that a variable names a
	// script that matters.
	keyed, indirect bool
	// handing means that a node image is about, which any program may be given.
	handing bool
	// ranKind and ranImage mean that such a command was met, perhaps with an unknown image.
	ranKind, ranImage bool
}

// Skips implements shell.Host.
func (r *run) Skips(script value.Text, c *shell.Command) bool {
	if c.Out != nil || r.wanted&anything != 0 {
		return false
	}
	own := r.reachOf(script.String(), c.Dir)
	if len(c.Args) > 1 {
		own |= r.reachOf(value.Join(c.Args[1:], " ").String(), c.Dir)
	}
	wanted := r.wanted
	if r.found {
		// These matter only on the way to the cluster.
		wanted &^= writesFiles | runsCode
	}
	if r.seen |= own; own&wanted != 0 {
		return false
	}
	if r.skipped, r.lost = r.skipped|own, true; own&mayMakeImage != 0 {
		r.mayBuild = c.At
	}
	return true
}

// noteVariable allows for a variable that names a script, which any step may run.
func (r *run) noteVariable(text value.Text) {
	if containsAny(text.String(), ".sh", "make ") && r.wanted&anything == 0 && r.reachOf(text.String(), workspace)&(startsCluster|runsImage) != 0 {
		r.indirect = true
	}
}

// needed returns what makes a script matter, given what the job has shown so far.
func (r *run) needed() (needed reach) {
	lostCluster := r.wanted&writesFiles != 0 && !r.found
	if r.indirect || r.handing && lostCluster {
		return everything
	}
	if r.seen&startsCluster != 0 {
		needed |= startsCluster
	}
	if r.keyed && r.seen&runsImage != 0 {
		needed |= runsImage
	}
	if r.watching || len(r.Clusters) > 0 || r.ranKind {
		// Any of these may prepare the cluster's config or image.
		needed |= startsCluster | usesKind | setsVariables | writesFiles
	}
	if r.watching && lostCluster {
		needed |= runsCode
	}
	if r.keyed && r.ranImage {
		needed |= setsVariables
	}
	// An image that is checked may be one that the job builds.
	if slices.ContainsFunc(r.Pulls, func(p Pull) bool {
		return p.Route == Pulled && r.keyed || p.Route != Pulled && p.Route != Declared && !r.found
	}) {
		needed |= makesImage | usesKind | setsVariables
	}
	if slices.ContainsFunc(r.Uploads, func(u Upload) bool { return containsAny(u.Step.Node.Span.Text(), "env.", "steps.") }) && r.keyed {
		needed |= setsVariables
	}
	return needed
}

// Purpose is what a job is traced for, beyond its own images.
type Purpose reach

// The purposes.
const (
	// ForOutputs is for a job whose outputs another reads.
	ForOutputs = Purpose(setsVariables)
	// ForBuilds is for a job that may build what a later one pulls.
	ForBuilds = Purpose(makesImage | usesKind | setsVariables)
	// ForNodeBuilds is the same where the later job pulls only node images.
	ForNodeBuilds = Purpose(buildsNode)
	// ForAll follows every script.
	ForAll = Purpose(everything)
)

// Serves reports whether no script that matters for a purpose was left out.
func (r *Result) Serves(purpose Purpose) bool {
	return r.unfollowed&reach(purpose) == 0 && (purpose != ForAll || r.complete)
}
