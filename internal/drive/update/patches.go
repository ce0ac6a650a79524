package update

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/judge/impact"
	"github.com/matrixvet/matrixvet/internal/judge/retag"
	"github.com/matrixvet/matrixvet/internal/judge/upkeep"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
	"github.com/matrixvet/matrixvet/registry"
)

// Patches moves kindest/node versions to the newest published patch of their minor. It asks the
// registry, since kind publishes few of Kubernetes' patches, and fails unless every question is answered.
func Patches(ctx context.Context, checker *check.Checker, workflows []*plan.Workflow) (result *upkeep.Result, err error) {
	u := patcher{Checker: checker, workflows: workflows, Patches: &upkeep.Patches{}, moveOf: map[*plan.Image]*upkeep.Move{}}
	result = &upkeep.Result{Patches: u.Patches}
	checker.Verifier.Within(ctx, func(ctx context.Context) { err = u.findMoves(ctx) })
	if err != nil {
		return nil, fmt.Errorf("nothing was changed: %w", err)
	}
	wanted := slices.DeleteFunc(slices.Clone(u.Moves), func(m *upkeep.Move) bool { return m.Left != "" })
	if len(wanted) == 0 {
		return result, nil
	}
	for i, effect := range check.Sift(wanted, func(moves []*upkeep.Move) string { return u.effectOf(ctx, moves) }) {
		wanted[i].Left = effect
	}
	result.Changes, _ = fix.Apply(editsOf(slices.DeleteFunc(wanted, func(m *upkeep.Move) bool { return m.Left != "" })))
	return result, nil
}

type patcher struct {
	*check.Checker
	*upkeep.Patches
	workflows []*plan.Workflow
	moveOf    map[*plan.Image]*upkeep.Move
}

func (u *patcher) findMoves(ctx context.Context) error {
	var tags []string
	var newestInUse version.Version
	for _, w := range u.workflows {
		for image := range w.Images() {
			own, _ := version.Parse(image.Reference.Tag)
			if !image.IsNode() || image.Route == images.Inferred || image.MayBeBuilt.File != nil || own.Minor() == "" || own.Variant != "" {
				continue
			}
			var err error
			tags, err = u.Verifier.Tags(ctx, image.Reference)
			if err != nil {
				return fmt.Errorf("the list of tags could not be read (%w)", err)
			}
			u.Traced++
			if own.Compare(newestInUse) > 0 {
				newestInUse = own
			}
			to, err := u.target(ctx, image.Reference, own, tags)
			if err != nil {
				return err
			}
			if _, published := version.NewestPatch(own.Minor(), tags); to != image.Reference || !published && to.Digest == "" {
				u.add(w, image, to)
			}
		}
	}
	u.NewerMinors = newerMinors(newestInUse, tags)
	return nil
}

// target returns what a reference should become.
func (u *patcher) target(ctx context.Context, ref registry.Reference, own version.Version, tags []string) (registry.Reference, error) {
	newest, found := version.NewestPatch(own.Minor(), tags)
	pinned := ref.Digest != ""
	// A pin past the list is of a tag that has been withdrawn, and still works.
	if !found || newest.Text == ref.Tag || pinned && own.Compare(newest) >= 0 {
		return ref, nil
	}
	to := registry.Reference{Host: ref.Host, Repository: ref.Repository, Tag: newest.Text}
	digest, err := u.Verifier.Digest(ctx, to)
	if pinned {
		// Beside a digest the tag is only a label, so it keeps its form.
		to.Digest, to.Tag = digest, ref.Tag
		if len(own.Numbers) > 2 {
			to.Tag = own.Prefix + strings.TrimPrefix(newest.Text, newest.Prefix)
		}
	}
	return to, err
}

func (u *patcher) add(w *plan.Workflow, image *plan.Image, to registry.Reference) {
	move := &upkeep.Move{At: image.At, From: image.Reference, To: to}
	tagStart, tagEnd := image.TagRange()
	digestStart, digestEnd := image.DigestRange()
	if part, ok := plan.Blame(image.Ref, tagStart, tagEnd); ok {
		move.At = part.At
	}
	change := func(start, end int, wanted string) {
		if image.Ref.String()[start:end] == wanted {
			return
		}
		edits := retag.Edits(image.Leg, image.Ref, start, end, wanted)
		move.Edits = append(move.Edits, edits...)
		if len(edits) == 0 {
			move.Left = "it is not written in one place"
		}
	}
	change(tagStart, tagEnd, to.Tag)
	change(digestStart, digestEnd, to.Digest)
	if u.IgnoresPath(w, move.At.File) {
		return
	}
	if at, ok := retag.Compared(image.Leg, image.Ref.Key(), move.Edits); ok {
		move.Left = fmt.Sprintf("%s:%d tests for it", at.File.Name, at.Line())
	}
	if to == image.Reference {
		move.Left = "no patch of this minor version is published"
	}
	if hasSiblingPatch(image) {
		move.Left = "the job tests several patches of this minor version"
	}
	i := slices.IndexFunc(u.Moves, func(m *upkeep.Move) bool { return m.At == move.At && m.From == move.From })
	if i < 0 {
		i, u.Moves = len(u.Moves), append(u.Moves, move)
	} else {
		u.Moves[i].Edits = append(u.Moves[i].Edits, move.Edits...)
		u.Moves[i].Left = cmp.Or(move.Left, u.Moves[i].Left)
	}
	u.moveOf[image] = u.Moves[i]
}

func hasSiblingPatch(image *plan.Image) bool {
	tag := image.Reference.Tag
	for _, leg := range image.Leg.Root().Job.Legs {
		for _, other := range leg.AllImages() {
			if other.IsNode() && other.Reference.Tag != tag && version.MinorOf(other.Reference.Tag) == version.MinorOf(tag) {
				return true
			}
		}
	}
	return false
}

func editsOf(moves []*upkeep.Move) (fixes [][]source.Edit) {
	for _, move := range moves {
		fixes = append(fixes, move.Edits)
	}
	return fixes
}

// effectOf says what some moves would change besides their own images, or returns "".
func (u *patcher) effectOf(ctx context.Context, moves []*upkeep.Move) string {
	changes, applied := fix.Apply(editsOf(moves))
	if slices.Contains(applied, false) || slices.ContainsFunc(changes, func(c source.Change) bool { return !c.Parses() }) {
		return "its text cannot be edited on its own"
	}
	t, err := u.Try(u.workflows, editsOf(moves))
	if err != nil {
		return "the edited workflow could not be read: " + err.Error()
	}
	if effect := t.Effect(impact.Move); effect != "" {
		return effect
	}
	edits := slices.Concat(editsOf(moves)...)
	expected := nodeImages(t.Before, func(image *plan.Image) registry.Reference {
		// One move may make another, whose value names the same version.
		if move := u.moveOf[image]; move != nil && move.Left == "" && slices.Contains(edits, move.Edits[0]) {
			return move.To
		}
		return image.Reference
	})
	if !slices.Equal(expected, nodeImages(t.After, func(image *plan.Image) registry.Reference { return image.Reference })) {
		return "the edit would change other images or jobs too"
	}
	// The value may also pick another image or a tool, which must exist in the new version.
	return t.NewFault(u.Survey(ctx, t.Before), u.Survey(ctx, t.After))
}

// nodeImages lists the traced node images of each leg, after a mark for the leg.
func nodeImages(workflows []*plan.Workflow, refOf func(*plan.Image) registry.Reference) []registry.Reference {
	var refs []registry.Reference
	for _, w := range workflows {
		for leg := range w.Legs() {
			refs = append(refs, registry.Reference{})
			for _, image := range leg.Images {
				if image.IsNode() && image.Route != images.Inferred {
					refs = append(refs, refOf(image))
				}
			}
		}
	}
	return refs
}

func newerMinors(inUse version.Version, tags []string) []string {
	var newer []version.Version
	for _, tag := range tags {
		if v, _ := version.Parse(tag); v.Minor() != "" && v.Minor() != inUse.Minor() && v.Compare(inUse) > 0 {
			if newest, ok := version.NewestPatch(v.Minor(), tags); ok && newest.Text == tag {
				newer = append(newer, newest)
			}
		}
	}
	slices.SortFunc(newer, version.Version.Compare)
	texts := make([]string, len(newer))
	for i, v := range newer {
		texts[i] = v.Text
	}
	return texts
}
