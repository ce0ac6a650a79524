package query

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// YQ returns what an expression of yq gives for a document, which it may change.
func (s *Session) YQ(f *Filter, root *Data) []*Data { return yq{Session: s}.eval(f, one(root)) }

// yq looks like jq, but each operator takes a whole list of values, and changes them in place.
type yq struct {
	*Session
	// reading means that a missing key gives nothing. Elsewhere it is made, as a null.
	reading bool
}

func (y yq) read(f *Filter, in *Data) []*Data { return yq{y.Session, true}.eval(f, one(in)) }

func (y yq) copyOf(d *Data) *Data {
	if y.measure(d); y.lost {
		return Null()
	}
	return d.deepCopy()
}

func (y yq) copies(all []*Data) []*Data {
	return y.each(all, func(d *Data) []*Data { return one(y.copyOf(d)) })
}

func (y yq) eval(f *Filter, in []*Data) []*Data {
	switch {
	case !y.spend(2 + len(in)):
		return nil
	case f.form == identity:
		return in
	case f.form == index || f.form == iterate:
		targets := y.eval(f.args[0], in)
		if f.form == iterate || targets == nil {
			return y.each(targets, y.iterate)
		}
		if f.args[1].form == literal {
			in = in[:1]
		}
		key := y.only(y.read(f.args[1], y.only(in)))
		return y.each(targets, func(d *Data) []*Data { return y.child(d, key) })
	case f.form == operation && f.name == "()":
		return y.eval(f.args[0], in)
	case f.form == operation && f.name == "|":
		return y.eval(f.args[1], y.eval(f.args[0], in))
	// With no input, some operators still give a result.
	case in == nil && (f.form != function || f.name != "select"):
		y.lose()
	// With several, these give one result, or mix their inputs up.
	case len(in) > 1 && (f.form == construct && f.args == nil || f.form == function && strings.HasSuffix(f.name, "env") || f.name == "+=" && !f.args[1].constant()):
		y.lose()
	case f.form == operation && f.name == ",":
		left, right := y.eval(f.args[0], in), y.eval(f.args[1], in)
		y.Require(left == nil || !slices.Equal(left, right))
		return slices.Concat(left, right)
	}
	return y.each(in, func(d *Data) []*Data { return y.evalOne(f, d) })
}

func (y yq) iterate(d *Data) []*Data {
	if y.Require(d.kind != value.Unknown); d.kind == value.Null && !y.reading {
		*d = Data{kind: value.Array, document: d.document}
	}
	return slices.Clone(d.items)
}

func (y yq) child(d, key *Data) []*Data {
	if d.kind == value.Null && !y.reading {
		if *d = (Data{kind: value.Object, document: d.document}); key.kind == value.Number {
			d.kind = value.Array
		}
	}
	// A key is a pattern.
	if !y.Require(d.kind != value.Unknown && !strings.ContainsAny(key.flat(), "*?")) || !d.isCollection() {
		return nil
	}
	i := y.member(d, key)
	switch {
	case i >= 0:
		return one(d.items[i])
	case d.kind == value.Array:
		y.Require(!y.reading && key.float() == float64(len(d.items)))
		d.items = append(d.items, Null())
	case y.reading:
		return nil
	default:
		y.put(d, key.shallowCopy(), Null())
	}
	if y.lost {
		return nil
	}
	return one(d.items[len(d.items)-1])
}

func (y yq) evalOne(f *Filter, in *Data) []*Data {
	evaluate := func(part *Filter) []*Data { return y.eval(part, one(in)) }
	switch f.form {
	case literal:
		return one(f.literal.shallowCopy())
	case slice:
		target := y.only(evaluate(f.args[0]))
		y.Require(target.kind == value.Array && f.args[0].form == identity)
		return one(y.copyOf(y.slice(f, target, func(bound *Filter) []*Data { return y.read(bound, target) })))
	case template:
		parts := Array(nil)
		for _, part := range f.args {
			parts.items = append(parts.items, String(y.scalar(y.only(evaluate(part))).text))
		}
		return one(y.join(parts, value.Text{}, bare))
	case collect:
		if f.args == nil {
			return one(Array(nil))
		}
		return one(Array(y.copies(evaluate(f.args[0]))))
	case construct:
		return y.objects(f, func(part *Filter) []*Data { return one(y.asMember(y.only(evaluate(part)))) })
	case reference:
		return one(y.variable(f.name))
	case binding:
		bound := y.copies(y.read(f.args[0], in))
		y.Require(len(bound) == 1 || bound != nil && !f.args[1].changes())
		return y.each(bound, func(d *Data) []*Data {
			return y.with(f.name, d, func() []*Data { return evaluate(f.args[1]) })
		})
	case function:
		return y.function(f, in)
	}
	return y.operate(f, in)
}

// asMember copies a value into a new object, where yq may or may not keep braces.
func (y yq) asMember(d *Data) *Data {
	d = y.copyOf(d)
	d.walk(func(inner *Data) {
		if inner.style == flow && inner.kind == value.Object {
			inner.style = unprintable
		}
	})
	return d
}

func (y yq) scalar(d *Data) *Data {
	y.Require(!d.isCollection())
	return d
}

// single evaluates an operand, which stands for null where it gives nothing.
func (y yq) single(f *Filter, in *Data) (d *Data, found bool) {
	if all := y.eval(f, one(in)); all != nil {
		return y.only(all), true
	}
	return Null(), false
}

func (y yq) operate(f *Filter, in *Data) []*Data {
	if f.name == "=" || f.name == "|=" || f.name == "+=" {
		y.assign(f, in)
		return one(in)
	}
	y.reading = y.reading || f.name != "==" && f.name != "//"
	a, aFound := y.single(f.args[0], in)
	if f.name == "//" && y.decide(a) {
		return one(a)
	}
	if (f.name == "and" || f.name == "or") && y.decide(a) == (f.name == "or") {
		return one(boolean(f.name == "or"))
	}
	b, bFound := y.single(f.args[1], in)
	switch f.name {
	case "and", "or":
		return one(boolean(y.decide(b)))
	case "==", "!=":
		return one(boolean(y.equal(a, b, aFound && bFound) == (f.name == "==")))
	}
	switch y.Require(bFound && (aFound || f.name == "//")); f.name {
	case "//":
		return one(b)
	case "+":
		return one(y.add(a, b))
	}
	// Other pairs are dates, merges or errors.
	_, aWhole := a.whole()
	_, bWhole := b.whole()
	y.Require(aWhole && bWhole || strings.ContainsAny(f.name, "<>") && a.kind == b.kind && a.kind == value.Number)
	return one(y.calculate(a, f.name, b))
}

// equal compares scalars by their text, whatever their types.
func (y yq) equal(a, b *Data, bothFound bool) bool {
	y.Require(a.text.Known() && b.text.Known() && !strings.ContainsAny(b.flat(), "*?"))
	if a.kind == value.Null || !bothFound {
		return a.kind == b.kind
	}
	return !a.isCollection() && !b.isCollection() && y.spend(a.text.Len()/32) && a.flat() == b.flat()
}

func (y yq) add(a, b *Data) *Data {
	sum, b := y.copyOf(a), y.copyOf(b)
	_, aWhole := a.whole()
	_, bWhole := b.whole()
	if a.isCollection() && len(a.items) == 0 {
		sum.style = unstyled
	}
	switch {
	case a.kind == value.Null:
		return b
	case a.kind == value.Array && b.kind == value.Array:
		sum.items = append(sum.items, b.items...)
	case a.kind == value.Array && b.kind != value.Null && b.kind != value.Unknown:
		// A new item takes the style of the last, if they are of one kind.
		if n := len(a.items); n > 0 && a.items[n-1].isCollection() == b.isCollection() && (!b.isCollection() || a.items[n-1].kind == b.kind) {
			y.Require(b.isCollection() || a.items[n-1].style <= unquoted || b.kind == value.String)
			b.style = a.items[n-1].style
		}
		sum.items = append(sum.items, b)
	case a.kind == value.Object && b.kind == value.Object:
		for i, key := range b.keys {
			y.put(sum, key, b.items[i])
		}
	case a.kind == value.String && !b.isCollection() && b.kind != value.Null || a.kind == value.Number && b.kind == value.String:
		y.Require(!oddlyTyped.MatchString(a.flat()) || a.kind == value.Number || plainNumber.MatchString(a.flat()))
		sum.kind, sum.text = value.String, y.keep(value.Concat(a.text, b.text))
	case y.Require(aWhole && bWhole):
		return y.arithmetic(a, "+", b)
	}
	return sum
}

func (y yq) assign(f *Filter, in *Data) {
	for _, target := range slices.Backward(y.eval(f.args[0], one(in))) {
		var item *Data
		switch f.name {
		case "|=":
			item = y.copyOf(y.only(y.eval(f.args[1], one(target))))
		case "+=":
			item = y.add(target, y.only(y.read(f.args[1], in)))
		default:
			item = y.copyOf(y.only(y.read(f.args[1], in)))
		}
		// An alias would change with its anchor, and one change may affect the next.
		y.Require(!target.decorated() && (f.name == "|=" || f.args[0].simple() || f.args[1].constant()))
		if target.kind == item.kind && target.style > unquoted && (target.flat() != "" || len(target.items) > 0) {
			item.style = target.style
		}
		item.document, item.marked = target.document, target.marked
		*target = *item
	}
}

// simple reports whether an expression selects at most one value.
func (f *Filter) simple() bool {
	return !f.has(func(f *Filter) bool { return f.form == iterate || f.name == "," || f.name == ".." })
}

// constant reports whether an expression does not read its input.
func (f *Filter) constant() bool {
	return !f.has(func(f *Filter) bool {
		return f.form == identity || f.form == function && !strings.HasSuffix(f.name, "env")
	})
}

// changes reports whether an expression may change a value in place.
func (f *Filter) changes() bool {
	return f.has(func(f *Filter) bool { return slices.Contains([]string{"=", "|=", "+=", "del"}, f.name) })
}
