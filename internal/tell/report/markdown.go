package report

import (
	"fmt"
	"html"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// GitHub drops a summary of more than 1 MiB whole. The rest is room for the notes that end its parts.
const maxSummary = 1000 << 10

// markdown is a step summary. Each part has a share of the room, so that no part crowds out the next.
type markdown struct {
	strings.Builder
	// end is the length at which the present part stops, and cut says that it has.
	end int
	cut bool
}

// part lets write add up to most bytes, and says so if that was too little.
func (m *markdown) part(most int, write func()) {
	m.end, m.cut = min(m.Len()+most, maxSummary), false
	write()
	if m.cut {
		m.WriteString("\nThe rest of this part does not fit in a summary. Run matrixvet itself to see it.\n")
	}
}

// add appends a piece that is whole in itself, and reports whether there was room.
func (m *markdown) add(format string, args ...any) bool {
	if m.cut {
		return false
	}
	piece := fmt.Sprintf(format, args...)
	m.cut = m.Len()+len(piece) > m.end
	if !m.cut {
		m.WriteString(piece)
	}
	return !m.cut
}

// details puts what write adds under a title that folds it away, and closes the fold even after a cut.
func (m *markdown) details(title string, open bool, write func()) {
	tag := "<details>"
	if open {
		tag = "<details open>"
	}
	if m.add("\n%s<summary>%s</summary>\n\n", tag, cell(title)) {
		write()
		m.WriteString("\n</details>\n")
	}
}

// fenced returns a diff as a Markdown block that its content cannot close.
func fenced(diff string) string {
	if diff == "" {
		return ""
	}
	return codeBlock("diff", safe.Lines(diff))
}

// CodeBlock returns text as a Markdown block that its content cannot close.
func CodeBlock(text string) string { return codeBlock("text", text) }

var linkBreaks = strings.NewReplacer("://", ":<wbr>//", "www.", "www<wbr>.", "@", "@<wbr>")

// cell makes text inert in Markdown and in a table. An invisible break keeps
// GitHub from making links of addresses and mentions.
func cell(text string) string {
	const mostText = 2000
	var b strings.Builder
	for _, r := range linkBreaks.Replace(html.EscapeString(safe.Text(shorten(text, mostText)))) {
		if strings.ContainsRune("\\`*_[]|~$", r) {
			fmt.Fprintf(&b, "&#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// codeSpan matches what cell makes of a text between backticks.
var codeSpan = regex.Lazy(`&#96;(.+?)&#96;`)

// sentence is cell for a message, which marks code with backticks.
func sentence(text string) string { return codeSpan().ReplaceAllString(cell(text), "<code>$1</code>") }

// stacked puts cells one above the other, and counts those past a screenful.
func stacked(cells []string) string {
	const most = 30
	if len(cells) > most {
		cells = append(cells[:most:most], fmt.Sprintf("and %d more", len(cells)-most))
	}
	return strings.Join(cells, "<br>")
}
