package query

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// JQ returns what a filter of jq gives for one input.
func (s *Session) JQ(f *Filter, in *Data) []*Data {
	if !s.spend(2) {
		return nil
	}
	switch f.form {
	case literal:
		return one(f.literal)
	case index, slice, iterate:
		if name, ok := environmentName(f); ok {
			return one(s.jqVariable(name))
		}
		return s.each(s.JQ(f.args[0], in), func(target *Data) []*Data { return s.step(f, target, in) })
	case template:
		results := one(plain(""))
		for _, part := range f.args {
			results = s.cross(s.JQ(part, in), results, func(d, start *Data) *Data {
				return String(s.keep(value.Concat(start.text, s.Raw(d, "", false))))
			})
		}
		return results
	case collect:
		if f.args == nil {
			return one(Array(nil))
		}
		return one(Array(s.JQ(f.args[0], in)))
	case construct:
		return s.objects(f, func(part *Filter) []*Data { return s.JQ(part, in) })
	case function:
		return s.jqFunction(f, in)
	case reference:
		return one(s.variable(f.name))
	case binding:
		return s.each(s.JQ(f.args[0], in), func(d *Data) []*Data {
			return s.with(f.name, d, func() []*Data { return s.JQ(f.args[1], in) })
		})
	case definition:
		return s.inScope(&variable{name: f.name + "/0", body: f.args[0], outer: s.variables}, func() []*Data { return s.JQ(f.args[1], in) })
	case reduction:
		sum := s.only(s.JQ(f.args[1], in))
		for _, d := range s.JQ(f.args[0], in) {
			sum = s.only(s.with(f.name, d, func() []*Data { return s.JQ(f.args[2], sum) }))
		}
		return one(sum)
	case condition:
		return s.each(s.JQ(f.args[0], in), func(d *Data) []*Data {
			if s.decide(d) {
				return s.JQ(f.args[1], in)
			}
			return s.JQ(f.args[2], in)
		})
	case operation:
		return s.jqOperation(f, in)
	}
	return one(in)
}

// environmentName recognises env.NAME and $ENV.NAME.
func environmentName(f *Filter) (string, bool) {
	target := f.args[0]
	if f.form != index || f.args[1].form != literal || !f.args[1].literal.isKnownString() {
		return "", false
	}
	return f.args[1].literal.flat(), target.form == function && target.name == "env" || target.form == reference && target.name == "ENV"
}

func (s *Session) jqVariable(name string) *Data {
	text, set := s.Getenv(name)
	if set == value.Yes {
		return String(text)
	}
	// Something out of sight may have set it.
	return unknown(text)
}

// objects makes one object for each combination of keys and values.
func (s *Session) objects(f *Filter, evaluate func(*Filter) []*Data) []*Data {
	results := one(object())
	for pair := range slices.Chunk(f.args, 2) {
		keys, items := evaluate(pair[0]), evaluate(pair[1])
		results = s.each(results, func(start *Data) []*Data {
			return s.cross(keys, items, func(key, item *Data) *Data {
				made := start.shallowCopy()
				s.put(made, key, item)
				return made
			})
		})
	}
	return results
}

// step applies an index, a slice or an iteration.
func (s *Session) step(f *Filter, target, in *Data) []*Data {
	switch f.form {
	case iterate:
		s.Require(target.isCollection() || f.optional && target.kind != value.Unknown)
		return target.items
	case slice:
		return one(s.slice(f, target, func(bound *Filter) []*Data { return s.JQ(bound, in) }))
	}
	key := s.only(s.JQ(f.args[1], in))
	switch {
	case target.kind == value.Unknown || !key.text.Known():
		s.Require(!f.optional)
		return one(unknown(target.text, key.text))
	case f.optional && key.kind == value.String && target.kind != value.Object && target.kind != value.Null:
		return nil
	}
	return one(s.get(target, key))
}

func (s *Session) get(d, key *Data) *Data {
	if d.kind == value.Null && s.Require(key.kind == value.String || key.kind == value.Number) {
		return d
	}
	if i := s.member(d, key); i >= 0 {
		return d.items[i]
	}
	return Null()
}

func (s *Session) slice(f *Filter, d *Data, evaluate func(*Filter) []*Data) *Data {
	size := len(d.items)
	if d.kind != value.Array {
		size = d.text.Len()
		s.Require(s.strings(d) && isASCII(d))
	}
	bounds := [2]int{0, size}
	for i, bound := range f.args[1:] {
		if bound != nil {
			n, ok := s.only(evaluate(bound)).whole()
			if s.Require(ok); n < 0 {
				n += size
			}
			bounds[i] = min(max(0, n), size)
		}
	}
	if d.kind == value.Array {
		return Array(d.items[bounds[0]:max(bounds[0], bounds[1])])
	}
	return String(d.text.Slice(bounds[0], max(bounds[0], bounds[1])))
}

func (s *Session) jqOperation(f *Filter, in *Data) []*Data {
	switch f.name {
	case "=", "|=", "+=", "-=", "//=":
		return s.assign(f, in)
	}
	left := s.JQ(f.args[0], in)
	switch f.name {
	case "()":
		return left
	case "|":
		return s.each(left, func(d *Data) []*Data { return s.JQ(f.args[1], d) })
	case ",":
		s.spend(len(left))
		return slices.Concat(left, s.JQ(f.args[1], in))
	case "//":
		if len(left) == 1 && left[0].kind == value.Unknown && len(s.JQ(f.args[1], in)) == 1 {
			return one(unknown(left[0].text))
		}
		if kept := Array(left).keep(func(i int) bool { return s.decide(left[i]) }); kept.items != nil {
			return kept.items
		}
		return s.JQ(f.args[1], in)
	case "and", "or":
		return s.each(left, func(a *Data) []*Data {
			if s.decide(a) == (f.name == "or") {
				return one(boolean(f.name == "or"))
			}
			return s.each(s.JQ(f.args[1], in), func(b *Data) []*Data { return one(ofTruth(b.Truth(), b.text)) })
		})
	}
	return s.cross(s.JQ(f.args[1], in), left, func(b, a *Data) *Data { return s.calculate(a, f.name, b) })
}
