package query

import (
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// Session is one run of jq or yq. Once it is lost, what its methods return means nothing.
type Session struct {
	Spend    posix.Meter
	Exceeded func(*limit.Limit)
	Getenv   func(name string) (text value.Text, set value.Truth)
	// Inputs are the values that jq has yet to read.
	Inputs []*Data

	variables *variable
	lost      bool
}

// variable is a value, or a function that a filter has defined.
type variable struct {
	name  string
	data  *Data
	body  *Filter
	outer *variable
}

// Lost reports whether the result cannot be known.
func (s *Session) Lost() bool { return s.lost }

// Define sets a variable.
func (s *Session) Define(name string, d *Data) {
	s.variables = &variable{name: name, data: d, outer: s.variables}
}

func (s *Session) lookUp(name string) *variable {
	for v := s.variables; v != nil && s.spend(1); v = v.outer {
		if v.name == name {
			return v
		}
	}
	return nil
}

func (s *Session) variable(name string) *Data {
	if v := s.lookUp(name); v != nil && v.data != nil {
		return v.data
	}
	return s.lose()
}

// with evaluates something while a variable is set.
func (s *Session) with(name string, d *Data, evaluate func() []*Data) []*Data {
	return s.inScope(&variable{name: name, data: d, outer: s.variables}, evaluate)
}

func (s *Session) inScope(scope *variable, evaluate func() []*Data) []*Data {
	defer func(outer *variable) { s.variables = outer }(s.variables)
	s.variables = scope
	return evaluate()
}

func (s *Session) lose() *Data {
	s.lost = true
	return Null()
}

// Require gives up unless something holds, and reports whether to go on.
func (s *Session) Require(holds bool) bool {
	s.lost = s.lost || !holds
	return !s.lost
}

func (s *Session) spend(steps int) bool { return !s.lost && s.Require(s.Spend(steps)) }

func (s *Session) within(l *limit.Limit, n int) bool {
	if n > l.Max {
		s.Exceeded(l)
	}
	return s.Require(n <= l.Max)
}

// keep charges for a text that was made.
func (s *Session) keep(t value.Text) value.Text {
	if !t.Known() && t.Overflowed() {
		s.Exceeded(limit.Growth)
		s.lose()
	}
	s.spend(1 + 8*t.Cost())
	return t
}

func (s *Session) decide(d *Data) bool {
	s.Require(d.Truth() != value.Maybe)
	return d.Truth() == value.Yes
}

// measure charges for a walk over a value, and reports whether all of it is known.
// A value may hold another many times over, so this comes before any other walk.
func (s *Session) measure(d *Data) bool { return s.measureAt(d, 0) }

func (s *Session) measureAt(d *Data, depth int) bool {
	if !s.spend(2+d.text.Len()/32) || !s.within(limit.Nesting, depth) {
		return false
	}
	known := d.text.Known() && d.kind != value.Unknown
	for _, key := range d.keys {
		s.spend(2 + key.text.Len()/32)
	}
	for _, item := range d.items {
		known = s.measureAt(item, depth+1) && known
	}
	return known && !s.lost
}

// known gives up unless all of the values are known.
func (s *Session) known(all ...*Data) bool {
	for _, d := range all {
		s.Require(s.measure(d))
	}
	return !s.lost
}

// put sets a key of an object that is being made.
func (s *Session) put(d, key, item *Data) {
	if s.Require(key.isKnownString()) && s.spend(1+len(d.keys)/8+key.text.Len()/32) && s.within(limit.Keys, len(d.keys)) {
		d.put(key, item)
	}
}

// member returns the position of an object's key or an array's index, or -1 if it has none.
func (s *Session) member(d, key *Data) int {
	if s.spend(1+len(d.keys)/8+key.text.Len()/32) && d.kind == value.Object {
		s.Require(key.isKnownString())
		return d.find(key.flat())
	}
	i, ok := key.whole()
	if s.Require(ok && d.kind == value.Array); i < 0 {
		i += len(d.items)
	}
	if i < 0 || i >= len(d.items) {
		return -1
	}
	return i
}

// each gathers what a function gives for each of some values.
func (s *Session) each(all []*Data, f func(*Data) []*Data) (results []*Data) {
	for _, d := range all {
		if !s.spend(1) {
			return nil
		}
		own := f(d)
		s.spend(len(own))
		results = append(results, own...)
	}
	return results
}

// cross combines each value on the left with each on the right, the left in the outer loop.
func (s *Session) cross(left, right []*Data, f func(a, b *Data) *Data) []*Data {
	return s.each(left, func(a *Data) []*Data {
		return s.each(right, func(b *Data) []*Data { return one(f(a, b)) })
	})
}

func one(d *Data) []*Data { return []*Data{d} }

// only gives up unless there is just one value.
func (s *Session) only(all []*Data) *Data {
	if len(all) != 1 {
		return s.lose()
	}
	return all[0]
}

// descend returns a value and all that is in it.
func (s *Session) descend(d *Data) []*Data {
	if !s.known(d) {
		return nil
	}
	return append(one(d), s.each(d.items, s.descend)...)
}
