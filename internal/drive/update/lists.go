// Package update plans the edits of the command update, and tries each before it is written.
package update

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/lifecycle"
	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/judge/impact"
	"github.com/matrixvet/matrixvet/internal/judge/upkeep"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// Request is what is to change in the lists.
type Request struct {
	Add, Drop       []upkeep.Version
	Series, Runners bool
	// Today decides which series have ended.
	Today time.Time
}

// refusal is the reason why one edit is not made. Any other error ends the update.
type refusal string

func (r refusal) Error() string { return string(r) }

// editor makes one step after another in memory. Each starts from what the last one left.
type editor struct {
	*check.Checker
	today   time.Time
	now     *state
	changes map[string]source.Change
	result  upkeep.Result
}

// Lists works out a request. It fails if a version that the request names is refused, or a
// host does not answer. What Series and Runners find and cannot change is left, with the reason.
func Lists(ctx context.Context, checker *check.Checker, workflows []*plan.Workflow, request Request) (*upkeep.Result, error) {
	e := &editor{Checker: checker, today: request.Today, now: stateOf(workflows), changes: map[string]source.Change{}}
	if err := e.edit(ctx, request); err != nil {
		return nil, fmt.Errorf("nothing was changed: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(e.changes)) {
		if change := e.changes[name]; change.Saved != change.File.Saved {
			e.result.Changes = append(e.result.Changes, change)
		}
	}
	return &e.result, nil
}

// edit moves runners first, so that versions are asked about for those that will run. It adds before it drops, so that no list runs empty.
func (e *editor) edit(ctx context.Context, request Request) error {
	if request.Runners {
		if err := e.moveRunners(ctx); err != nil {
			return err
		}
	}
	for _, v := range request.Add {
		if err := e.add(ctx, v); err != nil {
			return fmt.Errorf("%s cannot be added: %w", v, err)
		}
	}
	if request.Series {
		if err := e.followSeries(ctx); err != nil {
			return err
		}
	}
	for _, v := range request.Drop {
		if err := e.drop(ctx, v); err != nil {
			return fmt.Errorf("%s cannot be dropped: %w", v, err)
		}
	}
	return nil
}

func (e *editor) add(ctx context.Context, v upkeep.Version) error {
	edits, err := upkeep.Add(e.now.table, v, func(like coverage.Run) (upkeep.Pin, error) { return e.pin(ctx, v, like) })
	switch {
	case errors.As(err, new(unanswered)):
		return err
	case err != nil:
		return refusal(err.Error())
	case edits == nil:
		e.note("The lists have %s already.", v)
		return nil
	}
	after, err := e.try(ctx, edits, v)
	if err != nil {
		return err
	}
	if err := e.checkAdded(ctx, after, v); err != nil {
		return err
	}
	for _, sentence := range upkeep.LeftAfterAdding(e.now.table, after.table, v) {
		e.note("%s", sentence)
	}
	e.accept(after, upkeep.Step{Done: "added " + v.String(), Wanted: "add " + v.String()})
	return nil
}

func (e *editor) drop(ctx context.Context, v upkeep.Version) error {
	edits := upkeep.Drop(e.now.table, v)
	if edits == nil {
		e.leaveUnlisted(v)
		return nil
	}
	after, err := e.try(ctx, edits, v)
	if err != nil {
		return err
	}
	// An entry that goes may have been the only one with some system, database or library.
	for _, lost := range compare.Workflows(after.workflows, e.now.workflows).Dropped {
		if lost.Tool != v.Language.ID {
			e.note("Dropping %s also stops testing %s.", v, lost)
		}
	}
	e.accept(after, upkeep.Step{Done: "dropped " + v.String(), Wanted: "drop " + v.String(), StillNamed: upkeep.StillNaming(after.table, v)})
	return nil
}

func (e *editor) leaveUnlisted(v upkeep.Version) {
	const reason = "no list has it beside another version"
	if named := upkeep.StillNaming(e.now.table, v); len(named) > 0 {
		e.result.Steps = append(e.result.Steps, upkeep.Step{Wanted: "drop " + v.String(), Left: reason, StillNamed: named})
	} else {
		e.note("No list has %s.", v)
	}
}

func (e *editor) lifecycles(ctx context.Context, languages ...*knowledge.Language) (lists lifecycle.Lists) {
	e.Verifier.Within(ctx, func(ctx context.Context) { lists = lifecycle.Ask(ctx, e.Web, languages, e.today) })
	return lists
}

func (e *editor) followSeries(ctx context.Context) error {
	languages := upkeep.Listed(e.now.table)
	if len(languages) == 0 {
		e.note("No list of tested versions was found; `matrixvet coverage` shows what is tested.")
	}
	lists := e.lifecycles(ctx, languages...)
	for _, language := range languages {
		if err := lists[language].Err; err != nil {
			return fmt.Errorf("the series of %s are not known: %w", language.Title, err)
		}
		add, drop := upkeep.Due(e.now.table, language, lists[language])
		for _, v := range add {
			if err := e.leaveIfRefused("add "+v.String(), e.add(ctx, v)); err != nil {
				return err
			}
		}
		for _, v := range drop {
			if err := e.leaveIfRefused("drop "+v.String(), e.drop(ctx, v)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *editor) leaveIfRefused(wanted string, err error) error {
	if errors.As(err, new(refusal)) {
		e.result.Steps = append(e.result.Steps, upkeep.Step{Wanted: wanted, Left: err.Error()})
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot %s: %w", wanted, err)
	}
	return nil
}

func (e *editor) moveRunners(ctx context.Context) error {
	for _, label := range upkeep.RetiredLabels(e.now.table) {
		successor := runner.Retired[label].Successor
		moves := upkeep.MoveRunner(e.now.table, label, successor)
		wanted := slices.DeleteFunc(slices.Clone(moves), func(m *upkeep.RunnerMove) bool { return m.Left != "" })
		// Each set that passes holds the one before it, so the last is the one to keep.
		var passed *state
		var trouble error
		for i, effect := range check.Sift(wanted, func(some []*upkeep.RunnerMove) string {
			after, err := e.tryRunners(ctx, some)
			if err == nil {
				passed = after
				return ""
			}
			if !errors.As(err, new(refusal)) {
				trouble = cmp.Or(trouble, err)
			}
			return err.Error()
		}) {
			wanted[i].Left = effect
		}
		what := label + " to " + successor
		if trouble != nil {
			return fmt.Errorf("cannot move %s: %w", what, trouble)
		}
		if passed != nil {
			e.accept(passed, upkeep.Step{Done: "moved " + what, Wanted: "move " + what})
		}
		for _, m := range moves {
			if m.Left != "" {
				e.result.Steps = append(e.result.Steps, upkeep.Step{Wanted: "move " + what, Left: m.Left, Places: []source.Span{m.At}})
			}
		}
	}
	return nil
}

func (e *editor) tryRunners(ctx context.Context, moves []*upkeep.RunnerMove) (*state, error) {
	var edits []source.Edit
	for _, m := range moves {
		edits = append(edits, m.Edits...)
	}
	after, err := e.try(ctx, edits, upkeep.Version{})
	if err != nil {
		return nil, err
	}
	if effect := impact.Of(impact.Move, edits, e.now.workflows, after.workflows); effect != "" {
		return nil, refusal(effect)
	}
	return after, nil
}

func (e *editor) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(e.result.Notes, note) {
		e.result.Notes = append(e.result.Notes, note)
	}
}
