package verify

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/registry"
)

// A tag list only improves a verdict, so a huge or slow one is cut short.
const listPatience = 5 * time.Second

// followUp adds what the first answer calls for.
func (v *Verifier) followUp(ctx context.Context, ref registry.Reference, wanted Want) Verdict {
	defer v.open.Add(ref.Host)()
	verdict := v.exists(ctx, ref)
	if verdict.Status == Found && wanted&Platforms != 0 {
		verdict.Platforms, verdict.PlatformErr = v.Client.Variants(ctx, ref)
	}
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	switch {
	case verdict.Status == Missing && ref.Digest == "" && wanted&NearestTag != 0:
		verdict.Nearest, verdict.Sure = v.nearest(ctx, ref)
	case verdict.Status == Found && wanted&DigestOwner != 0:
		verdict.Owner = v.owner(ctx, ref)
	}
	return verdict
}

func withTag(ref registry.Reference, tag string) registry.Reference {
	return registry.Reference{Host: ref.Host, Repository: ref.Repository, Tag: tag}
}

func (v *Verifier) nearest(ctx context.Context, ref registry.Reference) (tag string, sure bool) {
	tags, err := v.Tags(ctx, ref)
	if _, isVersion := version.Parse(ref.Tag); err != nil && isVersion {
		respelt, hadPrefix := strings.CutPrefix(ref.Tag, "v")
		if !hadPrefix {
			respelt = "v" + ref.Tag
		}
		if _, err := v.Digest(ctx, withTag(ref, respelt)); err == nil {
			return respelt, true
		}
	}
	return registry.Nearest(ref.Tag, tags), err == nil
}

// A registry cannot say which tag owns a digest, so this many are asked in turn.
const maxOwnerProbes = 40

// owner returns the tag that has a pinned digest: its own, one of another
// version, or "" if none does, as after the tag was pushed again.
func (v *Verifier) owner(ctx context.Context, ref registry.Reference) string {
	own, ok := version.Parse(ref.Tag)
	if !ok {
		return ""
	}
	if digest, _ := v.Digest(ctx, withTag(ref, ref.Tag)); digest == ref.Digest {
		return ref.Tag
	}
	tags, _ := v.Tags(ctx, ref) // a part of the list serves too
	var others []version.Version
	for _, tag := range tags {
		if other, ok := version.Parse(tag); ok && other.Variant == own.Variant && own.Distance(other) > 0 {
			others = append(others, other)
		}
	}
	slices.SortFunc(others, func(a, b version.Version) int {
		return cmp.Or(own.Distance(a)-own.Distance(b), b.Compare(a))
	})
	others = others[:min(len(others), maxOwnerProbes)]
	each(others, func(other version.Version) { _, _ = v.Digest(ctx, withTag(ref, other.Text)) })
	for _, other := range others {
		if digest, _ := v.Digest(ctx, withTag(ref, other.Text)); digest == ref.Digest {
			return other.Text
		}
	}
	return ""
}
