package update

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/lifecycle"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/judge/upkeep"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
	"github.com/matrixvet/matrixvet/registry"
)

// state is the workflows after some steps.
type state struct {
	workflows []*plan.Workflow
	table     *coverage.Table
	// checked is nil until an edit is tried.
	checked *result.Result
	// changes are those of the last step, and warnings the findings that it brings.
	changes  []source.Change
	warnings []*rule.Finding
}

func stateOf(workflows []*plan.Workflow) *state {
	return &state{workflows: workflows, table: coverage.Of(workflows)}
}

// unanswered is the failure of a host to say what exists.
type unanswered struct{ error }

// try plans and checks the workflows as they would be after some edits, which may change the table only for one version.
func (e *editor) try(ctx context.Context, edits []source.Edit, meant upkeep.Version) (*state, error) {
	fixes := slices.Collect(slices.Chunk(edits, 1))
	changes, applied := fix.Apply(fixes)
	if slices.Contains(applied, false) || slices.ContainsFunc(changes, func(c source.Change) bool { return !c.Parses() }) {
		return nil, refusal("its text cannot be edited on its own")
	}
	for _, change := range changes {
		if e.IgnoresPath(e.now.workflows[0], change.File) {
			return nil, refusal("it is written in " + change.File.Name + ", which the config ignores")
		}
	}
	workflows, err := e.Replan(e.now.workflows, changes)
	if err != nil {
		return nil, err
	}
	after := stateOf(e.Follow(ctx, workflows))
	after.changes = changes
	if clause := upkeep.OtherChange(e.now.table, after.table, meant); clause != "" {
		return nil, refusal(clause)
	}
	if e.now.checked == nil {
		e.now.checked = e.Survey(ctx, e.now.workflows)
	}
	after.checked = e.Survey(ctx, after.workflows)
	if err := newlyUnverified(e.now.checked, after.checked); err != nil {
		return nil, err
	}
	compare.MarkOld(after.checked.Findings, e.now.checked.Findings)
	for _, f := range after.checked.Findings {
		switch {
		// A condition that names a dropped version is listed, and left for a person.
		case f.Old || f.Severity == rule.Notice || f.Rule.ID == "dead-condition":
		case f.Severity == rule.Error || f.Rule.Online:
			return nil, refusal(fmt.Sprintf("%s:%d: %s [%s]", f.Span.File.Name, f.Span.Line(), f.Message, f.Rule.ID))
		default:
			after.warnings = append(after.warnings, f)
		}
	}
	return after, nil
}

// newlyUnverified fails where the edits need a version or an image of which no host would say whether it exists.
func newlyUnverified(before, after *result.Result) error {
	for _, tool := range after.Tools {
		if tool.Status == verify.Unverified && !slices.Contains(before.Tools, tool) {
			return fmt.Errorf("the list of versions that would have %s %s could not be read", knowledge.Title(tool.Tool), tool.Asked)
		}
	}
	for _, image := range after.Images {
		if image.Status == verify.Unverified && !slices.Contains(before.Images, image) {
			return fmt.Errorf("the registry did not say whether %s exists", image.Ref)
		}
	}
	return nil
}

// checkAdded makes sure that a job gets the new version, and that someone vouches for it where that can be asked.
func (e *editor) checkAdded(ctx context.Context, after *state, v upkeep.Version) error {
	isNew := func(run coverage.Run) bool { return run.Language == v.Language && run.Series == v.Series }
	if !slices.ContainsFunc(after.table.Runs, isNew) {
		return refusal("no job would run it, though the lists would name it")
	}
	published := slices.ContainsFunc(after.checked.Tools, func(tool result.Tool) bool {
		series, _ := v.Language.Series(tool.Asked)
		return tool.Status == verify.Found && tool.Tool == v.Language.ID && series == v.Series
	}) || slices.ContainsFunc(after.checked.Images, func(image result.Image) bool {
		return image.Status == verify.Found && !slices.Contains(e.now.checked.Images, image)
	})
	switch {
	case published:
	case e.Verifier == nil:
		e.note("Offline, it was not checked that %s exists.", v)
	default:
		list := e.lifecycles(ctx, v.Language)[v.Language]
		if list.Err != nil {
			return fmt.Errorf("it could not be checked that it exists: %w", list.Err)
		}
		if list.Of(v.Series).Life == lifecycle.Unknown {
			e.note("%s does not list %s, so it may not be released.", lifecycle.Host, v)
		}
	}
	return nil
}

// pin finds the release to write into a list whose versions name their patch.
func (e *editor) pin(ctx context.Context, v upkeep.Version, like coverage.Run) (pin upkeep.Pin, err error) {
	node := slices.IndexFunc(like.Images, func(image *plan.Image) bool { return image.IsNode() })
	isNode := node >= 0 && v.Language == knowledge.Kubernetes
	switch first, isFirst := strings.CutPrefix(strings.TrimLeft(like.Version.String(), "v~"), like.Series); {
	case !isNode && isFirst && strings.Trim(first, ".0") == "":
		// A list of first releases stays one.
		return upkeep.Pin{Numbers: v.Series + first}, nil
	case e.Verifier == nil:
		return pin, errors.New("the list names patches, and offline the newest is not known")
	case isNode:
		e.Verifier.Within(ctx, func(ctx context.Context) { pin, err = e.pinNode(ctx, v, like.Images[node].Reference) })
		return pin, err
	}
	list := e.lifecycles(ctx, v.Language)[v.Language]
	if list.Err != nil {
		return pin, unanswered{fmt.Errorf("its newest patch is not known: %w", list.Err)}
	}
	latest, ok := version.Parse(list.Of(v.Series).Latest)
	if !ok {
		return pin, errors.New("the list names patches, and " + lifecycle.Host + " has none of this series")
	}
	return upkeep.Pin{Numbers: strings.TrimSuffix(latest.Text, latest.Variant)}, nil
}

func (e *editor) pinNode(ctx context.Context, v upkeep.Version, like registry.Reference) (upkeep.Pin, error) {
	tags, err := e.Verifier.Tags(ctx, like)
	if err != nil {
		return upkeep.Pin{}, unanswered{fmt.Errorf("the list of tags could not be read (%w)", err)}
	}
	newest, found := version.NewestPatch(v.Series, tags)
	if !found {
		return upkeep.Pin{}, errors.New("kind has published no node image of it")
	}
	pin := upkeep.Pin{Numbers: strings.TrimPrefix(newest.Text, newest.Prefix), OldDigest: like.Digest}
	if like.Digest == "" {
		return pin, nil
	}
	pin.Digest, err = e.Verifier.Digest(ctx, registry.Reference{Host: like.Host, Repository: like.Repository, Tag: newest.Text})
	if err != nil {
		return pin, unanswered{err}
	}
	return pin, nil
}

// accept makes a state that was tried the present one.
func (e *editor) accept(after *state, step upkeep.Step) {
	for _, change := range after.changes {
		total := e.changes[change.File.Name]
		e.changes[change.File.Name] = source.Change{File: cmp.Or(total.File, change.File), Saved: change.Saved}
		for _, edit := range change.Edits {
			// An edit that removes lines starts at the end of the line before them.
			if strings.HasPrefix(edit.Span.Text(), "\n") {
				edit.Span.Start++
			}
			step.Places = append(step.Places, edit.Span)
		}
	}
	step.Places = upkeep.DistinctLines(step.Places)
	for _, f := range after.warnings {
		e.note("This brings a warning: %s:%d: %s [%s]", f.Span.File.Name, f.Span.Line(), f.Message, f.Rule.ID)
	}
	e.now, e.result.Steps = after, append(e.result.Steps, step)
}
