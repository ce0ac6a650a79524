package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/matrixvet/matrixvet/internal/ask/lifecycle"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/tell/report"
)

func coverageCommand() command {
	return command{
		name:    "coverage",
		usage:   "[flags] [PATH...]",
		summary: "show which versions are tested, promised and supported",
		run:     (*run).coverage,
		formats: []string{"text", "markdown", "json"},
		refuses: []string{"fix", "diff"},
		help: page{
			before: `matrixvet coverage prints a grid for each language, with its versions down and the
systems across. It shows what the workflows test, what the manifests promise, and
when each series ends. The dates come from endoflife.date.

Usage:
  matrixvet coverage [flags] [PATH...]
` + aboutPaths,
			flags: "format output against offline mirror timeout stdin-filename",
			reworded: map[string]string{
				"against": "in the text form, also say what differs from `BASE`",
				"offline": "use no network, so show no end dates",
			},
			after: `
Examples:
  matrixvet coverage                     show the grids
  matrixvet coverage --format markdown   make them ready for a README or an issue
`,
		},
	}
}

func (r *run) coverage(ctx context.Context) error {
	plans, err := r.prepare(ctx)
	if err != nil {
		return err
	}
	broken := r.unparsed(plans.now, "counted")
	table := coverage.Of(plans.now)
	var lists lifecycle.Lists
	if !r.offline {
		r.checker.Verifier.Within(ctx, func(ctx context.Context) {
			lists = lifecycle.Ask(ctx, r.checker.Web, table.Languages(), r.now())
		})
	}
	err = r.emit(func(w io.Writer) {
		report.CoverageFormats[r.format](w, table, lists)
		if r.against != "" && r.format == "text" {
			fmt.Fprintln(w)
			report.Comparison(w, compare.Workflows(plans.now, plans.earlier))
		}
	})
	return cmp.Or(err, broken)
}
