package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/report"
)

func rulesCommand() command {
	return command{
		name:    "rules",
		usage:   "[ID...]",
		summary: "list the rules, or explain one",
		run:     (*run).rules,
		formats: []string{"text", "json"},
		refuses: []string{"fix", "diff", "against"},
		help: page{
			before: `matrixvet rules lists the kinds of fault that matrixvet finds. Given a rule's id,
it explains that rule with an example.

Usage:
  matrixvet rules [flags] [ID...]
`,
			flags: "format output",
			after: `
Examples:
  matrixvet rules merged-entry
`,
		},
	}
}

func (r *run) rules(context.Context) error {
	var named []*rule.Rule
	for _, id := range r.args {
		named = append(named, rule.ByID(id))
		if rule.ByID(id) == nil {
			return fmt.Errorf("unknown rule %q%s", id, suggest.DidYouMean(id, rule.IDs()))
		}
	}
	return r.emit(func(w io.Writer) {
		switch {
		case r.format == "json" && named == nil:
			report.RulesJSON(w, rule.All)
		case r.format == "json":
			report.RulesJSON(w, named)
		case named == nil:
			report.RuleList(w)
		default:
			for _, own := range named {
				fmt.Fprint(w, report.RulePage(own))
			}
		}
	})
}
