package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
	"github.com/matrixvet/matrixvet/internal/tell/report"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

func checkCommand() command {
	return command{
		name:    "",
		usage:   "[flags] [PATH...]",
		summary: "check the workflows",
		run:     (*run).check,
		help: page{
			before: "matrixvet tells you when a workflow matrix will not run what you think it runs.\n",
			flags: "format output color quiet config fail-on against fix diff offline " +
				"mirror allow-host timeout repository branch stdin-filename version",
			after: `
Examples:
  matrixvet                            check this repository
  matrixvet --offline                  check it without the network
  matrixvet --diff                     show what --fix would change
  matrixvet --against origin/main      show what this branch changes, and fail only on new findings
  matrixvet jobs --explain             show how each value becomes an image, and what was not followed

To silence a finding, put "# matrixvet: ignore RULE" on its line. To turn a rule off,
use the config file, .github/matrixvet.yaml.

The exit code is 0 if the check passes, 1 if a finding fails it, and 2 if it could not be done.
`,
		},
	}
}

func (r *run) check(ctx context.Context) error {
	if r.diff && r.format != "text" {
		return errors.New("--diff prints a patch, so it does not go with --format")
	}
	found, err := r.result(ctx, r.diff)
	if err != nil {
		return err
	}
	if !r.diff {
		return r.conclude(found)
	}
	if err := r.emitPatch(fix.Patch(found.Fixes)); err != nil {
		return err
	}
	report.Withheld(r.Stderr, found.Findings)
	r.note(fmt.Sprintf("%s, %d with a safe fix", rule.Count(len(found.Findings), "finding"), found.Totals().Fixable))
	return r.verdict(found)
}

// result checks the workflows. After --fix, it holds what remains.
func (r *run) result(ctx context.Context, wantPatch bool) (*result.Result, error) {
	plans, err := r.prepare(ctx)
	if err != nil {
		return nil, err
	}
	return r.resultOf(ctx, plans, wantPatch)
}

// prepare does all that comes before a check's questions.
func (r *run) prepare(ctx context.Context) (plans, error) {
	p, err := r.load(ctx)
	if err != nil {
		return p, err
	}
	r.connect()
	both := r.checker.Follow(ctx, slices.Concat(p.now, p.earlier))
	p.now, p.earlier = slices.Clip(both[:len(p.now)]), both[len(p.now):]
	return p, r.guardOutput()
}

func (r *run) resultOf(ctx context.Context, plans plans, wantPatch bool) (*result.Result, error) {
	found := r.checker.Check(ctx, plans.now)
	if r.fix || wantPatch {
		fixed, err := r.checker.Fix(ctx, found)
		if err != nil {
			return nil, err
		}
		found.Fixes = fixed.Fixes
		if r.fix && ctx.Err() == nil {
			if err := r.write(fixed.Fixes, "fixed"); err != nil {
				return nil, err
			}
			// Only the text report lists the edits itself.
			if r.format != "text" || r.output != "" {
				report.Edits(r.Stderr, fixed.Fixes)
			}
			found, fixed.Written = fixed, true
		}
	}
	if r.against != "" {
		r.checker.Compare(found, plans.earlier)
	}
	return found, nil
}

func (r *run) finish(found *result.Result) error {
	if err := r.emit(func(w io.Writer) { report.Formats[r.format](w, found, r.reportOptions()) }); err != nil {
		return err
	}
	return r.verdict(found)
}

// conclude is finish for a person, who sees the last line even where the report goes to a file.
func (r *run) conclude(found *result.Result) error {
	err := r.finish(found)
	if r.output != "" && !r.quiet && (err == nil || errors.Is(err, errFindings)) {
		fmt.Fprintln(r.Stderr, report.LastLine(found))
	}
	return err
}

func (r *run) verdict(found *result.Result) error {
	if err := found.Crashes(); err != nil {
		return err
	}
	if found.Fails(r.failsFrom()) {
		return errFindings
	}
	return nil
}

// unparsed names the workflows that a command had to leave out. A file that is no workflow is a finding.
func (r *run) unparsed(workflows []*plan.Workflow, verb string) (err error) {
	for _, w := range workflows {
		why := whyUnread(w)
		if why == "" {
			continue
		}
		fmt.Fprintln(r.Stderr, safe.Text("matrixvet: not "+verb+": "+why))
		if r.failsFrom() <= rule.Error {
			err = errFindings
		}
	}
	return cmp.Or((&result.Result{Workflows: workflows}).Crashes(), err)
}

// whyUnread names a file and says why it is no workflow, or returns "".
func whyUnread(w *plan.Workflow) string {
	switch {
	case w.Crash != nil:
	case w.Err != nil:
		return w.Err.Error()
	case len(w.Def.Jobs) == 0 && !w.Def.IsEmpty():
		return w.File.Name + ": the file has no jobs, so it is no workflow"
	}
	return ""
}
