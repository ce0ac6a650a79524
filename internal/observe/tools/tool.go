package tools

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
)

const (
	golang  = "go"
	rust    = "rust"
	python  = "python"
	node    = "node"
	java    = "java"
	ruby    = "ruby"
	envtest = "envtest"
)

// language is a tool whose runs are followed.
type language struct {
	name, title string
	// words are what matrix keys, inputs and actions call it.
	words []string
	// steering matches code that may choose its version.
	steering *regexp.Regexp
}

var languages = []language{
	{golang, "Go", []string{"go", "golang"}, regexp.MustCompile(`GOTOOLCHAIN|GOWORK|GOROOT|go\.(mod|work)\b|\bmod edit|\bgo work\b|\b(go|toolchain)@|\bgimme\b`)},
	{rust, "Rust", []string{"rust", "rustc", "rustup", "toolchain", "msrv"}, regexp.MustCompile(`(?i)rustup|toolchain|cargo\W{1,4}\+`)},
	{python, "Python", []string{"python", "py", "cpython"}, regexp.MustCompile(`UV_PYTHON|python-version|--python|python pin|pyenv|conda|venv`)},
	{node, "Node.js", []string{"node", "nodejs"}, regexp.MustCompile(`(?i)\b(nvm|fnm|nvs|volta)\b`)},
	{java, "Java", []string{"java", "jdk", "jvm"}, regexp.MustCompile(`JAVA_HOME|\.gradle\b|sdkman|\bjabba\b`)},
	{ruby, "Ruby", []string{"ruby"}, regexp.MustCompile(`\b(rbenv|rvm|chruby)\b`)},
}

// Title returns a tool's name as a sentence has it.
func Title(tool string) string {
	for _, l := range languages {
		if l.name == tool {
			return l.title
		}
	}
	return tool
}

var toolName = regexp.MustCompile(`^([a-z]+?)[-_.]?(?:versions?|ver|toolchain|channel)?$`)

// toolNamed returns the tool that a name such as "python_version" stands for, or "".
func toolNamed(name string) string {
	if match := toolName.FindStringSubmatch(strings.ToLower(name)); match != nil {
		for _, l := range languages {
			if slices.Contains(l.words, match[1]) {
				return l.name
			}
		}
	}
	return ""
}

var (
	numbered    = regexp.MustCompile(`^(?:go|(?:c?python|pypy|ruby|temurin|zulu|corretto|openjdk)[-@]?)?([~^=]?)(v?\d[\w.*+-]*)$`)
	rustChannel = regexp.MustCompile(`^(stable|beta|nightly)(-\d{4}-\d\d-\d\d)?(-[a-z][\w-]*)?$`)
	movingAlias = regexp.MustCompile(`^(lts\b.*|latest|current|(old)?stable\b.*)$`)
)

// seriesOf returns the numbers that every version which a text allows starts with.
func seriesOf(tool, text string) []int {
	match := numbered.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	v, _ := version.Parse(match[2])
	numbers := v.Numbers
	switch {
	case match[1] == "^":
		return numbers[:min(1, len(numbers))]
	case match[1] == "~":
		return numbers[:min(2, len(numbers))]
	case tool == java && len(numbers) > 1 && numbers[0] == 1:
		return numbers[1:2]
	}
	return numbers
}

func isVersion(tool, text string) bool {
	if series := seriesOf(tool, text); series != nil {
		// A key such as "toolchain" may list the releases of a C compiler.
		return tool != rust && tool != golang || series[0] == 1
	}
	return movingAlias.MatchString(text) || tool == rust && rustChannel.MatchString(text)
}

// differ compares two versions as far as both go. It is Maybe where one is an alias or a range.
func differ(tool, claimed, runs string) value.Truth {
	a, b := seriesOf(tool, claimed), seriesOf(tool, runs)
	switch shared := min(len(a), len(b)); {
	case claimed == runs:
		return value.No
	case shared > 0:
		return value.TruthOf(!slices.Equal(a[:shared], b[:shared]))
	case tool != rust:
		return value.Maybe
	}
	// A channel moves on, so it does not stand for any one number.
	x, y := rustChannel.FindStringSubmatch(claimed), rustChannel.FindStringSubmatch(runs)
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
