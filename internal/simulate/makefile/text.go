package makefile

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// argumentCounts lists the text functions that take more than one argument.
var argumentCounts = map[string]int{
	"subst": 3, "patsubst": 3, "wordlist": 3,
	"findstring": 2, "filter": 2, "filter-out": 2, "word": 2, "addprefix": 2, "addsuffix": 2,
}

// text applies a function to expanded arguments. One that we don't know is unknown.
func (m *run) text(name string, args []value.Text) value.Text {
	last := args[len(args)-1]
	if name == "strip" {
		return value.Join(m.words(last), " ")
	}
	if slices.ContainsFunc(args, func(t value.Text) bool { return !t.Known() }) {
		return value.UnknownText(args...)
	}
	switch name {
	case "subst":
		m.Spend(strings.Count(last.String(), args[0].String()), m.at)
		return last.Replace(args[0].String(), args[1], -1)
	case "findstring":
		if strings.Contains(last.String(), args[0].String()) {
			return args[0]
		}
		return value.Text{}
	}
	words := m.words(last)
	if picked, ok := pick(name, args, words); ok {
		return value.Join(picked, " ")
	}
	var results []value.Text
	for _, word := range words {
		result, ok := m.eachWord(name, args, word)
		if !ok || !m.Spend(args[0].Len()/8+result.Cost(), m.at) {
			return value.UnknownText(args...)
		}
		if result.Len() > 0 {
			results = append(results, result)
		}
	}
	return value.Join(results, " ")
}

// pick handles the functions that choose among words.
func pick(name string, args, words []value.Text) ([]value.Text, bool) {
	index := func(i int) int {
		n, _ := strconv.Atoi(args[i].TrimSpace().String()) // no number picks nothing
		return n
	}
	between := func(first, last int) ([]value.Text, bool) {
		last = max(0, min(last, len(words)))
		return words[min(max(first, 1)-1, last):last], true
	}
	switch name {
	case "word":
		return between(index(0), index(0))
	case "wordlist":
		return between(index(0), index(1))
	case "firstword":
		return between(1, 1)
	case "lastword":
		return between(len(words), len(words))
	case "words":
		return []value.Text{value.Plain(strconv.Itoa(len(words)))}, true
	case "sort":
		slices.SortFunc(words, func(a, b value.Text) int { return strings.Compare(a.String(), b.String()) })
		return slices.CompactFunc(words, func(a, b value.Text) bool { return a.String() == b.String() }), true
	}
	return nil, false
}

func (m *run) eachWord(name string, args []value.Text, word value.Text) (value.Text, bool) {
	flat := word.String()
	slash, dot := strings.LastIndexByte(flat, '/')+1, len(flat)-len(path.Ext(flat))
	switch name {
	case "patsubst":
		if stem, ok := match(args[0].TrimSpace().String(), word); ok {
			return args[1].Replace("%", stem, 1), true
		}
		return word, true
	case "filter", "filter-out":
		matched := false
		for pattern := range strings.FieldsSeq(args[0].String()) {
			if _, ok := match(pattern, word); ok {
				matched = true
			}
		}
		if matched != (name == "filter") {
			return value.Text{}, true
		}
		return word, true
	case "addprefix":
		return value.Concat(args[0].TrimSpace(), word), true
	case "addsuffix":
		return value.Concat(word, args[0]), true
	case "dir":
		if slash == 0 {
			return value.Plain("./"), true
		}
		return word.Slice(0, slash), true
	case "notdir":
		return word.From(slash), true
	case "basename":
		return word.Slice(0, dot), true
	case "suffix":
		return word.From(dot), true
	case "abspath", "realpath":
		return value.Plain(shell.Resolve(m.dir, flat)), true
	case "wildcard":
		// A file that the repository lacks may be made before make runs.
		found := m.glob(flat)
		return value.Plain(strings.Join(found, " ")), len(found) > 0
	}
	return value.Text{}, false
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

// glob lists the files that match a name, which may have wildcards in any part.
func (m *run) glob(name string) []string {
	wild := strings.IndexAny(name, "*?[")
	if wild < 0 {
		if m.Host.Exists(shell.Resolve(m.dir, name)) == value.Yes {
			return []string{name}
		}
		return nil
	}
	dir := name[:strings.LastIndexByte(name[:wild], '/')+1]
	pattern, rest, deeper := strings.Cut(name[len(dir):], "/")
	var found []string
	for _, entry := range m.Host.List(shell.Resolve(m.dir, dir)) {
		switch {
		case !m.Spend(1, m.at) || !shell.Glob(pattern, entry):
		case deeper && !strings.ContainsAny(entry, "*?["):
			found = append(found, m.glob(dir+entry+"/"+rest)...)
		case !deeper:
			found = append(found, dir+entry)
		}
	}
	return found
}
