package knowledge

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

// Alias is what a version that names no series may stand for.
type Alias uint8

// The kinds of alias.
const (
	// AnySeries is such as lts/iron, or a range.
	AnySeries Alias = iota
	// SupportedSeries is such as lts/* or oldstable.
	SupportedSeries
	// NewestSeries is such as stable, latest or 3.x.
	NewestSeries
	// NoSeries is a build that is not released yet, or another implementation.
	NoSeries
)

// The sources are the READMEs of the setup actions, and rustup's book.
var (
	newestWords    = strings.Fields("stable latest current node ruby * x")
	supportedWords = strings.Fields("lts/* oldstable")
	aheadWords     = strings.Fields("nightly beta canary head tip gotip master main debug dev asan mingw mswin ucrt")
)

// AliasOf sorts a version that names no series.
func (l *Language) AliasOf(text string) Alias {
	switch {
	case l.IsOtherImplementation(text) || HasWord(text, aheadWords...):
		return NoSeries
	case slices.Contains(supportedWords, text):
		return SupportedSeries
	case slices.Contains(newestWords, text) || strings.HasPrefix(text, "stable-"):
		return NewestSeries
	case l.Numbers(text) != nil || strings.HasPrefix(text, ">") && !strings.Contains(text, "<"):
		return NewestSeries
	}
	return AnySeries
}

// pythonTag is how tox and wheel builders write a version, such as py39 or cp310.
var pythonTag = regex.Lazy(`^(?:py|cp)([23])\.?(\d\d?)$`)

// Dotted gives a version its usual spelling.
func (l *Language) Dotted(text string) string {
	if l != Python {
		return text
	}
	return pythonTag().ReplaceAllString(text, "$1.$2")
}
