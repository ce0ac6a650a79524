package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/explain"
	"github.com/matrixvet/matrixvet/internal/tell/report"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// jobsOptions are the flags that only jobs has.
type jobsOptions struct {
	onlyJobs []string
	explain  bool
}

func jobsFlags(f *pflag.FlagSet, o *options) {
	f.StringArrayVar(&o.onlyJobs, "job", nil, "list the jobs with this id, or explain the job of this `NAME`; may be repeated")
	f.BoolVar(&o.explain, "explain", false, "show how each image was found and what could not be followed")
}

func jobsCommand() command {
	return command{
		name:     "jobs",
		usage:    "[flags] [PATH...]",
		summary:  "list the jobs that each matrix starts",
		run:      (*run).jobs,
		formats:  []string{"text", "json"},
		refuses:  []string{"fix", "diff"},
		ownFlags: jobsFlags,
		help: page{
			before: `matrixvet jobs lists the jobs that each matrix starts. It shows each job's runner,
values, tool versions and images. It uses no network.

Usage:
  matrixvet jobs [flags] [PATH...]
` + aboutPaths,
			flags: "format output against stdin-filename",
			reworded: map[string]string{
				"against": "list only what differs from `BASE`, a git revision or a folder",
			},
			after: `
Examples:
  matrixvet jobs --job test              list the jobs of one matrix
  matrixvet jobs --job 'test (3.12)'     explain the job that GitHub shows as that
  matrixvet jobs --explain               show how each value becomes an image
  matrixvet jobs --against origin/main   show what this branch stops testing
`,
		},
	}
}

func (r *run) jobs(ctx context.Context) error {
	plans, err := r.load(ctx)
	if err != nil {
		return err
	}
	broken := r.unparsed(plans.now, "listed")
	for _, w := range plans.now {
		for _, e := range w.Limits {
			fmt.Fprintln(r.Stderr, safe.Text(fmt.Sprintf("matrixvet: not all listed: %s:%d: %v", e.At.File.Name, e.At.Line(), e.Limit)))
		}
	}
	choice, err := r.chosenJobs(plans)
	if err != nil {
		return err
	}
	var comparison *compare.Comparison
	if r.against != "" {
		comparison = compare.Workflows(plans.now, plans.earlier, choice.AllIDs()...)
	}
	err = r.emit(func(w io.Writer) {
		switch {
		case r.format == "json":
			report.JobsJSON(w, plans.now, comparison, r.explain, choice)
		case comparison != nil:
			report.Comparison(w, comparison)
		default:
			report.Jobs(w, plans.now, r.explain, choice)
		}
	})
	return cmp.Or(err, broken)
}

// chosenJobs reads each --job as an id, or else as a name that GitHub shows.
func (r *run) chosenJobs(p plans) (choice report.JobChoice, err error) {
	var ids []string
	for _, w := range slices.Concat(p.now, p.earlier) {
		for _, job := range w.Jobs {
			ids = append(ids, job.ID)
		}
	}
	for _, wanted := range r.onlyJobs {
		if slices.ContainsFunc(ids, func(id string) bool { return strings.EqualFold(id, wanted) }) {
			choice.IDs = append(choice.IDs, wanted)
			continue
		}
		named := explain.Named(p.now, wanted)
		if named == nil {
			hint := suggest.DidYouMean(wanted, append(ids, explain.Names(p.now)...))
			return choice, fmt.Errorf("no job has the id or name %q%s", wanted, cmp.Or(hint, "; `matrixvet jobs` lists them"))
		}
		choice.Named = append(choice.Named, named...)
	}
	return choice, nil
}
