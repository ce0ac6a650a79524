package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// The IDs of the languages whose tools have rules of their own for choosing a version.
const (
	golang = "go"
	rust   = "rust"
	python = "python"
	node   = "node"
	java   = "java"
	dotnet = "dotnet"
)

// Envtest is the tool that setup-envtest installs: the API server of a Kubernetes release.
const Envtest = "envtest"

// languages are those whose programs are followed.
var languages = slices.DeleteFunc(slices.Clone(knowledge.Languages), func(l *knowledge.Language) bool {
	return len(l.Programs) == 0
})

// Title returns a tool's name as a sentence has it.
func Title(tool string) string {
	if tool == Envtest {
		return knowledge.Kubernetes.Title
	}
	return knowledge.Title(tool)
}

// toolNamed returns the tool that a name such as "python_version" stands for, or "".
func toolNamed(name string) string {
	if l := knowledge.Named(name); l != nil && len(l.Programs) > 0 {
		return l.ID
	}
	return ""
}

// toolOfKey is toolNamed for a matrix key, which may be a field such as pair.elixir.
func toolOfKey(key string) string {
	if tool := toolNamed(key); tool != "" {
		return tool
	}
	return toolNamed(key[strings.LastIndexByte(key, '.')+1:])
}

var (
	rustChannel = regex.Lazy(`^(stable|beta|nightly)(-\d{4}-\d\d-\d\d)?(-[a-z][\w-]*)?$`)
	movingAlias = regex.Lazy(`^(lts\b.*|latest|current|(old)?stable\b.*)$`)
)

// seriesOf returns the numbers that every version which a text allows starts with.
func seriesOf(tool, text string) []int {
	// PyPy is named by the Python that it implements.
	if rest, found := strings.CutPrefix(text, "pypy"); found {
		text = strings.TrimLeft(rest, "-@")
	}
	return knowledge.ByID(tool).Numbers(text)
}

func isVersion(tool, text string) bool {
	l := knowledge.ByID(tool)
	if tool == rust && rustChannel().MatchString(text) || movingAlias().MatchString(text) {
		return true
	}
	return len(seriesOf(tool, text)) > 0 || slices.Contains(l.Aliases, text) || l.IsOtherImplementation(text)
}

// differ compares two versions as far as both go. It is Maybe where one is an alias or a range.
func differ(tool, claimed, runs string) value.Truth {
	a, b := seriesOf(tool, claimed), seriesOf(tool, runs)
	switch shared := min(len(a), len(b)); {
	case claimed == runs:
		return value.No
	case shared > 0 && !slices.Equal(a[:shared], b[:shared]):
		return value.Yes
	// 3.x is one Python, whichever series the job is named for.
	case shared > 0 && len(b) < min(len(a), knowledge.ByID(tool).SeriesLength):
		return value.Maybe
	case shared > 0:
		return value.No
	case tool != rust:
		return value.Maybe
	}
	// A channel moves on, so it does not stand for any one number.
	x, y := rustChannel().FindStringSubmatch(claimed), rustChannel().FindStringSubmatch(runs)
	switch {
	case x != nil && y != nil:
		return value.TruthOf(x[1] != y[1] || x[2] != "" && y[2] != "" && x[2] != y[2])
	case x != nil && b != nil, y != nil && a != nil:
		return value.Yes
	}
	return value.Maybe
}

// asWritten returns a version with the zeros that YAML drops from a number such as
// 3.10. That loss has a rule of its own.
func asWritten(text value.Text) string {
	var written strings.Builder
	for part := range text.Parts() {
		own := text.String()[part.Start:part.End]
		if part.Number && own != "" && strings.HasPrefix(part.At.Text(), own+"0") {
			own = part.At.Text()
		}
		written.WriteString(own)
	}
	if written.Len() == 0 {
		return text.String()
	}
	return written.String()
}
