package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/matrixvet/matrixvet/internal/drive/update"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/upkeep"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/tell/actions"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
	"github.com/matrixvet/matrixvet/internal/tell/report"
)

// updateOptions are the flags that only update has.
type updateOptions struct {
	add, drop       []string
	series, runners bool
}

func updateFlags(f *pflag.FlagSet, o *options) {
	f.StringArrayVar(&o.add, "add", nil, "add `TOOL@SERIES`, such as python@3.14, to the lists; may be repeated")
	f.StringArrayVar(&o.drop, "drop", nil, "take `TOOL@SERIES` out of the lists; may be repeated")
	f.BoolVar(&o.series, "series", false, "add the new series, and drop the ended ones that are not promised")
	f.BoolVar(&o.runners, "runners", false, "move retired runner labels to their successors")
}

func (o updateOptions) editsLists() bool { return len(o.add)+len(o.drop) > 0 || o.series || o.runners }

func (o updateOptions) request() (update.Request, error) {
	var errs []error
	versions := func(flag string, texts []string) (all []upkeep.Version) {
		for _, text := range texts {
			v, err := upkeep.ParseVersion(text)
			if err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", flag, err))
			} else {
				all = append(all, v)
			}
		}
		return all
	}
	request := update.Request{Add: versions("--add", o.add), Drop: versions("--drop", o.drop), Series: o.series, Runners: o.runners}
	for _, v := range request.Add {
		if slices.Contains(request.Drop, v) {
			errs = append(errs, fmt.Errorf("%s is given to both --add and --drop", v))
		}
	}
	return request, errors.Join(errs...)
}

func validateUpdate(o *options) error {
	switch {
	case slices.Contains(o.args, "-") && !o.diff:
		return errReadOnlyInput
	case o.offline && o.series:
		return errors.New("--series needs the list of releases, so it does not go with --offline")
	case o.offline && !o.editsLists():
		return errors.New("update needs the registry, so it does not go with --offline")
	}
	_, err := o.request()
	return err
}

func updateCommand() command {
	return command{
		name:     "update",
		usage:    "[flags] [PATH...]",
		summary:  "keep the lists of versions and runners current",
		run:      (*run).update,
		formats:  []string{"text"},
		refuses:  []string{"fix", "against"},
		ownFlags: updateFlags,
		validate: validateUpdate,
		help: page{
			before: `matrixvet update moves the lists of versions and runners on, and keeps every other
byte. It tries each edit first, and refuses one that would bring an error or change
what else is tested. With none of --add, --drop, --series and --runners, it takes
each kindest/node version to its newest patch, such as v1.33.7 to v1.33.12.

Usage:
  matrixvet update [flags] [PATH...]
` + aboutPaths,
			flags: "diff output offline mirror allow-host timeout stdin-filename",
			after: `
Examples:
  matrixvet update --add python@3.14 --drop python@3.9
  matrixvet update --series --runners --diff   show the edits
  matrixvet update                             move kindest/node patches
`,
		},
	}
}

func (r *run) planUpdate(ctx context.Context, workflows []*plan.Workflow) (*upkeep.Result, error) {
	if !r.editsLists() {
		return update.Patches(ctx, &r.checker, workflows)
	}
	request, err := r.request()
	if err != nil {
		return nil, err
	}
	request.Today = r.now()
	return update.Lists(ctx, &r.checker, r.checker.Follow(ctx, workflows), request)
}

func (r *run) update(ctx context.Context) error {
	_, err := r.runUpdate(ctx)
	return err
}

func (r *run) runUpdate(ctx context.Context) (*upkeep.Result, error) {
	plans, err := r.load(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.guardOutput(); err != nil {
		return nil, err
	}
	broken := r.unparsed(plans.now, "updated")
	r.connect()
	result, err := r.planUpdate(ctx, plans.now)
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
	changed := a.SetOutput("changed", strconv.FormatBool(len(updated.Changes) > 0))
	return cmp.Or(changed, setOutputs(a, &result.Result{}), a.AddStepSummary(report.UpdateSummary(updated, !r.diff)), err)
}
