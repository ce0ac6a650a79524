package makefile

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// text applies a text function to expanded arguments, or to each alternative of the last.
func (m *run) text(name string, args []value.Text) value.Text {
	last := len(args) - 1
	if !args[last].HasChoice() {
		return m.plainText(name, args)
	}
	return args[last].Each(m.Guard, func(t value.Text, _ *value.Guard) value.Text {
		return m.plainText(name, append(args[:last:last], t))
	})
}

func (m *run) plainText(name string, args []value.Text) value.Text {
	last := args[len(args)-1]
	if !args[0].Known() && len(args) > 1 && !strings.HasPrefix(name, "add") {
		return value.UnknownText(args...)
	}
	switch name {
	case "subst":
		// A longer text may match across the edge of an unknown.
		if !last.Known() && args[0].Len() != 1 || !m.spend(strings.Count(last.String(), args[0].String())) {
			return value.UnknownText(args...)
		}
		if args[0].Len() == 0 {
			return value.Concat(last, args[1])
		}
		return withoutChoices(last).Replace(args[0].String(), args[1], -1)
	case "findstring":
		switch {
		case strings.Contains(last.String(), args[0].String()):
			return args[0]
		case last.Known():
			return value.Text{}
		}
		return value.UnknownText(args...)
	}
	words := m.words(withoutChoices(last))
	if picked, ok := pick(name, args, words); ok {
		return value.Join(picked, " ")
	}
	var results []value.Text
	for _, word := range words {
		result := m.eachWord(name, args, word)
		if !m.spend(1 + args[0].Len()/64) {
			return value.UnknownText(args...)
		}
		// Where a name has no last part or no stem, its place stays.
		if result.Len() > 0 || name == "notdir" || name == "basename" {
			results = append(results, result)
		}
	}
	return value.Join(results, " ")
}

// withoutChoices makes plain unknowns of the alternatives that a function has not been applied to.
func withoutChoices(t value.Text) value.Text {
	if !t.HasChoice() {
		return t
	}
	return t.Marked(func(o *value.Origin) { o.Choice = nil })
}

// pick handles the functions that choose among words.
func pick(name string, args, words []value.Text) ([]value.Text, bool) {
	unknown := []value.Text{value.UnknownText(args...)}
	// An unknown word may be several, or none.
	vague := slices.IndexFunc(words, func(t value.Text) bool { return !t.Known() })
	between := func(first, last int) ([]value.Text, bool) {
		if first < 1 || vague >= 0 && vague < last {
			return unknown, true
		}
		last = max(0, min(last, len(words)))
		return words[min(first-1, last):last], true
	}
	index := func(i int) int {
		n, err := strconv.Atoi(args[i].TrimSpace().String())
		if err != nil {
			return -1
		}
		return n
	}
	switch name {
	case "strip":
		return words, true
	case "word":
		return between(index(0), index(0))
	case "wordlist":
		if index(1) < 0 {
			return unknown, true
		}
		return between(index(0), index(1))
	case "firstword":
		return between(1, 1)
	case "lastword":
		if len(words) > 0 && !words[len(words)-1].Known() {
			return unknown, true
		}
		return words[max(0, len(words)-1):], true
	case "words", "sort", "join":
		if vague >= 0 {
			return unknown, true
		}
		return wholeList(name, args, words), true
	}
	return nil, false
}

func wholeList(name string, args, words []value.Text) []value.Text {
	switch name {
	case "words":
		return []value.Text{value.Plain(strconv.Itoa(len(words)))}
	case "sort":
		slices.SortStableFunc(words, func(a, b value.Text) int { return strings.Compare(a.String(), b.String()) })
		return slices.CompactFunc(words, func(a, b value.Text) bool { return a.String() == b.String() })
	}
	joined := args[0].Fields()
	for i, word := range words {
		if i < len(joined) {
			joined[i] = value.Concat(joined[i], word)
		} else {
			joined = append(joined, word)
		}
	}
	return joined
}

func (m *run) eachWord(name string, args []value.Text, word value.Text) value.Text {
	flat := word.String()
	switch {
	case word.Empty() == value.Maybe:
		return value.UnknownText(word, args[0])
	case name == "addprefix":
		return value.Concat(args[0], word)
	case name == "addsuffix":
		return value.Concat(word, args[0])
	case name == "abspath":
		return absolute(m.dir, word)
	case !word.Known() || strings.Contains(args[0].String(), `\`):
		return value.UnknownText(word)
	}
	slash, dot := strings.LastIndexByte(flat, '/')+1, len(flat)-len(path.Ext(flat))
	switch name {
	case "patsubst":
		stem, ok := match(args[0].String(), word)
		switch {
		case !ok:
			return word
		case strings.Contains(args[0].String(), "%"):
			return args[1].Replace("%", stem, 1)
		}
		return args[1]
	case "filter", "filter-out":
		matched := false
		for pattern := range strings.FieldsSeq(args[0].String()) {
			if _, ok := match(pattern, word); ok {
				matched = true
			}
		}
		if matched == (name == "filter") {
			return word
		}
	case "dir":
		if slash == 0 {
			return value.Plain("./")
		}
		return word.Slice(0, slash)
	case "notdir":
		return word.From(slash)
	case "basename":
		return word.Slice(0, dot)
	case "suffix":
		return word.From(dot)
	case "realpath", "wildcard":
		return m.existing(name, word)
	}
	return value.Text{}
}

func absolute(dir string, word value.Text) value.Text {
	full := world.Resolve(dir, word.String())
	if before, whole := strings.CutSuffix(full, word.String()); whole {
		return value.Concat(value.Plain(before), word)
	}
	return value.Plain(full)
}

// existing is $(wildcard) and $(realpath). A file that the repository lacks may be made before make runs.
func (m *run) existing(name string, word value.Text) value.Text {
	if name == "realpath" {
		return [...]value.Text{value.UnknownText(word), {}, absolute(m.dir, word)}[m.stat(word).Exists()]
	}
	if strings.HasPrefix(word.String(), "~") {
		return value.UnknownText(word)
	}
	matches, sure := shell.Glob(m.Machine, m.dir, word.String(), &m.site)
	if len(matches) == 0 && !sure {
		return value.UnknownText(word)
	}
	if len(matches) == 0 {
		m.misses++
	}
	return value.Plain(strings.Join(matches, " "))
}

// pathPart is $(@D) and $(@F).
func (m *run) pathPart(part byte, names value.Text) value.Text {
	if part == 'F' {
		return m.text("notdir", []value.Text{names})
	}
	return m.text("patsubst", []value.Text{value.Plain("%/"), value.Plain("%"), m.text("dir", []value.Text{names})})
}

// match matches a pattern with at most one %, and returns what that stands for.
func match(pattern string, word value.Text) (stem value.Text, ok bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	flat := word.String()
	if !wild {
		return value.Text{}, pattern == flat
	}
	if len(flat) < len(prefix)+len(suffix) || !strings.HasPrefix(flat, prefix) || !strings.HasSuffix(flat, suffix) {
		return value.Text{}, false
	}
	return word.Slice(len(prefix), len(flat)-len(suffix)), true
}
