package reach

import (
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// code is the words of one file.
type code struct {
	// always holds those that count whenever the file is read.
	always words
	// definitions holds those of a makefile's targets and variables, which count once their name does.
	definitions map[string][]words
}

func readCode(file *source.File) *code {
	c := &code{always: words{}}
	switch {
	case world.IsMakefile(file.Name):
		c.readMakefile(file.Text)
	case describesImage(path.Base(file.Name)):
		c.always.addLine(file.Text, steers)
	default:
		// A script can hand any variable to a function or a loop that tests it.
		c.always.addScript(file.Text, steers, goingOnIn(file.Text))
	}
	if strings.Contains(file.Text, Expression) {
		c.always[Expression] = named
	}
	return c
}

func (c *code) readMakefile(text string) {
	c.definitions = map[string][]words{}
	// A recipe's lines belong to its rule, also across the conditionals among them.
	recipe, hasDefault := c.always, false
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		owner := c.always
		names, separator := splitDefinition(line)
		switch {
		case isComment(line) || strings.HasPrefix(line, ".PHONY"):
			continue
		case line[0] == '\t':
			owner = recipe
		case separator == ":" && names != nil && hasDefault:
			recipe = c.define(names)
			owner = recipe
		case separator == ":":
			recipe = c.always
			hasDefault = hasDefault || names != nil
		case separator != "":
			recipe = c.always
			if len(names) == 1 && !actsWhenRead(line, separator) {
				owner = c.define(names)
			}
		}
		if len(names) > 0 && separator != ":" && separator != "?=" && separator != "+=" {
			c.always[names[len(names)-1]] |= assigned
		}
		owner.addLine(line, roleOnMakeLine(line))
		if line[0] == '\t' {
			owner.addUnchecked(line, "", withinLine)
		}
	}
}

func (c *code) define(names []string) words {
	own := words{}
	for _, name := range names {
		name = name[strings.LastIndexByte(name, '/')+1:]
		c.definitions[name] = append(c.definitions[name], own)
	}
	return own
}

// splitDefinition returns the sign that makes a line a rule or an assignment, or "". It also returns
// the names before that, unless one is special or computed.
func splitDefinition(line string) (names []string, separator string) {
	at := strings.IndexAny(line, ":=")
	first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	if at < 0 || line[0] == '\t' || conditionals.Has(first) {
		return nil, ""
	}
	left := strings.TrimRight(line[:at], "?+!")
	separator = line[len(left) : at+1]
	if separator == ":" && strings.HasPrefix(strings.TrimLeft(line[at:], ":"), "=") {
		separator = ":="
	}
	isPlain := func(r rune) bool { return r > 0x7f || isWordByte(byte(r)) || strings.ContainsRune("/ \t", r) }
	if strings.HasPrefix(first, ".") || strings.ContainsFunc(left, func(r rune) bool { return !isPlain(r) }) {
		return nil, separator
	}
	return strings.Fields(left), separator
}

const conditionals world.Names = "ifeq ifneq ifdef ifndef else"

// actsWhenRead reports whether an assignment may do something even if nothing names its variable.
func actsWhenRead(line, separator string) bool {
	name := strings.TrimSpace(line)
	return separator == "!=" || separator == ":=" && strings.Contains(line, "$") ||
		strings.HasPrefix(name, "SHELL") || strings.HasPrefix(name, "MAKE")
}

// roleOnMakeLine returns the role of each variable on a line. What a program prints is no matrix value.
func roleOnMakeLine(line string) role {
	first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	if conditionals.Has(first) && !strings.Contains(line, "$(shell ") {
		return steers
	}
	return 0
}
