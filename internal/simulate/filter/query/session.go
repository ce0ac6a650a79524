package query

import (
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Session is one run of jq or yq. Once it is lost, what its methods return means nothing.
type Session struct {
	// YQ picks yq's dialect, where the two differ.
	YQ       bool
	Spend    func(steps int) bool
	Exceeded func(*limit.Limit)
	Getenv   func(name string) (text value.Text, set value.Truth)
	// Inputs are the values that jq has yet to read.
	Inputs []*Data
	// Variables are named without their dollar sign.
	Variables map[string]*Data

	lost bool
	// missed means that yq has looked for a key in vain, and so may have added it to the document.
	missed bool
}

// Lost reports whether the result cannot be known.
func (s *Session) Lost() bool { return s.lost }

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

// put sets a key of an object that is being made.
func (s *Session) put(d, key, item *Data) {
	s.Require(key.isKnownString())
	if !s.spend(1+len(d.keys)/8+key.text.Len()/32) || !s.within(limit.Keys, len(d.keys)) {
		return
	}
	if i := d.find(key.flat()); i >= 0 {
		d.items[i] = item
	} else {
		d.keys, d.items = append(d.keys, key), append(d.items, item)
	}
}

// each gathers what a function gives for each of some values.
func (s *Session) each(all []*Data, f func(*Data) []*Data) (results []*Data) {
	for _, d := range all {
		own := f(d)
		if !s.spend(1 + len(own)) {
			return nil
		}
		results = append(results, own...)
	}
	return results
}

// only gives up unless there is just one value.
func (s *Session) only(all []*Data) *Data {
	if len(all) != 1 {
		return s.lose()
	}
	return all[0]
}
