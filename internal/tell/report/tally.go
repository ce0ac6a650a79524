package report

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

// LastLine sums a check up.
func LastLine(r *result.Result) string { return tally(r) }

type amount struct {
	n    int
	noun string
}

// amounts lists those that are not zero.
func amounts(all ...amount) string {
	var counts []string
	for _, a := range all {
		if a.n > 0 {
			counts = append(counts, rule.Count(a.n, a.noun))
		}
	}
	return rule.List(counts)
}

// tally is the last line of a report. It never lets what was not checked pass as fine.
func tally(r *result.Result) string {
	t := r.Totals()
	line := amounts(amount{t.Errors, "error"}, amount{t.Warnings, "warning"}, amount{t.Notices, "notice"})
	if line == "" {
		line = "No findings"
	}
	if t.Files > 0 {
		line += " in " + rule.Count(t.Files, "workflow")
	}
	var asides []string
	if r.Compared && len(r.Findings) > 0 {
		asides = append(asides, fmt.Sprintf("%d new", len(r.Findings)-t.Old))
	}
	if len(r.Silenced) > 0 {
		asides = append(asides, fmt.Sprintf("%d silenced", len(r.Silenced)))
	}
	if t.Crashed > 0 {
		asides = append(asides, fmt.Sprintf("%d could not be checked", t.Crashed))
	}
	if r.Ignored > 0 {
		asides = append(asides, rule.Count(r.Ignored, "workflow")+" ignored")
	}
	if asides != nil {
		line += " (" + strings.Join(asides, ", ") + ")"
	}
	if proved := reach(r, t); proved != "" {
		line += ". " + proved
	}
	return line + "."
}

func reach(r *result.Result, t result.Totals) string {
	var clauses []string
	clause := func(verdict string, all ...amount) {
		if listed := amounts(all...); listed != "" {
			clauses = append(clauses, listed+" "+verdict)
		}
	}
	having := func(statuses ...verify.Status) (images, tools amount) {
		return amount{r.CountImages(statuses...), "image"}, amount{r.CountTools(statuses...), "tool version"}
	}
	// A job with findings is counted too, so "verified" would say too much.
	clause("checked", amount{t.Jobs, "job"})
	images, tools := having(verify.Found)
	clause("verified", images, tools)
	images, tools = having(verify.Missing)
	clause("missing", images, tools)
	images, tools = having(verify.Unverified, verify.Skipped)
	clause("not verified", images, tools, amount{t.Dynamic, "dynamic matrix"})
	clause("not followed", amount{len(r.Gaps), "place"})
	return strings.Join(clauses, "; ")
}
