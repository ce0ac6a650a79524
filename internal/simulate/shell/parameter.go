package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// parameter expands $name and each form of ${name...}.
func (sh *shell) parameter(out *pieces, p *syntax.ParamExp, inQuotes bool) {
	if p.Param == nil || p.Param.Value == "" || p.Names != 0 {
		out.add(value.UnknownText(), inside(inQuotes))
		return
	}
	name, index := p.Param.Value, ""
	if word, ok := p.Index.(*syntax.Word); ok {
		index = word.Lit()
	}
	switch {
	case name == "@" || name == "*":
		sh.listParameter(out, p, sh.args, name == "*", inQuotes)
	case index == "@" || index == "*":
		sh.listParameter(out, p, sh.get(name).items(sh.Guard), index == "*", inQuotes)
	default:
		sh.scalarParameter(out, p, inQuotes)
	}
}

func hasFallback(p *syntax.ParamExp) bool {
	return p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull
}

func (sh *shell) scalarParameter(out *pieces, p *syntax.ParamExp, inQuotes bool) {
	var v world.Variable
	if p.Index != nil {
		v = sh.element(sh.get(p.Param.Value).items(sh.Guard), p.Index)
	} else {
		v = sh.named(p.Param.Value)
	}
	if p.Excl {
		v = sh.indirect(p, v.Text.Under(sh.Guard))
	}
	if v.Text.Len() == 0 {
		sh.noteMiss(v.Text)
	}
	if hasFallback(p) {
		sh.fallBack(out, p, v, inQuotes)
		return
	}
	text := v.Text.Under(sh.Guard)
	switch {
	case p.Length && text.Known():
		text = value.Plain(strconv.Itoa(utf8.RuneCountInString(text.String())))
	case p.Length:
		text = value.UnknownText(text)
	case p.Exp != nil || p.Repl != nil || p.Slice != nil:
		text = text.Each(sh.Guard, sh.editor(p))
	}
	out.add(text, inside(inQuotes))
}

// noteMiss counts a value that may be another in a real run.
func (sh *shell) noteMiss(t value.Text) {
	if t.Has(func(o *value.Origin) bool { return o.Assumed || o.Absent && o.Key == "" }) {
		sh.misses++
	}
}

// named returns a variable, an argument or a special parameter.
func (sh *shell) named(name string) world.Variable {
	switch name {
	case "0":
		return world.Variable{Text: sh.name}
	case "#":
		return world.Variable{Text: sh.args.length()}
	case "?":
		if sh.last == world.Succeeded {
			return world.Variable{Text: value.Plain("0")}
		}
		return world.Variable{Text: value.UnknownText()}
	case "$", "!", "-":
		return world.Variable{Text: value.UnknownText()}
	}
	if name[0] < '0' || name[0] > '9' {
		return sh.get(name).Variable
	}
	n, _ := strconv.Atoi(name) // what is no number names no argument
	if v := sh.args.at(n - 1); v.Missing.Empty() != value.No {
		return v
	}
	return never.Variable
}

func (l *list) length() value.Text {
	if l.vague {
		return value.UnknownText()
	}
	return value.Plain(strconv.Itoa(len(l.items)))
}

func (sh *shell) indirect(p *syntax.ParamExp, name value.Text) world.Variable {
	flat := name.String()
	if own := sh.vars.Get(p.Param.Value); own != nil && own.refers || flat == "" || !syntax.ValidName(flat) && strings.Trim(flat, "0123456789") != "" {
		return world.Variable{Text: value.UnknownText(name), Missing: value.UnknownText()}
	}
	return sh.named(flat)
}

// key evaluates an associative array's subscript, which is parsed as arithmetic.
func (sh *shell) key(index syntax.ArithmExpr) value.Text {
	if word, ok := index.(*syntax.Word); ok && word.Lit() == "" {
		return sh.word(word)
	}
	if written := sh.source(index); !strings.ContainsAny(written.String(), `$"'\`) {
		return written
	}
	return value.UnknownText()
}

func (sh *shell) element(l *list, index syntax.ArithmExpr) world.Variable {
	if !l.keyed {
		n := sh.arithmetic(index)
		if n.value < 0 && !l.vague {
			n.value += len(l.items)
		}
		if n.known {
			return l.at(n.value)
		}
		return vagueList(l.items...).at(0)
	}
	key := sh.key(index)
	switch i := slices.Index(l.keys, key.String()); {
	case l.vague || !key.Known():
		return vagueList(key).at(0)
	case i >= 0:
		return l.at(i)
	}
	return never.Variable
}

func (sh *shell) listParameter(out *pieces, p *syntax.ParamExp, l *list, star, inQuotes bool) {
	items := l.items
	switch {
	case p.Length:
		out.add(l.length(), inside(inQuotes))
		return
	case p.Excl:
		items = l.indexes()
	case p.Slice != nil:
		items = sh.sliceList(p, l)
	case hasFallback(p):
		whole := world.Variable{Text: value.Join(items, " ")}
		if len(items) == 0 {
			whole.Missing = world.Unset.Missing
		} else if l.vague && l.sure == 0 {
			whole.Missing = value.UnknownText()
		}
		op := p.Exp.Op.String()
		if op[len(op)-1] == '+' && len(items) == 0 && !star {
			return
		}
		if op[len(op)-1] == '+' || sh.lacks(op, whole) != value.No {
			sh.fallBack(out, p, whole, inQuotes)
			return
		}
	case p.Exp != nil || p.Repl != nil:
		edit := sh.editor(p)
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = edit(item, sh.Guard)
		}
	}
	sh.spend(len(items))
	if star && inQuotes {
		ifs, known := sh.separators()
		if joined := value.Join(items, ifs[:min(1, len(ifs))]); known {
			out.add(joined.Under(sh.Guard), quoted)
		} else {
			out.add(value.UnknownText(joined), quoted)
		}
		return
	}
	for i, item := range items {
		if i > 0 {
			out.add(sh.joint(star), boundary)
		}
		out.add(item.Under(sh.Guard), inside(inQuotes))
	}
}

// joint returns what stands between the items of a list where it is not split.
func (sh *shell) joint(star bool) value.Text {
	switch ifs, known := sh.separators(); {
	case !star:
		return value.Plain(" ")
	case known:
		return value.Plain(ifs[:min(1, len(ifs))])
	}
	return value.UnknownText()
}

// indexes returns an array's subscripts. Those of an associative one are in no
// defined order, which is presumed not to matter.
func (l *list) indexes() []value.Text {
	if l.vague {
		return []value.Text{unknownWords(value.Text{})}
	}
	indexes := make([]value.Text, len(l.items))
	for i := range indexes {
		indexes[i] = value.Plain(strconv.Itoa(i))
		if l.keyed {
			indexes[i] = value.Plain(l.keys[i])
		}
	}
	return indexes
}

func (sh *shell) sliceList(p *syntax.ParamExp, l *list) []value.Text {
	items := l.items
	if p.Index == nil {
		items = slices.Concat([]value.Text{sh.name}, items)
	}
	if start, end, ok := sh.bounds(p.Slice)(len(items)); ok && !l.vague && !l.keyed {
		return items[start:end]
	}
	return []value.Text{unknownWords(value.UnknownText(items...))}
}

// lacks reports whether a variable is unset, or for an operator with a colon, empty.
func (sh *shell) lacks(op string, v world.Variable) value.Truth {
	text, set := v.Under(sh.Guard)
	if op[0] == ':' {
		return world.Empty(text)
	}
	return set.Not()
}

// fallBack handles :-, :=, :+ and :?, with or without the colon.
func (sh *shell) fallBack(out *pieces, p *syntax.ParamExp, v world.Variable, inQuotes bool) {
	op := p.Exp.Op.String()
	text, lacking := v.Text.Under(sh.Guard), sh.lacks(op, v)
	kind, useWord := op[len(op)-1], lacking
	if kind == '+' {
		useWord, text = lacking.Not(), value.Text{}
	}
	switch {
	case kind == '?' && lacking == value.Yes:
		// The script insists on it, so it is presumed to be set out of sight.
		sh.Risks++
		out.add(value.UnknownText(), inside(inQuotes))
	case kind == '?' || useWord == value.No:
		out.add(text, inside(inQuotes))
	case useWord == value.Yes && kind != '=':
		out.add(value.Text{}, inside(inQuotes))
		sh.operand(out, p.Exp.Word, inQuotes)
	default:
		var own pieces
		sh.expandIfReached(useWord, func() { sh.operand(&own, p.Exp.Word, inQuotes) })
		text = sh.either(op, v, own.joined())
		if kind == '=' && p.Index == nil && !p.Excl {
			sh.setText(p.Param.Value, text)
		} else if kind == '=' {
			sh.forgetVariables()
		}
		// Quotes inside the word would have kept it from being split.
		if kind != '=' && !inQuotes && slices.ContainsFunc(own, func(p piece) bool { return p.how == quoted }) {
			text = value.UnknownText(text)
		}
		out.add(text, inside(inQuotes))
	}
}

// expandIfReached runs an expansion that is reached only if a truth holds.
func (sh *shell) expandIfReached(reached value.Truth, expand func()) {
	if reached == value.Yes {
		expand()
		return
	}
	uncertain := sh.uncertain
	sh.uncertain = true
	sh.Fork(sh.Arms(&value.Condition{At: sh.site.At}, 2), &sh.site, func(i int) world.Status {
		if i == 0 {
			expand()
		}
		return world.Succeeded
	})
	sh.uncertain = uncertain
}

// either returns the result of a fallback for each alternative of a variable.
func (sh *shell) either(op string, v world.Variable, word value.Text) value.Text {
	tested := v.Missing
	if op[0] == ':' {
		tested = v.Text
	}
	return tested.Each(sh.Guard, func(own value.Text, g *value.Guard) value.Text {
		lacking := own.Empty()
		if op[0] != ':' {
			lacking = lacking.Not()
		}
		switch alternate := op[len(op)-1] == '+'; {
		case lacking == value.Maybe:
			return value.UnknownText(v.Text, word)
		case (lacking == value.Yes) != alternate:
			return word.Under(g)
		case alternate:
			return value.Text{}
		}
		return v.Text.Under(g)
	})
}

// operand adds the word of ${x:-word}, whose bare text is split like any expansion.
func (sh *shell) operand(out *pieces, word *syntax.Word, inQuotes bool) {
	if word == nil {
		return
	}
	for i, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if !inQuotes {
				sh.bareLiteral(out, part, expanded, i == 0, len(word.Parts) == 1)
				continue
			}
		case *syntax.SglQuoted:
			// Inside double quotes, these are ordinary characters.
			if inQuotes && !part.Dollar {
				if text := sh.source(part); strings.ContainsAny(text.String(), "$`\\\"") {
					out.add(value.UnknownText(), quoted)
				} else {
					out.add(text, quoted)
				}
				continue
			}
		}
		sh.parts(out, word.Parts[i:i+1], inQuotes)
	}
}
