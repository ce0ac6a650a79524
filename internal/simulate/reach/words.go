package reach

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// role is a set of the ways in which code uses a word.
type role uint8

const (
	// named is any use but as a folder in a path, which is leads.
	named role = 1 << iota
	leads
	// steers marks a variable that may be compared, or may pick a folder or a target.
	steers
	// assigned marks a variable that a makefile sets whatever the environment says.
	assigned
	// included marks a word on a line that reads code from a file.
	included
	// unchecked marks a word of a command whose failure the shell may forget.
	unchecked
	// prefix and suffix mark the ends of a name whose rest is computed, as in test-$X and *.sh.
	prefix
	suffix
)

// words holds the words of some code. A path is split at its slashes.
type words map[string]role

// These stand among the words for things that are written with signs.
const (
	// anyFolder is a pattern such as */Makefile.
	anyFolder = "*/"
	// Repeated is a program that a path or a variable names, and that runs twice in a row.
	Repeated = "./"
	// Expression is the start of a workflow's expression, in a file where nothing expands it.
	Expression = "${{"
)

func isNameByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

func isWordByte(c byte) bool { return isNameByte(c) || c == '-' || c == '.' || c == '+' }

// addLine adds the words of one line. ofVariables is a role that each variable on it gets.
func (w words) addLine(line string, ofVariables role) {
	own := named
	if includes(line) {
		own |= included
	}
	for start := 0; start < len(line); {
		if !isWordByte(line[start]) {
			start++
			continue
		}
		before, belongs, how := line[:start], isWordByte, own
		if strings.HasSuffix(strings.TrimRight(before, "({#!"), "$") {
			belongs, how = isNameByte, how|ofVariables|roleAfter(before)
		}
		end := start + 1
		for end < len(line) && belongs(line[end]) {
			end++
		}
		if strings.HasPrefix(line[end:], "/") && !strings.HasSuffix(strings.TrimRight(before, "{"), "$") {
			how = leads
		}
		w.add(line[start:end], how|ends(before, line[start:end]))
		start = end
	}
	if matchesFolders(line) {
		w[anyFolder] = named
	}
}

func (w words) add(word string, how role) {
	w[word] |= how
	// A default follows a dash, as in ${ENGINE:-docker}, and so does a recipe that may fail.
	if bare := strings.TrimLeft(word, "-+"); bare != word && bare != "" {
		w[bare] |= how & (named | leads | included)
	}
}

// steeringWords stand before a word that is compared, or that picks a folder or a file of code.
const steeringWords world.Names = "[ [[ ! test case = == != cd pushd -C -f include source . bash sh"

// roleAfter returns the role of a variable by what stands before the word that holds it.
func roleAfter(before string) role {
	start := strings.LastIndexAny(before, " \t")
	if start < 0 || strings.Contains(before[start:], "=") {
		return 0
	}
	earlier := strings.TrimRight(before[:start], " \t")
	previous := strings.TrimLeft(earlier[strings.LastIndexAny(earlier, " \t")+1:], "@(")
	if steeringWords.Has(previous) {
		return steers
	}
	return 0
}

// ends reports whether a word may be the start or the end of a longer name.
func ends(before, word string) (how role) {
	const joints = "-_."
	if strings.Trim(word, joints) == "" {
		return 0
	}
	if strings.IndexByte(joints, word[len(word)-1]) >= 0 {
		how |= prefix
	}
	computed := before != "" && (strings.IndexByte(")}%*", before[len(before)-1]) >= 0 || isNameByte(before[len(before)-1]))
	if strings.IndexByte(joints, word[0]) >= 0 && (computed || strings.HasSuffix(before, "addsuffix ")) {
		how |= suffix
	}
	return how
}

func includes(line string) bool {
	line = strings.TrimLeft(line, " \t@-")
	return strings.Contains(line, "include ") || strings.Contains(line, "source ") ||
		strings.HasPrefix(line, ". ") || strings.Contains(line, " . ")
}

// matchesFolders looks for */ in a list of files, and not in a regular expression or a comment of C.
func matchesFolders(line string) bool {
	before, _, found := strings.Cut(line, anyFolder)
	lists := strings.Contains(before, "for ") || strings.Contains(before, "wildcard ") || strings.Contains(before, "ls ")
	return found && lists && strings.IndexByte(" \t/", before[len(before)-1]) >= 0
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t@"), "#") }
