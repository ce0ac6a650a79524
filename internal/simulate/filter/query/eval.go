package query

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// Run returns what a filter gives for one input.
func (s *Session) Run(f *Filter, in *Data) []*Data {
	if !s.spend(2) || !s.Require(!s.missed || f.form == literal) {
		return nil
	}
	switch f.form {
	case literal:
		return one(f.literal)
	case index, slice, iterate:
		return s.each(s.Run(f.args[0], in), func(target *Data) []*Data { return s.step(f, target, in) })
	case template:
		var text value.Builder
		for _, part := range f.args {
			text.Add(s.Raw(s.single(part, in), ""))
		}
		return one(String(s.keep(text.Text())))
	case collect:
		return one(Array(s.Run(f.args[0], in)))
	case construct:
		return s.objects(f, in)
	case function:
		return s.call(f, in)
	case variable:
		s.Require(s.Variables[f.name] != nil)
		return s.each(one(s.Variables[f.name]), one)
	case binding:
		outer := s.Variables[f.name]
		defer func() { s.Variables[f.name] = outer }()
		return s.each(s.Run(f.args[0], in), func(d *Data) []*Data {
			s.Variables[f.name] = d
			return s.Run(f.args[1], in)
		})
	case operation:
		return s.operate(f, in)
	}
	return one(in)
}

func (s *Session) single(f *Filter, in *Data) *Data { return s.only(s.Run(f, in)) }

// objects makes one object for each combination of values.
func (s *Session) objects(f *Filter, in *Data) []*Data {
	results := one(&Data{kind: value.Object})
	for pair := range slices.Chunk(f.args, 2) {
		key, items := s.single(pair[0], in), s.Run(pair[1], in)
		s.Require(!s.YQ || len(items) == 1)
		results = s.each(results, func(start *Data) []*Data {
			return s.each(items, func(item *Data) []*Data {
				return one(s.add(start, &Data{kind: value.Object, keys: one(key), items: one(item)}))
			})
		})
	}
	return results
}

// step applies an index, a slice or an iteration.
func (s *Session) step(f *Filter, target, in *Data) []*Data {
	switch f.form {
	case iterate:
		s.Require(target.isCollection())
		return target.items
	case slice:
		s.Require(!s.YQ)
		return one(s.slice(f, target, in))
	}
	return one(s.get(target, s.single(f.args[1], in)))
}

func (s *Session) get(d, key *Data) *Data {
	i, isIndex := key.whole()
	switch {
	case d.kind == value.Unknown || !key.text.Known():
		return unknown(d.text, key.text)
	case d.kind == value.Object && key.kind == value.String && s.spend(len(d.keys)/8):
		// To yq a key is a pattern.
		s.Require(!s.YQ || !strings.ContainsAny(key.flat(), "*?"))
		i = d.find(key.flat())
	case d.kind == value.Array && isIndex && i < 0:
		i += len(d.items)
	default:
		s.Require(d.kind == value.Array && isIndex || d.kind == value.Null && (isIndex || key.kind == value.String))
	}
	if i < 0 || i >= len(d.items) {
		s.Require(!s.YQ || d.kind == value.Object)
		s.missed = s.YQ
		return Null()
	}
	return d.items[i]
}

func (s *Session) slice(f *Filter, d, in *Data) *Data {
	size := len(d.items)
	if d.kind != value.Array {
		size = d.text.Len()
		s.Require(d.isKnownString() && posix.IsASCII(d.flat()))
	}
	bounds := [2]int{0, size}
	for i, bound := range f.args[1:] {
		if bound == nil {
			continue
		}
		n, ok := s.single(bound, in).whole()
		s.Require(ok)
		if n < 0 {
			n += size
		}
		bounds[i] = min(max(0, n), size)
	}
	if d.kind == value.Array {
		return Array(d.items[bounds[0]:max(bounds[0], bounds[1])])
	}
	return String(d.text.Slice(bounds[0], max(bounds[0], bounds[1])))
}

func (f *Filter) isPath() bool {
	return f.form == identity || (f.form == index || f.form == iterate) && f.args[0].isPath()
}

func (s *Session) operate(f *Filter, in *Data) []*Data {
	left := s.Run(f.args[0], in)
	switch f.name {
	case "|":
		// With no input, some of yq's operators still give a result.
		s.Require(!s.YQ || left != nil || f.args[1].isPath())
		return s.each(left, func(d *Data) []*Data { return s.Run(f.args[1], d) })
	case ",":
		s.Require(!s.YQ)
		return s.each(slices.Concat(left, s.Run(f.args[1], in)), one)
	}
	a := s.only(left)
	switch {
	case f.name == "//" && s.decide(a):
		return left
	case f.name == "//":
		return s.Run(f.args[1], in)
	case f.name == "and" && a.Truth() == value.No || f.name == "or" && a.Truth() == value.Yes:
		return one(ofTruth(a.Truth()))
	}
	b := s.single(f.args[1], in)
	switch f.name {
	case "and":
		return one(ofTruth(a.Truth().And(b.Truth()), a.text, b.text))
	case "or":
		return one(ofTruth(a.Truth().Or(b.Truth()), a.text, b.text))
	case "==":
		return one(ofTruth(s.equal(a, b), a.text, b.text))
	case "!=":
		return one(ofTruth(s.equal(a, b).Not(), a.text, b.text))
	case "+":
		return one(s.add(a, b))
	}
	x, xWhole := a.whole()
	y, yWhole := b.whole()
	s.Require(xWhole && yWhole)
	return one(boolean(x > y))
}

// equal compares scalars, and a collection with an empty one.
func (s *Session) equal(a, b *Data) value.Truth {
	s.spend(a.text.Len() / 32)
	// yq compares text whatever its type, and takes the right side for a pattern.
	s.Require(!s.YQ || a.kind == b.kind && a.kind != value.Number && !a.isCollection() && !strings.ContainsAny(b.flat(), "*?"))
	switch {
	case a.kind == value.Unknown || b.kind == value.Unknown:
		return value.Maybe
	case a.kind != b.kind || len(a.items) != len(b.items):
		return value.No
	case s.YQ:
		return value.SameText(a.flat(), b.flat())
	}
	s.Require(len(a.items) == 0)
	return value.SameText(a.canonical(), b.canonical())
}

// add joins two strings, arrays or objects.
func (s *Session) add(a, b *Data) *Data {
	switch {
	case a.kind != b.kind || !s.spend(len(a.items)+len(b.items)):
	case a.kind == value.String:
		return String(s.keep(value.Concat(a.text, b.text)))
	case a.kind == value.Array:
		return Array(slices.Concat(a.items, b.items))
	case a.kind == value.Object:
		merged := &Data{kind: value.Object, keys: slices.Clone(a.keys), items: slices.Clone(a.items)}
		for i, key := range b.keys {
			s.put(merged, key, b.items[i])
		}
		return merged
	}
	return s.lose()
}
