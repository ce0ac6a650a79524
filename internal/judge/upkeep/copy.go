package upkeep

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var (
	numbersInText = regex.Lazy(`\d+(\.\d+)*`)
	prerelease    = regex.Lazy(`[-.]?(dev|ea|alpha|beta|rc)[-.]?\d*$`)
)

// rewritten returns an item as it is for another version. at is where it names the run's.
func rewritten(model item, run coverage.Run, at source.Span, v Version, pin Pinner) (string, error) {
	old := run.Version.String()
	bounds := numbersInText().FindStringIndex(old)
	pinned, err := numbersLike(run, old[bounds[0]:bounds[1]], v, pin)
	if err != nil {
		return "", err
	}
	wanted := old[:bounds[0]] + pinned.Numbers + prerelease().ReplaceAllString(old[bounds[1]:], "")
	edit, _, ok := plan.Replacement(run.Version, 0, len(old), wanted)
	if !ok || at.Text() != edit.Span.Text() {
		return "", errors.New(run.Language.Title + " " + old + " is not written in one place")
	}
	if before := at.Before(); strings.HasSuffix(before, "'") || strings.HasSuffix(before, `"`) {
		edit.New = strings.Trim(edit.New, "'")
	}
	edit.Span = at
	text := edited(model.span(), append(model.editsBeside(at, run, v), edit))
	if pinned.OldDigest != "" {
		text = strings.ReplaceAll(text, pinned.OldDigest, pinned.Digest)
	}
	return text, nil
}

// numbersLike writes a series as closely as some old numbers name theirs.
func numbersLike(run coverage.Run, old string, v Version, pin Pinner) (Pin, error) {
	count := len(run.Language.Numbers(old))
	switch {
	case run.Language.Dotted(run.Version.String()) != run.Version.String():
		return Pin{Numbers: strings.ReplaceAll(v.Series, ".", "")}, nil
	case count < run.Language.SeriesLength:
		return Pin{Numbers: strings.TrimSuffix(v.Series, ".0")}, nil
	case count == run.Language.SeriesLength:
		return Pin{Numbers: v.Series}, nil
	}
	return pin(run)
}

// edited returns a span's text with some edits made inside it.
func edited(whole source.Span, edits []source.Edit) string {
	slices.SortFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	var text strings.Builder
	from := whole.Start
	for _, edit := range edits {
		text.WriteString(whole.File.Text[from:edit.Span.Start] + edit.New)
		from = edit.Span.End
	}
	return text.String() + whole.File.Text[from:whole.End]
}

// editsBeside changes the other fields of an entry that is copied for a new version. at is the version's own place.
func (i item) editsBeside(at source.Span, run coverage.Run, v Version) (edits []source.Edit) {
	fields := i.fields[i.index]
	own := slices.IndexFunc(fields, func(f field) bool { return f.value.Contains(at) })
	for n, f := range fields {
		switch {
		case n == own || own < 0:
		case n > 0 && i.isLoneSwitch(f):
			// A job that alone publishes or reports coverage stays alone in that.
			edits = append(edits, source.Edit{Span: i.between(fields[n-1].value.End, f.value.End)})
		case i.followsVersion(f, fields[own].key.Text(), run.Language):
			edits = append(edits, source.Edit{Span: f.value, New: respelt(f.value.Text(), run.Series, v.Series)})
		}
	}
	return edits
}

// valueIn returns the text of an item's field, without quotes.
func (l list) valueIn(item int, key string) (text string, found bool) {
	for _, f := range l.fields[item] {
		if f.key.Text() == key {
			return strings.Trim(f.value.Text(), `'"`), true
		}
	}
	return "", false
}

// isLoneSwitch reports whether a field is true in this entry and in no other.
func (i item) isLoneSwitch(f field) bool {
	for other := range i.items {
		text, _ := i.valueIn(other, f.key.Text())
		if (text == "true") != (other == i.index) {
			return false
		}
	}
	return len(i.items) > 1 && !knowledge.NamesFailureFlag(f.key.Text()) && !i.isSetInAll(f.key.Text())
}

func (i item) isSetInAll(key string) bool {
	for other := range i.items {
		if _, found := i.valueIn(other, key); !found {
			return false
		}
	}
	return true
}

// followsVersion reports whether a field repeats the entry's version by design, as a name or a tox
// environment does. A database or a library may have the same number by chance, but not in every entry.
func (i item) followsVersion(f field, versionKey string, language *knowledge.Language) bool {
	witnesses := 0
	for other := range i.items {
		written, _ := i.valueIn(other, versionKey)
		series, isVersion := language.Series(written)
		text, found := i.valueIn(other, f.key.Text())
		if !isVersion || !found {
			continue
		}
		if respelt(text, series, "0.0") != text {
			witnesses++
		} else if other != i.index {
			witnesses = -len(i.items)
		}
	}
	namesLanguage := knowledge.HasWord(strings.Map(lettersOnly, f.value.Text()), language.Words...)
	return witnesses > 1 || namesLanguage || f.key.Text() == "name" || knowledge.Named(f.key.Text()) == language
}

func lettersOnly(r rune) rune {
	if unicode.IsLetter(r) {
		return r
	}
	return ' '
}

// respelt changes a series in a value that repeats it, such as a name, py313 or 9.0.x.
func respelt(text, old, series string) string {
	// A number with no dot may be anything.
	if !strings.Contains(old, ".") {
		return text
	}
	alone := regexp.MustCompile(`(^|[^\d.])` + regexp.QuoteMeta(old) + `($|[^\d.]|\.[x*])`)
	squeezed := regexp.MustCompile(`\b(py|cp)` + strings.ReplaceAll(old, ".", "") + `\b`)
	text = alone.ReplaceAllString(text, "${1}"+series+"${2}")
	return squeezed.ReplaceAllString(text, "${1}"+strings.ReplaceAll(series, ".", ""))
}
