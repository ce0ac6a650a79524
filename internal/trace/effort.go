package trace

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/shell"
	"github.com/matrixvet/matrixvet/internal/value"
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
	if wanted&startsCluster != 0 && !r.found {
		// Any of these may prepare the cluster's config or image.
		wanted |= makesImage | writesFiles
	}
	if r.seen |= own; own&wanted != 0 {
		return false
	}
	r.skipped |= own
	r.unreadable++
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
	if r.indirect || r.watching && r.wanted&startsCluster != 0 && !r.found {
		// Where the version goes is then the question.
		return everything
	}
	if r.watching || r.seen&startsCluster != 0 || len(r.Clusters) > 0 {
		needed |= startsCluster | usesKind | setsVariables
	}
	if r.keyed && r.seen&runsImage != 0 {
		needed |= runsImage | setsVariables
	}
	// An image that is checked may be one that the job builds.
	if slices.ContainsFunc(r.Pulls, func(p Pull) bool {
		return p.Route != Node && (p.Route != Pulled || r.keyed) && (p.Route != Handed || !r.found)
	}) {
		needed |= makesImage | usesKind | setsVariables
	}
	if slices.ContainsFunc(r.Uploads, func(u Upload) bool { return containsAny(u.Step.Node.Span.Text(), "env.", "steps.") }) {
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
	// ForAll follows every script.
	ForAll = Purpose(everything)
)

// Serves reports whether no script that matters for a purpose was left out.
func (r *Result) Serves(purpose Purpose) bool { return r.unfollowed&reach(purpose) == 0 }
