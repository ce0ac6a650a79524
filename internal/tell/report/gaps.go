package report

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// gap is a place in the jobs that was not followed.
type gap struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	What   string `json:"what"`
	Reason string `json:"reason"`
	// Jobs holds the ids of the jobs that reach it, and Keys the matrix keys whose values go in.
	Jobs []string `json:"jobs"`
	Keys []string `json:"keys"`
}

// reasons are clauses that follow "because".
var reasons = map[world.Reason]string{
	world.Unparsed:      "it could not be parsed",
	world.OtherLanguage: "it is not written for sh or bash",
	world.UnknownCode:   "its text is not known until the job runs",
	world.Lacking:       "the repository does not have it",
	world.Unsupported:   "matrixvet does not support it",
	world.Remote:        "it is in another repository, and was not fetched",
	world.Unreached:     "the job stops before it",
}

// gapsIn lists what was not followed in the jobs with some ids, or in all if none is given.
func gapsIn(workflows []*plan.Workflow, only []string) (gaps []gap) {
	for _, g := range result.GapsOf(workflows) {
		var jobs []string
		for _, leg := range g.Legs {
			if id := leg.Root().Job.ID; !slices.Contains(jobs, id) && (len(only) == 0 || isAmong(id, only)) {
				jobs = append(jobs, id)
			}
		}
		reason := reasons[g.Reason]
		switch {
		case g.Limit != nil:
			reason = "it goes " + g.Limit.Error()
		case errors.Is(g.Err, fs.ErrNotExist):
			reason = "it is in another repository, which is private or does not have it"
		case g.Err != nil:
			reason = "it is in another repository, and " + g.Err.Error()
		}
		if jobs != nil {
			gaps = append(gaps, gap{g.At.File.Name, g.At.Line(), g.What, reason, jobs, orEmpty(g.Keys)})
		}
	}
	return gaps
}

func isAmong(id string, ids []string) bool {
	return slices.ContainsFunc(ids, func(other string) bool { return strings.EqualFold(id, other) })
}

// grouped splits a list by a key, in the order in which the keys first come.
func grouped(gaps []gap, keyOf func(gap) string) (groups [][]gap) {
	index := map[string]int{}
	for _, g := range gaps {
		i, seen := index[keyOf(g)]
		if !seen {
			i, index[keyOf(g)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], g)
	}
	return groups
}

var commitRef = regex.Lazy(`(@[0-9a-f]{7})[0-9a-f]{33}\b`)

// explainGaps says each reason once, and under it each thing once, with its places.
func explainGaps(w io.Writer, gaps []gap) {
	for _, sameReason := range grouped(gaps, func(g gap) string { return g.Reason }) {
		fmt.Fprintf(w, "Not followed, because %s:\n", sameReason[0].Reason)
		for _, same := range grouped(sameReason, func(g gap) string { return g.What }) {
			var keys []string
			for _, g := range same {
				for _, key := range g.Keys {
					keys = append(keys, "matrix."+key)
				}
			}
			title := shorten(commitRef().ReplaceAllString(same[0].What, "$1"), 200)
			if keys != nil {
				title += ", which gets " + rule.List(slices.Compact(slices.Sorted(slices.Values(keys))))
			}
			fmt.Fprintln(w, "  "+safe.Line(title))
			for _, sameFile := range grouped(same, func(g gap) string { return g.File }) {
				lines := make([]string, len(sameFile))
				for i, g := range sameFile {
					lines[i] = strconv.Itoa(g.Line)
				}
				fmt.Fprintln(w, "    "+safe.Line(sameFile[0].File+":"+strings.Join(slices.Compact(lines), ", ")))
			}
		}
		fmt.Fprintln(w)
	}
}
