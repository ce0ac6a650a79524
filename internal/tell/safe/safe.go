// Package safe keeps users' text from acting on a terminal or on the Actions runner.
package safe

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isActive(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == utf8.RuneError
}

// Text returns text as one inert line: control characters are shown as escapes,
// and ##[, which the runner obeys anywhere in a line, is broken up.
func Text(text string) string {
	text = strings.ReplaceAll(text, "##[", `##\[`)
	if !strings.ContainsFunc(text, isActive) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isActive(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func startsCommand(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "::") }

// Line is Text for the start of a line, where :: would begin a workflow command.
func Line(text string) string {
	text = Text(text)
	if startsCommand(text) {
		return strings.Replace(text, "::", `\::`, 1)
	}
	return text
}

// Lines applies Line to each line of a text, and leaves tabs as they are.
func Lines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for j, cell := range cells {
			cells[j] = Line(cell)
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}

// Verbatim is for text that must keep its bytes, such as a patch. If it holds a
// workflow command, it is fenced by lines that stop the runner from obeying any;
// git apply and patch skip those lines.
func Verbatim(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range lines {
		if startsCommand(line) || strings.Contains(line, "##[") {
			// No text holds its own hash.
			token := fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
			return "::stop-commands::" + token + "\n" + text + "::" + token + "::\n"
		}
	}
	return text
}
