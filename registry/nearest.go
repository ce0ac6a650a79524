package registry

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/version"
)

// Nearest returns the published tag that best stands in for a missing one, or "".
// That is the same version spelt as the registry spells it (v1.33.1 for 1.33.1),
// or else the newest that differs only in its last number. A variant such as
// -alpine is kept, so a pre-release is offered only for its own kind.
func Nearest(missing string, published []string) string {
	wanted, ok := version.Parse(missing)
	if !ok {
		if i := slices.IndexFunc(published, func(tag string) bool { return tag != missing && strings.EqualFold(tag, missing) }); i >= 0 {
			return published[i]
		}
		return ""
	}
	var candidates []version.Version
	for _, tag := range published {
		if v, ok := version.Parse(tag); ok && tag != missing && v.Variant == wanted.Variant {
			candidates = append(candidates, v)
		}
	}
	n := len(wanted.Numbers)
	hasPatches := slices.ContainsFunc(candidates, func(v version.Version) bool {
		return len(v.Numbers) > 2 && v.Within(wanted.Numbers[:1])
	})
	tiers := []func(v version.Version) bool{
		func(v version.Version) bool { return slices.Equal(v.Numbers, wanted.Numbers) },
		// 1.34 or 1.34.x, where only full versions are published.
		func(v version.Version) bool { return len(v.Numbers) > n && v.Within(wanted.Numbers) },
		func(v version.Version) bool {
			// 3.14 is no stand-in for 3.15 where each has patches of its own.
			return n > 1 && !wanted.Wildcard && len(v.Numbers) == n && v.Within(wanted.Numbers[:n-1]) && (n > 2 || !hasPatches)
		},
		func(v version.Version) bool { return n > 2 && slices.Equal(v.Numbers, wanted.Numbers[:n-1]) },
	}
	for _, fits := range tiers {
		var best *version.Version
		for i, v := range candidates {
			if !fits(v) {
				continue
			}
			if best == nil || v.Compare(*best) > 0 || v.Compare(*best) == 0 && v.Prefix == wanted.Prefix {
				best = &candidates[i]
			}
		}
		if best != nil {
			return best.Text
		}
	}
	return ""
}
