package rule

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// meantPlace is the line that should use a key.
type meantPlace struct {
	Related
	advice string
}

// meantPlace finds the line that should use a key. Its span is empty where nothing shows one.
func (s *survey) meantPlace(key *surveyedKey, leg *plan.Leg) meantPlace {
	use := fmt.Sprintf("${{ matrix.%s }}", key.path)
	values := key.valuesIn(s.job.Legs)
	if chooser := runnerChooser(s.job); chooser.Key != nil && areRunners(values) && !mentionsMatrix(chooser.Value) {
		advice := fmt.Sprintf("write `%s: %s`", chooser.Key.Text, use)
		return meantPlace{Related{"the runner is chosen", chooser.Value.Span}, advice}
	}
	if input := unsetInput(key, leg); input.name != "" {
		return meantPlace{Related{"the input is left out", input.uses}, fmt.Sprintf("add `%s: %s` under `with`", input.name, use)}
	}
	if setup, found := s.setupFor(key, leg); found {
		if written := setup.Step.With.Get(setup.input); written != nil {
			return meantPlace{Related{"the version is fixed", written.Span}, fmt.Sprintf("write `%s: %s`", setup.input, use)}
		}
		advice := fmt.Sprintf("add `%s: %s` under `with`", setup.input, use)
		return meantPlace{Related{"the version is left out", setup.Step.Uses.Span}, advice}
	}
	if at, text := fixedValue(s.job, key, values); at.File != nil {
		advice := fmt.Sprintf("write %s in place of %s on line %d", use, text, at.Line())
		return meantPlace{Related{"a fixed value is written", at}, advice}
	}
	return meantPlace{advice: fmt.Sprintf("use %s where the value is needed, or remove %s from the matrix", use, key.name)}
}

func mentionsMatrix(n *source.Node) bool {
	return strings.Contains(strings.ToLower(n.Span.Text()), "matrix")
}

// omittedInput is an input that an action or a called workflow has, and is not given.
type omittedInput struct {
	name string
	uses source.Span
}

// unsetInput finds an input that is named like a key, and that the job leaves out.
func unsetInput(key *surveyedKey, leg *plan.Leg) omittedInput {
	find := func(declared []string, uses, with *source.Node) omittedInput {
		for _, name := range declared {
			if sameSubject(name, key.name) && with.Get(name) == nil && !with.Is(source.String) {
				return omittedInput{name, uses.Span}
			}
		}
		return omittedInput{}
	}
	if leg.Callee != nil {
		declared := leg.Callee.Root.Get("on").Get("workflow_call").Get("inputs")
		return find(namesIn(declared), leg.Job.Node.Get("uses"), leg.Job.Node.Get("with"))
	}
	for _, action := range leg.Work.Actions {
		declared := append(namesIn(action.Metadata.Get("inputs")), knowledge.ChoosingInputs(action.Name)...)
		input := find(declared, action.Step.Uses, action.Step.With)
		if input.name != "" && input.uses.File == leg.Job.Key.Span.File {
			return input
		}
	}
	return omittedInput{}
}

func namesIn(mapping *source.Node) (names []string) {
	for _, pair := range mapping.Entries() {
		names = append(names, pair.Key.Text)
	}
	return names
}

// sameSubject reports whether two names are one, but for their spelling and a last word "version".
func sameSubject(a, b string) bool {
	subject := func(name string) string {
		joined := strings.Join(knowledge.Words(name), "")
		if joined == "arch" {
			return "architecture"
		}
		return strings.TrimSuffix(joined, "version")
	}
	return subject(a) == subject(b) && (subject(a) != "" || strings.EqualFold(a, b))
}

// setupStep is a step that installs a tool, with the input that takes its version.
type setupStep struct {
	work.Action
	input string
}

// setupFor finds the last step that installs the tool whose versions a key lists.
func (s *survey) setupFor(key *surveyedKey, leg *plan.Leg) (setupStep, bool) {
	if key.inputs == nil {
		key.inputs = map[*source.Node]string{}
	}
	named := knowledge.Named(key.name)
	for _, action := range slices.Backward(s.work[leg].Actions) {
		input, known := key.inputs[action.Step.Node]
		if !known {
			input = versionInputFor(key, named, action)
			key.inputs[action.Step.Node] = input
		}
		if input != "" {
			return setupStep{action, input}, true
		}
	}
	return setupStep{}, false
}

// versionInputFor returns the input through which an action would take a key's version, or "".
// named is the language that the key is named for, or nil.
func versionInputFor(key *surveyedKey, named *knowledge.Language, action work.Action) string {
	if named != nil {
		if setup, installs := named.SetupBy(action.Name); installs {
			return setup.Input
		}
	}
	given := slices.Sorted(maps.Keys(action.Versions))
	for _, name := range given {
		if sameSubject(name, key.name) || named != nil && knowledge.Named(name) == named {
			return name
		}
	}
	// The action's or the step's name may show that it installs the tool.
	announces := wordIndex(action.Step.Node.Get("name").String(), "matrix."+key.path) >= 0
	words := knowledge.Words(key.name)
	_, repository, _ := strings.Cut(action.Name, "/")
	installs := len(words) > 0 && knowledge.HasWord(repository, words[0]) && knowledge.HasWord(repository, "setup", "install")
	switch {
	case len(given) == 1 && (announces || installs):
		return given[0]
	case len(given) == 0 && installs:
		return "version"
	}
	return ""
}

// fixedValue finds the first place where a job's steps have one of a key's values written out.
func fixedValue(job *plan.Job, key *surveyedKey, values []value.Value) (at source.Span, text string) {
	var visit func(name string, n *source.Node)
	visit = func(name string, n *source.Node) {
		if at.File != nil || slices.Contains([]string{"strategy", "name", "if", "uses", "needs", "runs-on", "id"}, name) {
			return
		}
		for _, item := range n.List() {
			visit(name, item)
		}
		for _, pair := range n.Entries() {
			visit(pair.Key.Text, pair.Value)
		}
		if !n.IsScalar() {
			return
		}
		for _, v := range values {
			// A short or common value shows nothing, unless it stands under the key's name.
			telling := v.Kind != value.Bool && v.Text.Len() > 2 || sameSubject(name, key.name)
			if start := wordIndex(n.Span.Text(), v.Text.String()); telling && start >= 0 && at.File == nil {
				at, text = n.Span.Sub(start, start+v.Text.Len()), v.Text.String()
			}
		}
	}
	visit("", job.Node)
	return at, text
}

// wordIndex returns where a word stands in a text, other than inside a longer word or number, or -1.
func wordIndex(text, word string) int {
	continues := func(at int) bool {
		return at >= 0 && at < len(text) && (unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	for from := 0; word != ""; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		start := from + i
		if !continues(start-1) && !continues(start+len(word)) {
			return start
		}
		from = start + len(word)
	}
	return -1
}
