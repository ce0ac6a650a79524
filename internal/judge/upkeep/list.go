package upkeep

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// list is a YAML or JSON list as it is written. Its edits keep every byte outside the items that come or go.
type list struct {
	at    source.Span
	items []source.Span
	// fields holds those of each item that is a mapping.
	fields [][]field
	// flow means that it stands in brackets.
	flow bool
}

// field is one key of an entry, with its value.
type field struct{ key, value source.Span }

// listOf reads a sequence, whose text lies at an offset in a file. It fails where an item is an alias.
func listOf(n *source.Node, file *source.File, offset int) (list, bool) {
	moved := func(s source.Span) source.Span {
		return source.Span{File: file, Start: s.Start + offset, End: s.End + offset}
	}
	l := list{at: moved(n.Span), flow: n.Style == source.Flow}
	end := n.Span.Start
	for _, item := range n.Items {
		if item.Span.Start < end || !n.Span.Contains(item.Span) {
			return l, false
		}
		end = item.Span.End
		var fields []field
		for _, pair := range item.Pairs {
			if item.Span.Contains(pair.Value.Span) {
				fields = append(fields, field{moved(pair.Key.Span), moved(pair.Value.Span)})
			}
		}
		l.items, l.fields = append(l.items, moved(item.Span)), append(l.fields, fields)
	}
	return l, true
}

// indexOf returns the item that holds a span, or -1.
func (l list) indexOf(at source.Span) int {
	return slices.IndexFunc(l.items, func(item source.Span) bool { return item.Contains(at) })
}

func (l list) between(start, end int) source.Span {
	return source.Span{File: l.at.File, Start: start, End: end}
}

// start returns where an item starts with its dash.
func (l list) start(i int) int {
	if l.flow {
		return l.items[i].Start
	}
	text := l.at.File.Text
	for at := l.items[i].Start; at > 0; {
		lineStart := strings.LastIndexByte(text[:at], '\n') + 1
		line := text[lineStart:at]
		if indent := len(line) - len(strings.TrimLeft(line, " ")); strings.HasPrefix(line[indent:], "-") {
			return lineStart + indent
		}
		at = lineStart - 1
	}
	return l.items[i].Start
}

// lines returns the whole lines of an item, without the last line break. It fails where it shares one.
func (l list) lines(i int) (lines source.Span, alone bool) {
	indent := l.between(l.start(i), l.items[i].End).Before()
	lines = wholeLines(l.between(l.start(i), l.items[i].End))
	rest := strings.TrimLeft(l.between(l.items[i].End, lines.End).Text(), " \t,")
	return lines, strings.TrimSpace(indent) == "" && (rest == "" || rest[0] == '#')
}

func wholeLines(s source.Span) source.Span {
	s.Start -= len(s.Before())
	s.End = s.File.Line(s.File.LineNumber(max(s.Start, s.End-1))).End
	return s
}

// deletion removes some whole lines with one line break.
func deletion(lines source.Span) source.Edit {
	lines.Start = max(0, lines.Start-1)
	return source.Edit{Span: lines}
}

func (l list) hasComma(i int) bool {
	return strings.HasPrefix(strings.TrimLeft(l.at.File.Text[l.items[i].End:], " \t"), ",")
}

// separator is what the list puts between items on one line.
func (l list) separator() string {
	for i := 1; i < len(l.items); i++ {
		if gap := l.between(l.items[i-1].End, l.items[i].Start).Text(); strings.Trim(gap, " ") == "," {
			return gap
		}
	}
	return ", "
}

// insert puts some items before or after another. Their later lines must have their indentation.
func (l list) insert(items []string, beside int, after bool) []source.Edit {
	own := l.items[beside]
	lines, alone := l.lines(beside)
	at := func(offset int, text string) []source.Edit {
		return []source.Edit{{Span: l.between(offset, offset), New: text}}
	}
	if l.flow && !alone {
		text := strings.Join(items, l.separator())
		if after {
			return at(own.End, l.separator()+text)
		}
		return at(own.Start, text+l.separator())
	}
	lead, comma := l.between(lines.Start, own.Start).Text(), ""
	if l.flow {
		comma = ","
	}
	text := lead + strings.Join(items, comma+"\n"+lead)
	switch {
	case !after:
		return at(lines.Start, text+comma+"\n")
	case !l.flow || l.hasComma(beside):
		return at(lines.End, "\n"+text+comma)
	}
	rest := l.between(own.End, lines.End)
	return []source.Edit{{Span: rest, New: comma + rest.Text() + "\n" + text}}
}

// remove takes out some items, in ascending order, of which at least one must stay.
func (l list) remove(indexes []int) (edits []source.Edit) {
	lastKept := len(l.items) - 1
	for slices.Contains(indexes, lastKept) {
		lastKept--
	}
	for _, i := range indexes {
		lines, alone := l.lines(i)
		switch {
		case alone || !l.flow:
			edits = append(edits, deletion(lines))
		case i < lastKept:
			edits = append(edits, source.Edit{Span: l.between(l.items[i].Start, l.items[i+1].Start)})
		default:
			edits = append(edits, source.Edit{Span: l.between(l.items[i-1].End, l.items[i].End)})
		}
	}
	// JSON allows no comma after the last item.
	last := len(l.items) - 1
	if _, alone := l.lines(last); l.flow && lastKept < last && alone && !l.hasComma(last) && l.hasComma(lastKept) {
		end := l.items[lastKept].End
		comma := end + strings.IndexByte(l.at.File.Text[end:], ',')
		edits = append(edits, source.Edit{Span: l.between(comma, comma+1)})
	}
	return edits
}
