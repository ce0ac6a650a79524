package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// parameter expands $name and each form of ${name...}.
func (sh *shell) parameter(s *splitter, p *syntax.ParamExp, quoted bool) {
	items, list := sh.lookUp(p)
	if len(items) == 0 && p.Param != nil && syntax.ValidName(p.Param.Value) {
		sh.misses++
	}
	if p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull {
		var done bool
		if items, done = sh.fallBack(s, p, items, quoted); done {
			return
		}
	}
	if len(items) == 0 && !list {
		items = []value.Text{value.Absent()}
	}
	if p.Exp != nil || p.Repl != nil || p.Slice != nil && !list {
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = sh.edit(p, item)
		}
	}
	if quoted && list && (p.Param.Value == "*" || indexOf(p) == "*") {
		items = []value.Text{value.Join(items, " ")}
	}
	sh.Spend(len(items), sh.at)
	s.addExpansion(items, quoted)
}

func indexOf(p *syntax.ParamExp) string {
	if word, ok := p.Index.(*syntax.Word); ok {
		return word.Lit()
	}
	return ""
}

func one(t value.Text) []value.Text { return []value.Text{t} }

// lookUp returns a parameter's items; none where it is unset.
func (sh *shell) lookUp(p *syntax.ParamExp) (items []value.Text, list bool) {
	if p.Param == nil || p.Param.Value == "" || p.Names != 0 {
		return one(value.UnknownText()), false
	}
	name, index := p.Param.Value, indexOf(p)
	list = name == "@" || name == "*" || index == "@" || index == "*"
	v := sh.special(name)
	switch {
	case v.vague:
		return v.items, false
	case list && p.Length:
		return one(value.Plain(strconv.Itoa(len(v.items)))), false
	case list && p.Excl:
		return v.indexes(), true
	case list && p.Slice != nil:
		return sh.sliceList(p, v.items), true
	case list:
		return v.items, true
	case p.Index != nil:
		items = sh.element(v, p.Index)
	case len(v.items) > 0:
		items = v.items[:1]
	}
	switch {
	case !p.Length && !p.Excl:
		return items, false
	case len(items) > 0 && !items[0].Known():
		return one(value.UnknownText(items...)), false
	case p.Length:
		return one(value.Plain(strconv.Itoa(value.Concat(items...).Len()))), false
	case len(items) == 0 || items[0].Len() == 0:
		return nil, false
	}
	return sh.special(items[0].String()).items, false
}

func (v variable) indexes() []value.Text {
	indexes := make([]value.Text, len(v.items))
	for i := range indexes {
		if indexes[i] = value.Plain(strconv.Itoa(i)); v.keyed {
			indexes[i] = value.Plain(v.keys[i])
		}
	}
	return indexes
}

func (sh *shell) special(name string) variable {
	switch name {
	case "*":
		return sh.vars.get(argsName)
	case "0":
		return scalar(sh.name)
	case "#":
		if args := sh.vars.get(argsName); !args.vague {
			return scalar(value.Plain(strconv.Itoa(len(args.items))))
		}
		return vague()
	case "?":
		if sh.last == Succeeded {
			return scalar(value.Plain("0"))
		}
		return vague()
	case "$", "!", "-", "_", "RANDOM", "SECONDS", "LINENO", "OSTYPE", "UID", "EUID", "FUNCNAME", "PIPESTATUS", "BASH_VERSION", "BASH_VERSINFO":
		return vague()
	}
	if name[0] < '1' || name[0] > '9' {
		return sh.vars.get(name)
	}
	args := sh.vars.get(argsName)
	if n, err := strconv.Atoi(name); err == nil && !args.vague {
		return variable{items: args.items[min(n-1, len(args.items)):min(n, len(args.items))]}
	}
	return vague(args.items...)
}

// key evaluates an associative array's subscript, which is parsed as arithmetic.
func (sh *shell) key(index syntax.ArithmExpr) value.Text {
	if word, ok := index.(*syntax.Word); ok && word.Lit() == "" {
		return sh.word(word)
	}
	if written := sh.source(index); !strings.ContainsAny(written.String(), `$"'`) {
		return written
	}
	return value.UnknownText()
}

func (sh *shell) element(v variable, index syntax.ArithmExpr) []value.Text {
	var i int
	if v.keyed {
		key := sh.key(index)
		if i = slices.Index(v.keys, key.String()); !key.Known() {
			return one(value.UnknownText(key))
		}
	} else {
		n := sh.arithmetic(index)
		if i = n.value; !n.known {
			return one(value.UnknownText())
		}
		if i < 0 {
			i += len(v.items)
		}
	}
	if i < 0 || i >= len(v.items) {
		return nil
	}
	return v.items[i : i+1]
}

// fallBack handles :-, := and :+. It reports whether it has added the result itself.
func (sh *shell) fallBack(s *splitter, p *syntax.ParamExp, items []value.Text, quoted bool) ([]value.Text, bool) {
	op := p.Exp.Op.String()
	empty := value.TruthOf(len(items) == 0)
	if len(items) == 1 && op[0] == ':' {
		empty = items[0].Empty()
	}
	useWord := empty
	switch op[len(op)-1] {
	case '?':
		return items, false
	case '+':
		useWord, items = empty.Not(), nil
	case '=':
		if empty == value.Yes {
			assigned := sh.word(p.Exp.Word)
			sh.vars.set(p.Param.Value, scalar(assigned))
			return one(assigned), false
		}
	}
	switch {
	case useWord == value.Maybe:
		return one(value.UnknownText(items...)), false
	case useWord == value.No && items != nil:
		return items, false
	case useWord == value.Yes && p.Exp.Word != nil:
		sh.operand(s, p.Exp.Word, quoted)
	default:
		s.add(value.Text{}, quoted)
	}
	return nil, true
}

// operand adds the word of ${x:-word}, whose bare text is split like any expansion.
func (sh *shell) operand(s *splitter, word *syntax.Word, quoted bool) {
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			s.addExpansion(one(sh.unquoted(lit, quoted, false, false)), quoted)
		} else {
			sh.parts(s, []syntax.WordPart{part}, quoted)
		}
	}
}

// bounds returns the range that ${x:offset:length} picks from size items.
func (sh *shell) bounds(slice *syntax.Slice, size, first int) (start, end int, ok bool) {
	offset, length := integer{known: true}, integer{size, true}
	if slice.Offset != nil {
		offset = sh.arithmetic(slice.Offset)
	}
	if slice.Length != nil {
		length = sh.arithmetic(slice.Length)
	}
	if start = offset.value - first; offset.value < 0 {
		start = size + offset.value
	}
	start = max(0, min(start, size))
	if end = start + min(length.value, size); length.value < 0 {
		end = size + length.value
	}
	return start, max(start, min(end, size)), offset.known && length.known
}

func (sh *shell) sliceList(p *syntax.ParamExp, items []value.Text) []value.Text {
	first := 0
	if p.Index == nil {
		first = 1 // arguments count from 1
	}
	if start, end, ok := sh.bounds(p.Slice, len(items), first); ok {
		return items[start:end]
	}
	return one(value.UnknownText(items...))
}

// Matching costs the square of a text's length, and no image is this long.
const maxEdited = 1024

func (sh *shell) edit(p *syntax.ParamExp, t value.Text) value.Text {
	if p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull {
		return t
	}
	if !t.Known() || t.Len() > maxEdited {
		return value.UnknownText(t)
	}
	if p.Repl != nil {
		return sh.replace(t, p.Repl)
	}
	if p.Slice != nil {
		if start, end, ok := sh.bounds(p.Slice, t.Len(), 0); ok {
			return t.Slice(start, end)
		}
		return value.UnknownText(t)
	}
	switch op := p.Exp.Op.String(); op {
	case ",,":
		return t.Mapped(strings.ToLower)
	case "^^":
		return t.Mapped(strings.ToUpper)
	case "#", "##", "%", "%%":
		if glob := sh.wordAs(p.Exp.Word, quoteGlob); glob.Known() && sh.Spend(t.Len()*t.Len()*glob.Len()/256, sh.at) {
			return trim(t, glob.String(), op)
		}
	}
	return value.UnknownText(t)
}

func trim(t value.Text, glob, op string) value.Text {
	flat := t.String()
	for n := 0; n <= len(flat); n++ {
		size := n
		if len(op) == 2 {
			size = len(flat) - n
		}
		if op[0] == '#' && Glob(glob, flat[:size]) {
			return t.From(size)
		}
		if op[0] == '%' && Glob(glob, flat[len(flat)-size:]) {
			return t.Slice(0, len(flat)-size)
		}
	}
	return t
}

func (sh *shell) replace(t value.Text, r *syntax.Replace) value.Text {
	glob, with := sh.wordAs(r.Orig, quoteGlob).String(), sh.word(r.With)
	count, before, after := 1, "", ""
	switch {
	case r.All:
		count = -1
	case strings.HasPrefix(glob, "#"):
		glob, before = glob[1:], "^"
	case strings.HasPrefix(glob, "%"):
		glob, after = glob[1:], "$"
	}
	expression, err := pattern.Regexp(glob, 0)
	if err != nil || glob+before+after == "" {
		return value.UnknownText(t)
	}
	compiled := sh.Regexp(before+expression+after, sh.at)
	if compiled == nil {
		return value.UnknownText(t)
	}
	return Substitute(t, compiled, count, func([]int) value.Text { return with })
}

// Substitute replaces the first n matches in t, or all if n < 0.
func Substitute(t value.Text, re *regexp.Regexp, n int, with func(match []int) value.Text) value.Text {
	var b value.Builder
	at := 0
	for _, match := range re.FindAllStringSubmatchIndex(t.String(), n) {
		if b.Add(t.Slice(at, match[0]), with(match)); b.Full() {
			break
		}
		at = match[1]
	}
	b.Add(t.From(at))
	return b.Text()
}
