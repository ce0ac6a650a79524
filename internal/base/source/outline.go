package source

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

// outline is what goccy is given: the file's structure, with comment lines left
// out and each value of a block collection replaced by one character. goccy
// rejects some valid scalars (a tab in double quotes, a continuation line that
// starts with a dash) and spends most of its time on long ones. Whatever is not
// plainly a scalar is passed on for goccy to judge.
type outline struct {
	file    *File
	text    []byte
	scalars []liftedScalar
	open    []level
}

type liftedScalar struct{ start, end, indent int }

// level is a block collection that is still open.
type level struct {
	column, keys int
	list         bool
}

func newOutline(file *File) (*outline, *Error) {
	o := &outline{file: file, text: make([]byte, 0, len(file.Text)/2)}
	for at := 0; at < len(file.Text); {
		next, exceeded := o.line(at)
		if exceeded != nil {
			return nil, limitError(Span{file, at, lineEnd(file.Text, at)}, exceeded)
		}
		at = next + 1
	}
	return o, nil
}

// line copies the line at start, and the lines that belong to its value. It
// returns the offset of the last line break that it consumed.
func (o *outline) line(start int) (int, *limit.Limit) {
	text := o.file.Text
	end := lineEnd(text, start)
	if isBlank(text[start:end]) {
		return end, nil
	}
	at := start + indentOf(text[start:end])
	if text[at] == '\t' || at == start && isMarker(text[start:end]) {
		o.text = append(append(o.text, text[start:end]...), '\n')
		return end, nil
	}
	for at < end && strings.IndexByte("-?:", text[at]) >= 0 && spaceAt(text, at+1) {
		if exceeded := o.enter(at-start, text[at] == '-'); exceeded != nil {
			return 0, exceeded
		}
		at = skipSpaces(text, at+1)
	}
	value := skipProperties(text, at)
	if colon := keyEnd(text[:end], value); colon >= 0 {
		if exceeded := o.enter(at-start, false); exceeded != nil {
			return 0, exceeded
		}
		value = skipProperties(text, skipSpaces(text, colon+1))
	}
	o.copy(start, value)
	if !isBlank(text[value:end]) {
		end = o.value(value)
	}
	o.text = append(o.text, '\n')
	return end, nil
}

// enter notes an entry of the collection at a column. goccy's cost is quadratic
// in width and in depth, so both are bounded before it runs.
func (o *outline) enter(column int, list bool) *limit.Limit {
	for len(o.open) > 0 {
		top := o.open[len(o.open)-1]
		if top.column < column || top.column == column && (list || !top.list) {
			break
		}
		o.open = o.open[:len(o.open)-1]
	}
	if n := len(o.open); n == 0 || o.open[n-1].column != column || o.open[n-1].list != list {
		o.open = append(o.open, level{column: column, list: list})
	}
	top := &o.open[len(o.open)-1]
	top.keys++
	switch {
	case len(o.open) > limit.Nesting.Max:
		return limit.Nesting
	case !list && top.keys > limit.Keys.Max:
		return limit.Keys
	}
	return nil
}

// value handles the value at start and returns the end of its last line.
func (o *outline) value(start int) int {
	text, parent := o.file.Text, -1
	if len(o.open) > 0 {
		parent = o.open[len(o.open)-1].column
	}
	end, indent := -1, 0
	switch text[start] {
	case '|', '>':
		end, indent = blockEnd(text, start, parent)
	case '"', '\'':
		end = quotedEnd(text, start)
		if end < 0 {
			o.copy(start, len(text))
			return len(text)
		}
	case '[', '{':
		return o.flow(start)
	case ']', '}', ',', '*', '%', '@', '`':
	default:
		if text[start] != '-' || !spaceAt(text, start+1) {
			end = plainEnd(text, start, parent)
		}
	}
	if end < 0 {
		o.copy(start, lineEnd(text, start))
		return lineEnd(text, start)
	}
	o.scalars = append(o.scalars, liftedScalar{start, end, indent})
	// Quotes keep the placeholder from joining a wrongly indented next line.
	o.text = append(o.text, `''`...)
	if text[end-1] == '\n' {
		return end - 1
	}
	if rest := lineEnd(text, end); !isBlank(text[end:rest]) {
		o.copy(end, rest)
	}
	return lineEnd(text, end)
}

// flow copies a bracketed collection onto one line, since its indentation means
// nothing to GitHub but does to goccy. Its scalars are lifted like the others.
func (o *outline) flow(start int) int {
	text, depth, at := o.file.Text, 0, start
	for at < len(text) && (depth > 0 || at == start) {
		c, end := text[at], at+1
		switch {
		case c == '[' || c == '{':
			depth++
			o.text = append(o.text, c)
		case c == ']' || c == '}':
			depth--
			o.text = append(o.text, c)
		case c == ',':
			o.text = append(o.text, c)
		case c == ':' && (endsFlowWord(text, end) || strings.IndexByte(`"']}`, text[at-1]) >= 0), c == '?' && spaceAt(text, end):
			o.text = append(o.text, c, ' ')
		case spaceAt(text, at):
		case c == '#':
			end = lineEnd(text, at)
		case c == '&' || c == '*' || c == '!':
			for !endsFlowWord(text, end) {
				end++
			}
			o.text = append(append(o.text, text[at:end]...), ' ')
		case c == '@' || c == '`' || c == '-' && spaceAt(text, end):
			o.text = append(o.text, c, ' ')
		default:
			end = flowScalarEnd(text, at)
			if end < 0 {
				o.copy(at, len(text))
				return len(text)
			}
			o.scalars = append(o.scalars, liftedScalar{start: at, end: end})
			o.text = append(o.text, `'' `...)
			if strings.HasPrefix(text[skipSpaces(text, end):], ":") {
				o.text = o.text[:len(o.text)-1]
			}
		}
		at = end
	}
	if rest := lineEnd(text, at); !isBlank(text[at:rest]) {
		o.copy(at, rest)
	}
	return lineEnd(text, at)
}

// copy passes text on, with tabs as spaces: goccy drops them inside a line.
func (o *outline) copy(start, end int) {
	from := len(o.text)
	o.text = append(o.text, o.file.Text[start:end]...)
	for i := from; i < len(o.text); i++ {
		if o.text[i] == '\t' {
			o.text[i] = ' '
		}
	}
}
