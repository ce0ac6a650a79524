package matrix

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

// Entry is one scalar in an axis's list, as it stands in the file.
type Entry struct {
	// Written is the entry's text, with its quotes and line breaks.
	Written string
	// Column is where the entry starts, counted from 1.
	Column int
	// OwnLine is true where no other entry of the list shares its first line.
	OwnLine bool
}

// Merge is an entry that was meant as several.
type Merge struct {
	// Entry is an index into the entries given.
	Entry int
	// Parts are the entries that were meant, each as a start and an end offset
	// in Written, inside any quotes.
	Parts [][2]int
}

// Merges finds the entries of one axis that were meant as several. Bracketed
// says whether the list is written in [ ] or with dashes.
//
// A space is no evidence, since most values that hold one are meant so. What
// counts is a line break where the other entries stand one to a line, or parts
// that are each a version or a runner label, as the other entries are.
func Merges(entries []Entry, bracketed bool) []Merge {
	if !slices.ContainsFunc(entries, func(e Entry) bool { return strings.ContainsAny(e.Written, " \t\n,;") }) {
		return nil
	}
	l := survey(entries)
	var merges []Merge
	for i, e := range entries {
		if e.Written == "" || strings.Contains(e.Written, "${{") || strings.ContainsAny(e.Written[:1], "|>") {
			continue
		}
		parts := words(e.Written)
		if len(parts) < 2 {
			continue
		}
		if !l.likeTheOthers(e, parts) {
			parts = l.byLine(e, bracketed)
		}
		if len(parts) > 1 {
			merges = append(merges, Merge{i, parts})
		}
	}
	return merges
}

// list is what the entries of an axis have in common.
type list struct {
	size int
	// singles holds the entries of one word, and shapes counts their shapes.
	singles map[string]bool
	shapes  map[string]int
	// phrases counts one-line entries of several words; alike, those of them whose
	// words share a shape.
	phrases, alike     int
	quoted, sharedLine int
}

func survey(entries []Entry) list {
	l := list{size: len(entries), singles: map[string]bool{}, shapes: map[string]int{}}
	for _, e := range entries {
		parts := words(e.Written)
		switch {
		case len(parts) == 1:
			word := e.Written[parts[0][0]:parts[0][1]]
			l.singles[word] = true
			l.shapes[shape(word)]++
		case len(parts) > 1 && !strings.Contains(e.Written, "\n"):
			l.phrases++
			if commonShape(e.Written, parts) != "" {
				l.alike++
			}
		}
		if isQuoted(e.Written) {
			l.quoted++
		}
		if !e.OwnLine {
			l.sharedLine++
		}
	}
	return l
}

func (l list) likeTheOthers(e Entry, parts [][2]int) bool {
	repeated := 0
	for _, part := range parts {
		if l.singles[e.Written[part[0]:part[1]]] {
			repeated++
		}
	}
	oneLine, form := !strings.Contains(e.Written, "\n"), commonShape(e.Written, parts)
	switch {
	case repeated > 0:
		// "tls,metrics" beside tls and metrics is a combination.
		return false
	case form == "":
		return oneLine && l.phrases == 1 && l.quoted == l.size-1 && l.size > 1 && plainThenQuoted().MatchString(e.Written)
	case l.phrases > l.alike, oneLine && l.alike > max(1, l.shapes[form]-1):
		// Several entries are built this way, so it is the list's style.
		return false
	case form == integer && oneLine:
		// Lists of shards or devices, such as "0,1", are common.
		bareWords := !isQuoted(e.Written) && strings.ContainsAny(e.Written, " \t")
		return l.shapes[form] > 0 && bareWords || l.shapes[form] > 1 && strings.Contains(e.Written, ", ")
	case l.shapes[form] > 0:
		return true
	}
	return form == runner || (form == version || !oneLine) && !isQuoted(e.Written) && l.phrases <= 1
}

// byLine splits a plain entry at its line breaks, unless it looks wrapped on purpose.
func (l list) byLine(e Entry, bracketed bool) [][2]int {
	if isQuoted(e.Written) || !strings.Contains(e.Written, "\n") {
		return nil
	}
	var parts [][2]int
	dashes, aligned, oneWord, at := true, e.OwnLine, true, 0
	for line := range strings.Lines(e.Written) {
		start := len(line) - len(strings.TrimLeft(line, " \t"))
		text := strings.TrimSpace(line)
		if at > 0 && text != "" {
			rest, dashed := strings.CutPrefix(text, "- ")
			dashes, aligned = dashes && dashed, aligned && start < e.Column
			rest = strings.TrimSpace(rest)
			start, text = start+len(text)-len(rest), rest
		}
		if len(text) > 1 && isQuoted(text) && text[len(text)-1] == text[0] {
			start, text = start+1, text[1:len(text)-1]
		}
		if text != "" {
			oneWord = oneWord && !strings.ContainsAny(text, " =") && text[0] != '-' && !strings.HasSuffix(text, ",")
			parts = append(parts, [2]int{at + start, at + start + len(text)})
		}
		at += len(line)
	}
	wordList := oneWord && l.phrases == 0 && len(l.singles) > 0
	// Paths are often wrapped to give one job several.
	wrappedWords := wordList && (bracketed || !strings.Contains(e.Written, "/"))
	oneToALine := bracketed && aligned && l.sharedLine == 0 && len(l.singles)+l.phrases > 0
	if dashes || wrappedWords || oneToALine {
		return parts
	}
	return nil
}

func isQuoted(written string) bool {
	return strings.HasPrefix(written, `"`) || strings.HasPrefix(written, "'")
}

// words splits an entry at spaces, commas and quotes, and drops a full stop that
// was typed for a comma.
func words(written string) [][2]int {
	var parts [][2]int
	at := 0
	for word := range strings.FieldsFuncSeq(written, func(r rune) bool { return strings.ContainsRune(" \t\n,;'\"", r) }) {
		at += strings.Index(written[at:], word)
		parts = append(parts, [2]int{at, at + max(1, len(strings.TrimSuffix(word, ".")))})
		at += len(word)
	}
	return parts
}

const (
	integer = "integer"
	version = "version"
	runner  = "runner"
)

var (
	integerPattern  = regex.Lazy(`^\d+$`)
	versionPattern  = regex.Lazy(`^(v\d+|v?\d+(\.(\d+|x|\*))+)t?([-+]?[a-z][\w.-]*)?(@sha256:\w+)?$`)
	runnerPattern   = regex.Lazy(`(?i)^(ubuntu|windows|macos)-(latest|\d[\d.]*)(-[\w-]+)?$`)
	targetPattern   = regex.Lazy(`^(x86_64|aarch64|i[56]86|arm|thumb|wasm|riscv|powerpc|s390x)\w*(-\w+){2,3}$`)
	namedPattern    = regex.Lazy(`^([a-z][a-z0-9./_-]*:|[a-z]+-?)v?\d[\w.-]*(@sha256:\w+)?$`)
	plainThenQuoted = regex.Lazy(`^\w[\w.-]* +('[\w.-]+'|"[\w.-]+")$`)
)

// shape names the kind of a word: "" for none, or a prefix such as "postgres:".
func shape(word string) string {
	switch {
	case integerPattern().MatchString(word):
		return integer
	case versionPattern().MatchString(word):
		return version
	case runnerPattern().MatchString(word):
		return runner
	case targetPattern().MatchString(word):
		return "target"
	}
	if match := namedPattern().FindStringSubmatch(word); match != nil {
		return match[1]
	}
	return ""
}

func commonShape(written string, parts [][2]int) string {
	common := shape(written[parts[0][0]:parts[0][1]])
	for _, part := range parts[1:] {
		if common == "" || shape(written[part[0]:part[1]]) != common {
			return ""
		}
	}
	return common
}
