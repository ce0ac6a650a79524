package query

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// yqFunctions are those that yq has too, by name and count of arguments.
var yqFunctions = strings.Fields(`()/1 select/1 map/1 keys/0 length/0 join/1 split/1 contains/1 not/0
	sort/0 reverse/0 @json/0`)

func (s *Session) call(f *Filter, in *Data) []*Data {
	signature := f.name + "/" + strconv.Itoa(len(f.args))
	s.Require(!s.YQ || slices.Contains(yqFunctions, signature))
	apply := func(d *Data) []*Data { return s.Run(f.args[len(f.args)-1], d) }
	switch signature {
	case "()/1":
		return apply(in)
	case "empty/0":
		return nil
	case "inputs/0":
		inputs := s.Inputs
		s.Inputs = nil
		return inputs
	case "select/1":
		if s.decide(s.only(apply(in))) {
			return one(in)
		}
		return nil
	case "map/1":
		s.Require(in.kind == value.Array || in.kind == value.Object && !s.YQ)
		return one(Array(s.each(in.items, apply)))
	case "all/0", "any/0":
		s.Require(in.isCollection())
		return one(quantify(f.name, s.each(in.items, one)))
	case "all/1", "any/1":
		s.Require(in.isCollection())
		return one(quantify(f.name, s.each(in.items, apply)))
	case "all/2", "any/2":
		return one(quantify(f.name, s.each(s.Run(f.args[0], in), apply)))
	case "IN/1":
		return one(ofTruth(s.holds(apply(in), in, s.equal)))
	}
	switch len(f.args) {
	case 0:
		return one(s.convert(f.name, in))
	case 1:
		return one(s.compute(f.name, in, s.only(apply(in))))
	}
	return one(s.lose())
}

// quantify is the function "any" or "all".
func quantify(name string, all []*Data) *Data {
	some, every := value.No, value.Yes
	for _, d := range all {
		some, every = some.Or(d.Truth()), every.And(d.Truth())
	}
	if name == "any" {
		return ofTruth(some)
	}
	return ofTruth(every)
}

// holds reports whether one of some items matches a value.
func (s *Session) holds(items []*Data, wanted *Data, matches func(item, wanted *Data) value.Truth) value.Truth {
	found := s.each(items, func(item *Data) []*Data { return one(ofTruth(matches(item, wanted))) })
	return quantify("any", found).Truth()
}

// convert runs a function that has no arguments.
func (s *Session) convert(name string, in *Data) *Data {
	s.spend(len(in.items) + in.text.Len()/16)
	switch {
	case name == "tostring":
		return String(s.Raw(in, ""))
	case name == "tojson" || name == "@json":
		return String(s.JSON(in, ""))
	case name == "not":
		return ofTruth(in.Truth().Not(), in.text)
	case name == "fromjson" && in.kind == value.String:
		return s.ReadOneJSON(in.text)
	case name == "length" && in.isKnownString() && !s.YQ:
		return integer(utf8.RuneCountInString(in.flat()))
	case name == "length" && in.isCollection():
		return integer(len(in.items))
	case name == "first" && in.kind == value.Array:
		return s.get(in, integer(0))
	case name == "last" && in.kind == value.Array:
		return s.get(in, integer(-1))
	case name == "sort" && in.kind == value.Array:
		return Array(s.sorted(in.items))
	case name == "unique" && in.kind == value.Array:
		return Array(slices.CompactFunc(s.sorted(in.items), func(a, b *Data) bool { return a.flat() == b.flat() }))
	case name == "reverse" && in.kind == value.Array:
		items := slices.Clone(in.items)
		slices.Reverse(items)
		return Array(items)
	case in.kind != value.Object:
	case name == "keys_unsorted" || name == "keys" && s.YQ:
		return Array(in.keys)
	case name == "keys":
		return Array(s.sorted(in.keys))
	case name == "to_entries":
		names, entries := []*Data{String(value.Plain("key")), String(value.Plain("value"))}, Array(nil)
		for i, key := range in.keys {
			entries.items = append(entries.items, &Data{kind: value.Object, keys: names, items: []*Data{key, in.items[i]}})
		}
		return entries
	}
	return s.lose()
}

// sorted sorts strings.
func (s *Session) sorted(items []*Data) []*Data {
	s.Require(!slices.ContainsFunc(items, func(d *Data) bool { return !d.isKnownString() }))
	return slices.SortedStableFunc(slices.Values(items), func(a, b *Data) int {
		if !s.spend(1 + a.text.Len()/32) {
			return 0
		}
		return strings.Compare(a.flat(), b.flat())
	})
}

// compute runs a function whose argument is a value.
func (s *Session) compute(name string, in, arg *Data) *Data {
	s.spend(len(in.items) + in.text.Len()/16)
	switch {
	case name == "contains" && in.kind == value.Array && arg.kind == value.Array:
		each := func(wanted *Data) []*Data { return one(ofTruth(s.holds(in.items, wanted, s.hasSubstring))) }
		return quantify("all", s.each(arg.items, each))
	case !arg.isKnownString():
	case name == "env":
		text, set := s.Getenv(arg.flat())
		if set != value.Yes {
			// Something out of sight may have set it.
			return unknown(text)
		}
		return String(text)
	case name == "has" && in.kind == value.Object:
		return boolean(in.find(arg.flat()) >= 0)
	case name == "join" && in.kind == value.Array:
		return s.join(in.items, arg.text)
	case !in.isKnownString():
	case name == "contains":
		return ofTruth(s.hasSubstring(in, arg))
	case name == "startswith":
		return boolean(strings.HasPrefix(in.flat(), arg.flat()))
	case name == "ltrimstr":
		return String(in.text.From(in.text.Len() - len(strings.TrimPrefix(in.flat(), arg.flat()))))
	case name == "split" && in.flat() != "" && arg.flat() != "" && s.spend(4*strings.Count(in.flat(), arg.flat())):
		pieces := Array(nil)
		for _, piece := range in.text.Split(arg.flat()) {
			pieces.items = append(pieces.items, String(piece))
		}
		return pieces
	}
	return s.lose()
}

func (s *Session) hasSubstring(text, part *Data) value.Truth {
	s.Require(text.isKnownString() && part.isKnownString())
	return value.TruthOf(s.spend(text.text.Len()/16) && strings.Contains(text.flat(), part.flat()))
}

func (s *Session) join(items []*Data, separator value.Text) *Data {
	cells := make([]value.Text, len(items))
	for i, item := range items {
		s.Require(item.kind == value.String || item.kind == value.Number)
		cells[i] = item.text
	}
	return String(s.keep(value.Join(cells, separator.String())))
}
