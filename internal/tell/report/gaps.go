package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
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
	world.UnknownCode:   "its text is known only when the job runs",
	world.Unsupported:   "matrixvet does not support it",
	world.Remote:        "it is in another repository, and was not fetched",
	world.Unreached:     "the job stops before it",
}

// gapsIn lists what was not followed in the jobs with some ids, or in all if none is given.
func gapsIn(workflows []*plan.Workflow, only []string) (gaps []gap) {
	for _, g := range check.GapsOf(workflows) {
		var jobs []string
		for _, leg := range g.Legs {
			if id := leg.Root().Job.ID; !slices.Contains(jobs, id) && (len(only) == 0 || isAmong(id, only)) {
				jobs = append(jobs, id)
			}
		}
		reason := reasons[g.Reason]
		if g.Limit != nil {
			reason = "it goes " + g.Limit.Error()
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

// explainGaps prints a table for each reason.
func explainGaps(w io.Writer, gaps []gap) {
	var order []string
	rows := map[string][][]string{}
	for _, g := range gaps {
		if rows[g.Reason] == nil {
			order = append(order, g.Reason)
		}
		about := "in " + shorten(strings.Join(g.Jobs, ", "), 60)
		if len(g.Keys) > 0 {
			about += ", with matrix." + shorten(strings.Join(g.Keys, ", matrix."), 60)
		}
		rows[g.Reason] = append(rows[g.Reason], []string{fmt.Sprintf("%s:%d", g.File, g.Line), shorten(g.What, 120) + " (" + about + ")"})
	}
	for _, reason := range order {
		fmt.Fprintf(w, "Not followed, because %s:\n", reason)
		table(w, "  ", rows[reason])
		fmt.Fprintln(w)
	}
}
