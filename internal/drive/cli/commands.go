package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/update"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
	"github.com/matrixvet/matrixvet/internal/tell/report"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

func (r *run) check(ctx context.Context) error {
	if r.diff && r.format != "text" {
		return errors.New("--diff prints a patch, so it does not go with --format")
	}
	result, err := r.result(ctx, r.diff)
	if err != nil {
		return err
	}
	if !r.diff {
		return r.conclude(result)
	}
	if err := r.emitPatch(fix.Patch(result.Fixes)); err != nil {
		return err
	}
	report.Withheld(r.Stderr, result.Findings)
	fmt.Fprintf(r.Stderr, "matrixvet: %s, %d with a safe fix\n", rule.Count(len(result.Findings), "finding"), result.Totals().Fixable)
	return r.verdict(result)
}

// result checks the workflows. After --fix, it holds what remains.
func (r *run) result(ctx context.Context, wantPatch bool) (*check.Result, error) {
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

func (r *run) resultOf(ctx context.Context, plans plans, wantPatch bool) (*check.Result, error) {
	result := r.checker.Check(ctx, plans.now)
	if r.fix || wantPatch {
		fixed, err := r.checker.Fix(ctx, result)
		if err != nil {
			return nil, err
		}
		if result.Fixes = fixed.Fixes; r.fix && ctx.Err() == nil {
			if err := r.write(fixed.Fixes, "fixed"); err != nil {
				return nil, err
			}
			// Only the text report lists the edits itself.
			if r.format != "text" || r.output != "" {
				report.Edits(r.Stderr, fixed.Fixes)
			}
			result, fixed.Written = fixed, true
		}
	}
	if r.against != "" {
		r.checker.Compare(result, plans.earlier)
	}
	return result, nil
}

func (r *run) write(changes []fix.Change, verb string) error {
	for _, change := range changes {
		if err := fix.Write(change); err != nil {
			return err
		}
		fmt.Fprintln(r.Stderr, safe.Text("matrixvet: "+verb+" "+change.File.Name))
	}
	return nil
}

func (r *run) finish(result *check.Result) error {
	if err := r.emit(func(w io.Writer) { report.Formats[r.format](w, result, r.reportOptions()) }); err != nil {
		return err
	}
	return r.verdict(result)
}

// conclude is finish for a person, who sees the last line even where the report goes to a file.
func (r *run) conclude(result *check.Result) error {
	err := r.finish(result)
	if r.output != "" && (err == nil || errors.Is(err, errFindings)) {
		fmt.Fprintln(r.Stderr, report.LastLine(result))
	}
	return err
}

func (r *run) verdict(result *check.Result) error {
	if result.Fails(r.failsFrom()) {
		return errFindings
	}
	return nil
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
	if err := r.knownJobs(slices.Concat(plans.now, plans.earlier)); err != nil {
		return err
	}
	var comparison *compare.Comparison
	if r.against != "" {
		comparison = compare.Workflows(plans.now, plans.earlier, r.onlyJobs...)
	}
	err = r.emit(func(w io.Writer) {
		switch {
		case r.format == "json":
			report.JobsJSON(w, plans.now, comparison, r.explain, r.onlyJobs...)
		case comparison != nil:
			report.Comparison(w, comparison)
		default:
			report.Jobs(w, plans.now, r.explain, r.onlyJobs...)
		}
	})
	return cmp.Or(err, broken)
}

// knownJobs fails for a --job that names no job.
func (r *run) knownJobs(workflows []*plan.Workflow) error {
	var ids []string
	for _, w := range workflows {
		for _, job := range w.Jobs {
			ids = append(ids, job.ID)
		}
	}
	for _, wanted := range r.onlyJobs {
		if !slices.ContainsFunc(ids, func(id string) bool { return strings.EqualFold(id, wanted) }) {
			return fmt.Errorf("no job has the id %q%s", wanted, cmp.Or(suggest.DidYouMean(wanted, ids), "; a job's id is its key under `jobs:`"))
		}
	}
	return nil
}

// unparsed names the workflows that a command had to leave out. They are findings.
func (r *run) unparsed(workflows []*plan.Workflow, verb string) (err error) {
	for _, w := range workflows {
		if w.Err == nil {
			continue
		}
		if fmt.Fprintln(r.Stderr, safe.Text("matrixvet: not "+verb+": "+w.Err.Error())); r.failsFrom() <= rule.Error {
			err = errFindings
		}
	}
	return err
}

func (r *run) images(ctx context.Context) error {
	if len(r.args) == 0 {
		return errors.New("name the images to check, or - to read them from standard input")
	}
	name, lines := "<arguments>", slices.Clone(r.args)
	if i := slices.Index(lines, "-"); i >= 0 {
		content, err := r.readStdin()
		if err != nil {
			return err
		}
		if len(content) > limit.FileSize.Max {
			return fmt.Errorf("standard input is %w", limit.FileSize)
		}
		name, lines[i] = "<stdin>", content
	}
	r.connect()
	list := plan.OfReferences(source.NewFile(name, name, strings.Join(lines, "\n")))
	return r.conclude(r.checker.Survey(ctx, []*plan.Workflow{list}))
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

func (r *run) rules(context.Context) error {
	var named []*rule.Rule
	for _, id := range r.args {
		if named = append(named, rule.ByID(id)); rule.ByID(id) == nil {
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
