package shell

import (
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// editor returns the change that ${x#a}, ${x/a/b}, ${x:1} and their like make. Their
// words are expanded once, however many texts are edited.
func (sh *shell) editor(p *syntax.ParamExp) func(value.Text, *value.Guard) value.Text {
	var edit func(value.Text) (value.Text, bool)
	switch {
	case p.Repl != nil:
		edit = sh.replacer(p.Repl)
	case p.Slice != nil:
		bounds := sh.bounds(p.Slice)
		edit = func(t value.Text) (value.Text, bool) {
			start, end, ok := bounds(t.Len())
			return t.Slice(start, end), ok && utf8.RuneCountInString(t.String()) == t.Len()
		}
	default:
		op, pattern := p.Exp.Op.String(), sh.pattern(p.Exp.Word, quoteGlob).String()
		edit = func(t value.Text) (value.Text, bool) {
			if op[0] != '#' && op[0] != '%' {
				return changeCase(t, op, pattern)
			}
			if !isSupported(pattern) || !sh.chargeMatching(t, pattern, 2) {
				return t, false
			}
			return trim(t, pattern, op), true
		}
	}
	return func(t value.Text, _ *value.Guard) value.Text {
		if t.Known() {
			if edited, ok := edit(t); ok {
				return edited
			}
		}
		return value.UnknownText(t)
	}
}

// chargeMatching charges for matching a pattern, which costs a power of the text's length.
// A long text is no name or version, and is left unknown.
func (sh *shell) chargeMatching(t value.Text, pattern string, power int) bool {
	const longest = 1024
	cost := len(pattern) + 1
	for range power {
		cost *= min(t.Len(), longest) + 1
	}
	return t.Len() <= longest && cost < 1<<24 && sh.spend(cost/1024)
}

func changeCase(t value.Text, op, pattern string) (value.Text, bool) {
	change := strings.ToUpper
	if op[0] == ',' {
		change = strings.ToLower
	}
	if pattern != "" || op[0] != ',' && op[0] != '^' || utf8.RuneCountInString(t.String()) != t.Len() {
		return t, false
	}
	if len(op) == 1 && t.Len() > 0 {
		return value.Concat(t.Slice(0, 1).Mapped(change), t.From(1)), true
	}
	return t.Mapped(change), true
}

func trim(t value.Text, pattern, op string) value.Text {
	flat := t.String()
	for n := 0; n <= len(flat); n++ {
		size := n
		if len(op) == 2 {
			size = len(flat) - n
		}
		if op[0] == '#' && startsRune(flat, size) && matches(pattern, flat[:size]) {
			return t.From(size)
		}
		if op[0] == '%' && startsRune(flat, len(flat)-size) && matches(pattern, flat[len(flat)-size:]) {
			return t.Slice(0, len(flat)-size)
		}
	}
	return t
}

func startsRune(s string, i int) bool { return i == len(s) || utf8.RuneStart(s[i]) }

// bounds returns the range that ${x:offset:length} picks from a number of items.
func (sh *shell) bounds(slice *syntax.Slice) func(size int) (start, end int, ok bool) {
	offset, length := integer{known: true}, integer{1 << 30, true}
	if slice.Offset != nil {
		offset = sh.arithmetic(slice.Offset)
	}
	if slice.Length != nil {
		length = sh.arithmetic(slice.Length)
	}
	return func(size int) (start, end int, ok bool) {
		start = offset.value
		if start < 0 {
			start += size
		}
		if start < 0 || start > size {
			return 0, 0, offset.known
		}
		end = start + min(length.value, size-start)
		if length.value < 0 {
			end = size + length.value
		}
		return start, max(start, end), offset.known && length.known && end >= start
	}
}

func (sh *shell) replacer(r *syntax.Replace) func(value.Text) (value.Text, bool) {
	pattern, with := sh.pattern(r.Orig, quoteGlob).String(), sh.word(r.With)
	anchor := byte(0)
	if !r.All && pattern != "" && (pattern[0] == '#' || pattern[0] == '%') {
		anchor, pattern = pattern[0], pattern[1:]
	}
	// From bash 5.2 on, an & stands for the match.
	supported := isSupported(pattern) && !strings.Contains(with.String(), "&") && !sh.has(oddMatching) && (pattern != "" || anchor != 0)
	count := 1
	if r.All {
		count = -1
	}
	plain := unescape(value.Plain(pattern), "").String()
	return func(t value.Text) (value.Text, bool) {
		switch {
		case !supported:
			return t, false
		case anchor == 0 && (isPlain(pattern) || quoteGlob(plain) == pattern):
			return sh.keep(t.Replace(plain, with, count)), true
		case t.Len() == 0 && anchor == 0 || !sh.chargeMatching(t, pattern, 3):
			return t, false
		}
		return sh.keep(replace(t, pattern, with, anchor, r.All)), true
	}
}

// replace puts with in place of the longest match at the first place that has one, or at every such place.
func replace(t value.Text, pattern string, with value.Text, anchor byte, all bool) value.Text {
	var b value.Builder
	flat, kept := t.String(), 0
	for start := 0; start <= len(flat) && (start == 0 || anchor != '#'); start++ {
		end := len(flat)
		for end >= start && (!startsRune(flat, start) || !startsRune(flat, end) || !matches(pattern, flat[start:end])) {
			end--
			if anchor == '%' {
				end = -1
			}
		}
		if end < start || end == start && anchor == 0 {
			continue
		}
		b.Add(t.Slice(kept, start), with)
		kept, start = end, end-1
		if !all {
			break
		}
	}
	b.Add(t.From(kept))
	return b.Text()
}
