package releases

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/version"
)

var (
	// writtenPattern parts "pypy-3.9" or "^1.22.x" into what leads, the numbers and what follows.
	writtenPattern = regex.Lazy(`^([A-Za-z+-]*|[~^])(\d+(?:\.\d+)*)([\w.*+-]*)$`)
	// keptEnding matches what may follow any version's numbers.
	keptEnding = regex.Lazy(`^(\.[xX*])*t?(-dev|-ea)?$`)
	separators = strings.NewReplacer(".", "", "-", "")
)

// nearest returns offered versions written the way that the asked one is, the nearest
// first: the newest patch of its own series, then those of the series around it.
func nearest(asked, meant string, offered []entry) (texts []string) {
	parts := writtenPattern().FindStringSubmatch(cmp.Or(meant, asked))
	if parts == nil {
		return nil
	}
	lead, ending := parts[1], parts[3]
	want, ok := version.Parse(parts[2])
	if !ok {
		return nil
	}
	precision, stage := len(want.Numbers), ""
	if !keptEnding().MatchString(ending) {
		precision, stage, ending = max(precision, 3), separators.Replace(ending), ""
	}
	var candidates []version.Version
	for _, e := range offered {
		v, ok := version.Parse(e.version)
		v.Text, _, _ = strings.Cut(v.Text, "+")
		v.Variant, _, _ = strings.Cut(v.Variant, "+")
		if ok && (v.Variant == "" || gap(v, want) == 0) {
			candidates = append(candidates, v)
		}
	}
	// The asked version itself, spelt as the list spells it, comes before all others.
	rank := func(v version.Version) int {
		switch {
		case v.Within(want.Numbers) && separators.Replace(v.Variant) == stage:
			return 0
		case v.Variant == "":
			return 1
		}
		return 2
	}
	slices.SortFunc(candidates, func(a, b version.Version) int {
		return cmp.Or(gap(a, want)-gap(b, want), rank(a)-rank(b), b.Compare(a), strings.Compare(b.Variant, a.Variant))
	})
	for _, v := range candidates {
		text := v.Text
		if fields := strings.Split(text, "."); v.Variant == "" && precision < 3 {
			text = strings.Join(fields[:min(precision, len(fields))], ".") + ending
		} else if v.Variant == "" {
			text += ending
		}
		// What leads or follows may be the very fault, as in "go1.22", or "3.4.x" for Ruby.
		for _, text := range []string{lead + text, text, lead + strings.TrimSuffix(text, ".x")} {
			if text != asked && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
		if len(texts) >= mostTries {
			break
		}
	}
	return texts
}

// gap measures how far a version's series is from the wanted one.
func gap(v, want version.Version) int {
	const perMajor = 1000
	distance := (v.Numbers[0] - want.Numbers[0]) * perMajor
	if len(v.Numbers) > 1 && len(want.Numbers) > 1 {
		distance += v.Numbers[1] - want.Numbers[1]
	}
	return max(distance, -distance)
}
