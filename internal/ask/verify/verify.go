// Package verify puts a plan's questions to the registries, in rounds under one
// deadline: first what exists, then what those answers call for.
package verify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/registry"
)

// Status is an image's verdict in a word.
type Status string

// The statuses.
const (
	Found      Status = "found"
	Missing    Status = "missing"
	Invalid    Status = "invalid"
	Unverified Status = "unverified"
	Skipped    Status = "skipped"
)

// Verdict is what the registry said of one reference.
type Verdict struct {
	Status Status
	// Err says why the image was not found.
	Err error
	// Nearest is the published tag to use in place of a missing one. Sure means
	// that it was picked from the whole list.
	Nearest string
	Sure    bool
	// Owner is the tag that a pinned digest was found under.
	Owner string
	// Platforms is set where it was asked for; PlatformErr, where that failed.
	Platforms   []string
	PlatformErr error
}

// Denied reports whether the repository is absent or closed to us.
func (v Verdict) Denied() bool { return causeIs(v.Err, registry.Denied) }

func causeIs(err error, cause registry.Cause) bool {
	var e *registry.Error
	return errors.As(err, &e) && e.Cause == cause
}

// Verdicts holds the answers so far. A reference that is not in it was skipped.
type Verdicts map[registry.Reference]Verdict

// Of returns the verdict on an image.
func (v Verdicts) Of(image *plan.Image) Verdict {
	if image.Invalid != nil {
		return Verdict{Status: Invalid, Err: image.Invalid}
	}
	if verdict, ok := v[image.Reference]; ok {
		return verdict
	}
	return Verdict{Status: Skipped}
}

// Want is a set of things to learn about an image.
type Want uint8

// What can be wanted. Each of the others takes in Existence.
const (
	Existence Want = 1 << iota
	// NearestTag is the tag to use in place of a missing one.
	NearestTag
	// DigestOwner is the tag that a pinned digest belongs to.
	DigestOwner
	// Platforms are those that the image is built for.
	Platforms
)

// Questions maps each reference to what is to be learnt about it.
type Questions map[registry.Reference]Want

// Add asks about each of a workflow's images, as far as what is wanted applies to it.
func (q Questions) Add(w *plan.Workflow, wanted Want) {
	for image := range w.Images() {
		applies := wanted
		if !image.NeedsPlatform() {
			applies &^= Platforms
		}
		if image.Reference.Digest == "" || image.Reference.Tag == "" {
			applies &^= DigestOwner
		}
		if image.Invalid == nil && applies != 0 {
			q[image.Reference] |= applies
		}
	}
}

// Verifier asks each question once. A nil Verifier is offline, and one with no Client only repeats its verdicts.
type Verifier struct {
	Client *registry.Client
	*web.Clock

	mutex    sync.Mutex
	verdicts Verdicts
	// asked holds what each verdict was to tell.
	asked   Questions
	open    web.Open
	digests memo.Table[registry.Reference, string]
	tags    memo.Table[string, []string]
}

// Ask returns the verdicts on these questions and on all earlier ones.
func (v *Verifier) Ask(ctx context.Context, questions Questions) Verdicts {
	if v == nil {
		return nil
	}
	if v.Client == nil {
		return v.verdicts
	}
	if v.verdicts == nil {
		v.verdicts, v.asked = Verdicts{}, Questions{}
	}
	byHost, total := map[string][]registry.Reference{}, 0
	byName := func(a, b registry.Reference) int { return strings.Compare(a.String(), b.String()) }
	for _, ref := range slices.SortedFunc(maps.Keys(questions), byName) {
		if questions[ref]&^v.asked[ref] == 0 {
			continue
		}
		v.asked[ref] |= questions[ref]
		if len(v.verdicts)+total >= limit.Images.Max {
			v.verdicts[ref] = Verdict{Status: Unverified, Err: limit.Images}
			continue
		}
		byHost[ref.Host], total = append(byHost[ref.Host], ref), total+1
	}
	v.Within(ctx, func(ctx context.Context) {
		// Each host has its own rounds, so a silent one holds up no other.
		each(slices.Collect(maps.Values(byHost)), func(refs []registry.Reference) {
			each(refs, func(ref registry.Reference) { v.record(ref, v.exists(ctx, ref)) })
			each(refs, func(ref registry.Reference) { v.record(ref, v.followUp(ctx, ref, v.asked[ref])) })
		})
	})
	return maps.Clone(v.verdicts)
}

func each[T any](items []T, f func(T)) {
	var group sync.WaitGroup
	for _, item := range items {
		group.Go(func() { f(item) })
	}
	group.Wait()
}

func (v *Verifier) record(ref registry.Reference, verdict Verdict) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.verdicts[ref] = verdict
}

func (v *Verifier) exists(ctx context.Context, ref registry.Reference) Verdict {
	switch _, err := v.Digest(ctx, ref); {
	case err == nil:
		return Verdict{Status: Found}
	case causeIs(err, registry.Missing):
		return Verdict{Status: Missing, Err: err}
	default:
		return Verdict{Status: Unverified, Err: err}
	}
}

// Digest returns an image's digest.
func (v *Verifier) Digest(ctx context.Context, ref registry.Reference) (string, error) {
	if ref.Digest != "" {
		ref.Tag = ""
	}
	defer v.open.Add(ref.Host)()
	return v.digests.Try(ref, func() (string, error) { return v.Client.Digest(ctx, ref) })
}

// Tags returns a repository's tags; with an error, those that were read.
func (v *Verifier) Tags(ctx context.Context, ref registry.Reference) ([]string, error) {
	defer v.open.Add(ref.Host)()
	return v.tags.Try(ref.Name(), func() ([]string, error) { return v.Client.Tags(ctx, ref) })
}

// Waiting lists the registries that have yet to answer.
func (v *Verifier) Waiting() []string { return v.open.Hosts() }

// Recalling returns a Verifier that repeats v's verdicts, and asks nothing. v must be done asking.
func (v *Verifier) Recalling() *Verifier {
	return &Verifier{Clock: &web.Clock{Timeout: v.Timeout}, verdicts: v.verdicts}
}

// Inherit starts from the clear verdicts of an earlier Verifier, which must be done asking.
func (v *Verifier) Inherit(earlier *Verifier) {
	v.verdicts, v.asked = Verdicts{}, Questions{}
	for ref, verdict := range earlier.verdicts {
		if verdict.Status != Unverified && verdict.PlatformErr == nil {
			v.verdicts[ref], v.asked[ref] = verdict, earlier.asked[ref]
		}
	}
}
