package checks

import (
	"slices"
	"strings"
	"unicode"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Index finds names by the text of a required check. It ignores case, since
// GitHub does so for commit statuses and does not say what it does for jobs.
type Index struct {
	exact map[string][]*Name
	// open holds the names that are not fully known.
	open  []pattern
	byJob []kin
}

type pattern struct {
	text string
	name *Name
}

// kin are the names of one job, under one leg of its caller.
type kin struct {
	names []*Name
	// stems holds, for the outermost job first, the stem and the id in lower case.
	stems [][2]string
	// shapes are the names with their numbers left out, and lengths count their words.
	shapes  map[string]bool
	lengths map[int]bool
}

// NewIndex indexes names in the order in which Names returns them.
func NewIndex(names []*Name) *Index {
	index := &Index{exact: map[string][]*Name{}}
	for i, name := range names {
		if text := fold(name.pattern); strings.Contains(text, value.Hole) {
			// An unknown value may be empty, and then its comma or brackets go too.
			index.open = append(index.open, pattern{aroundHole().ReplaceAllString(text, value.Hole), name})
		} else {
			index.exact[text] = append(index.exact[text], name)
		}
		if i == 0 || names[i-1].Job != name.Job {
			index.byJob = append(index.byJob, newKin(name))
		}
		index.byJob[len(index.byJob)-1].add(name)
	}
	return index
}

var (
	aroundHole = regex.Lazy(`(?: \(|, )?\x1a(?:, |\)$)?`)
	numbers    = regex.Lazy(`[0-9]+(\.[0-9x]+)*`)
)

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func newKin(name *Name) kin {
	k := kin{shapes: map[string]bool{}, lengths: map[int]bool{}}
	for ; name != nil; name = name.caller {
		k.stems = slices.Insert(k.stems, 0, [2]string{fold(name.stem), fold(name.Job.ID)})
	}
	return k
}

func (k *kin) add(name *Name) {
	k.names = append(k.names, name)
	if name.Known() && !name.Unexpanded {
		k.shapes[numbers().ReplaceAllString(fold(name.Text), "0")] = true
		k.lengths[len(strings.Fields(name.Text))] = true
	}
}

// Matching returns the names that are, or may be, the required one.
func (x *Index) Matching(required string) []*Name {
	required = fold(required)
	names := slices.Clone(x.exact[required])
	for _, p := range x.open {
		if p.admits(required) {
			names = append(names, p.name)
		}
	}
	return names
}

// Has reports whether Matching would return any name.
func (x *Index) Has(required string) bool {
	required = fold(required)
	return len(x.exact[required]) > 0 || slices.ContainsFunc(x.open, func(p pattern) bool { return p.admits(required) })
}

// admits allows for a name that is cut short anywhere after its first unknown.
func (p pattern) admits(name string) bool {
	start, _, _ := strings.Cut(p.text, value.Hole)
	return world.MayBe(p.text, name) || strings.HasSuffix(name, ellipsis) && strings.HasPrefix(name, start)
}

// Akin returns the names of the jobs that most likely reported a required name once:
// those with the same stem. It returns none for a name that looks like another app's.
func (x *Index) Akin(required string) (names []*Name) {
	required = fold(required)
	shape, words := numbers().ReplaceAllString(required, "0"), len(strings.Fields(required))
	best := unrelated
	for _, k := range x.byJob {
		switch likeness := k.likeness(required, shape, words); {
		case likeness > best:
			best, names = likeness, slices.Clone(k.names)
		case likeness == best && best != unrelated:
			names = append(names, k.names...)
		}
	}
	return names
}

type likeness uint8

const (
	unrelated likeness = iota
	// sameCaller is the name of a job that now calls a workflow, or of a job of that workflow.
	sameCaller
	// sameJob is the name of a job that has moved into or out of a called workflow.
	sameJob
	sameStem
	otherNumbers
)

func (k kin) likeness(required, shape string, words int) likeness {
	if k.shapes[shape] {
		return otherNumbers
	}
	is := func(level int, part string) bool {
		stem, id := k.stems[level][0], k.stems[level][1]
		if !strings.Contains(stem, value.Hole) {
			return hasStem(part, stem) || hasStem(part, id)
		}
		// A name such as "Test ${{ matrix.os }}" fits much that is not its own.
		return hasStem(part, id) || letters(stem) >= 3 && world.MayBe(stem, part) && (k.lengths[words] || strings.HasSuffix(stem, ")"))
	}
	last := len(k.stems) - 1
	parts := strings.Split(required, separator)
	if last == 0 && is(0, required) {
		return sameStem
	}
	whole := len(parts) == len(k.stems)
	for level := range k.stems {
		whole = whole && is(level, parts[level])
	}
	switch calls := last > 0 || k.names[0].Job.Node.Get("uses") != nil; {
	case whole:
		return sameStem
	case is(last, parts[len(parts)-1]) && (last > 0 || strings.HasSuffix(required, ")")):
		return sameJob
	case calls && is(0, parts[0]):
		return sameCaller
	}
	return unrelated
}

// hasStem reports whether a name is the stem, alone or with values in brackets.
func hasStem(name, stem string) bool {
	rest, ok := strings.CutPrefix(name, stem)
	return ok && (rest == "" || strings.HasPrefix(rest, " (") && (strings.HasSuffix(rest, ")") || strings.HasSuffix(rest, ellipsis)))
}

func letters(text string) (n int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			n++
		}
	}
	return n
}
