package powershell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func unknown(from ...value.Text) value.Value {
	return value.Value{Kind: value.Unknown, Text: value.UnknownText(from...)}
}

func boolean(t value.Truth, from ...value.Text) value.Value {
	switch t {
	case value.Yes:
		return value.Value{Kind: value.Bool, Number: 1, Text: value.Derived("True", from...)}
	case value.No:
		return value.Value{Kind: value.Bool, Text: value.Derived("False", from...)}
	}
	return unknown(from...)
}

// numberOf reads a number, which then prints without its last zeros.
func numberOf(written value.Text) value.Value {
	flat := written.String()
	n, err := strconv.ParseFloat(flat, 64)
	printed := strconv.FormatFloat(n, 'f', -1, 64)
	if err != nil || !strings.HasPrefix(flat, printed) {
		return unknown(written)
	}
	return value.Value{Kind: value.Number, Number: n, Text: written.Slice(0, len(printed))}
}

// itemsOf returns what a value is to a pipe, a loop or a program's arguments.
func itemsOf(v value.Value) []value.Value {
	switch v.Kind {
	case value.Null:
		return nil
	case value.Array:
		return v.Items
	}
	return []value.Value{v}
}

func textsOf(values ...value.Value) (texts []value.Text) {
	for _, v := range values {
		for _, item := range itemsOf(v) {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

func textOf(v value.Value) value.Text {
	if v.Kind == value.Array {
		return value.Join(textsOf(v), " ")
	}
	return v.Text
}

func truthOf(v value.Value) value.Truth {
	switch {
	case v.Kind == value.String:
		return world.Empty(v.Text).Not()
	case v.Kind == value.Array && len(v.Items) == 1:
		return truthOf(v.Items[0])
	case v.Kind == value.Array:
		return value.TruthOf(len(v.Items) > 0)
	}
	return v.Truth()
}

func (sh *shell) evaluate(e expression) value.Value {
	defer sh.Ascend()
	if !sh.Descend(&sh.site) {
		return unknown()
	}
	return e.evaluate(sh)
}

func (l literal) evaluate(*shell) value.Value { return l.Value }

func (p parameter) evaluate(*shell) value.Value { return value.OfText(p.text) }

func (t template) evaluate(sh *shell) value.Value {
	var joined value.Builder
	for _, part := range t {
		joined.Add(textOf(sh.evaluate(part)))
	}
	return value.OfText(sh.Keep(joined.Text(), &sh.site))
}

func (a array) evaluate(sh *shell) value.Value {
	var items []value.Value
	for _, item := range a {
		items = append(items, itemsOf(sh.evaluate(item))...)
	}
	return sh.arrayOf(items)
}

func (sh *shell) arrayOf(items []value.Value) value.Value {
	if len(items) > limit.ArrayItems.Max {
		sh.Cut("an array", limit.ArrayItems, &sh.site)
		return unknown()
	}
	sh.Spend(len(items)/8, &sh.site)
	return value.OfItems(items)
}

func (g group) evaluate(sh *shell) value.Value {
	if lone := g.loneExpression(); lone != nil {
		return sh.evaluate(lone)
	}
	printed := sh.captured(func() { sh.statements(g) })
	lines := printed.Lines()
	switch {
	case len(lines) == 0:
		return value.Value{}
	case len(lines) == 1 && lines[0].Known():
		return value.OfText(lines[0])
	case len(lines) == 1:
		// A command may give an object of any type.
		return value.Value{Kind: value.Unknown, Text: lines[0]}
	case !printed.Known():
		return unknown(printed)
	}
	items := make([]value.Value, len(lines))
	for i, line := range lines {
		items[i] = value.OfText(line)
	}
	return sh.arrayOf(items)
}

// loneExpression returns the expression that is all of a group, or nil.
func (g group) loneExpression() expression {
	if len(g) != 1 {
		return nil
	}
	c, isChain := g[0].form.(*chain)
	if !isChain || len(c.pipelines) > 1 || len(c.pipelines[0]) > 1 || c.pipelines[0][0].redirects != nil {
		return nil
	}
	return c.pipelines[0][0].printed
}

func (n negation) evaluate(sh *shell) value.Value {
	operand := sh.evaluate(n.operand)
	return boolean(truthOf(operand).Not(), textOf(operand))
}

func (b binary) evaluate(sh *shell) value.Value {
	left := sh.evaluate(b.left)
	if b.operator == "-and" && truthOf(left) == value.No || b.operator == "-or" && truthOf(left) == value.Yes {
		return boolean(truthOf(left), textOf(left))
	}
	right := sh.evaluate(b.right)
	switch b.operator {
	case "-and":
		return boolean(truthOf(left).And(truthOf(right)), textOf(left), textOf(right))
	case "-or":
		return boolean(truthOf(left).Or(truthOf(right)), textOf(left), textOf(right))
	case "+":
		return sh.add(left, right)
	}
	return boolean(sh.compare(left, b.operator, right), textOf(left), textOf(right))
}

func (sh *shell) add(left, right value.Value) value.Value {
	switch left.Kind {
	case value.Null:
		return right
	case value.String:
		return value.OfText(sh.Keep(value.Concat(left.Text, textOf(right)), &sh.site))
	case value.Array:
		return sh.arrayOf(slices.Concat(left.Items, itemsOf(right)))
	}
	return unknown(left.Text, textOf(right))
}
