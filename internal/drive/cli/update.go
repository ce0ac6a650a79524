package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/matrixvet/matrixvet/internal/drive/update"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/tell/actions"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
	"github.com/matrixvet/matrixvet/internal/tell/report"
)

// updateOptions are the flags that only update has.
type updateOptions struct{}

func validateUpdate(o *options) error {
	switch {
	case slices.Contains(o.args, "-") && !o.diff:
		return errReadOnlyInput
	case o.offline:
		return errors.New("update needs the registry, so it does not go with --offline")
	}
	return nil
}

func updateCommand() command {
	return command{
		name:     "update",
		usage:    "[flags] [PATH...]",
		summary:  "move kindest/node versions to their newest patch",
		run:      (*run).update,
		formats:  []string{"text"},
		refuses:  []string{"fix", "against"},
		validate: validateUpdate,
		help: page{
			before: `matrixvet update moves each kindest/node version to the newest published patch of
its minor version, such as v1.33.7 to v1.33.12. It leaves a version alone, and says
why, if the edit would change anything else.

Usage:
  matrixvet update [flags] [PATH...]
` + aboutPaths,
			flags: "diff output mirror allow-host timeout stdin-filename",
			after: `
Examples:
  matrixvet update --diff   show the edits
  matrixvet update          make them
`,
		},
	}
}

func (r *run) update(ctx context.Context) error {
	_, err := r.runUpdate(ctx)
	return err
}

func (r *run) runUpdate(ctx context.Context) (*update.Result, error) {
	plans, err := r.load(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.guardOutput(); err != nil {
		return nil, err
	}
	broken := r.unparsed(plans.now, "updated")
	r.connect()
	result, err := update.Plan(ctx, &r.checker, plans.now)
	if err != nil {
		return nil, err
	}
	if r.diff {
		report.Update(r.Stderr, result, false)
		return result, cmp.Or(r.emitPatch(fix.Patch(result.Changes)), broken)
	}
	if err := r.write(result.Changes, "updated"); err != nil {
		return nil, err
	}
	if r.output != "" {
		report.Update(r.Stderr, result, true)
	}
	return result, cmp.Or(r.emit(func(w io.Writer) { report.Update(w, result, true) }), broken)
}

func (r *run) updateAction(ctx context.Context, a *actions.Action) error {
	updated, err := r.runUpdate(ctx)
	if updated == nil {
		return err
	}
	return cmp.Or(setOutputs(a, &result.Result{}), a.AddStepSummary(report.UpdateSummary(updated, !r.diff)), err)
}
