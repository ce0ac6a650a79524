// Package awk runs short awk programs, in the forms on which gawk and mawk agree.
package awk

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// cell is a value. The zero cell is that of a variable that was never set.
type cell struct {
	kind kind
	text value.Text
	// number is the exact value of a computed cell, whose text is rounded.
	number float64
}

type kind uint8

const (
	unset kind = iota
	// input is text from outside, which is a number if it looks like one.
	input
	quoted
	computed
)

func ofInput(t value.Text) cell { return cell{kind: input, text: t} }

func ofText(t value.Text) cell { return cell{kind: quoted, text: t} }

func ofBool(b bool) cell {
	if b {
		return cell{computed, value.Plain("1"), 1}
	}
	return cell{computed, value.Plain("0"), 0}
}

func (r *run) ofNumber(n float64, from ...value.Text) cell {
	// Past 32 bits, and for a negative zero, the awks print different things.
	r.require(math.Abs(n) < math.MaxInt32 && (n != 0 || !math.Signbit(n)))
	text := strconv.Itoa(int(n))
	if n != math.Trunc(n) {
		text = strconv.FormatFloat(n, 'g', 6, 64)
	}
	return cell{computed, value.Derived(text, from...), n}
}

func (r *run) ofInt(n int) cell { return r.ofNumber(float64(n)) }

var (
	leadingNumber = regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`)
	// disputedNumber is what only some awks read as a number.
	disputedNumber = regexp.MustCompile(`^[-+]?(?i:0x|inf|nan)`)
)

// known returns a cell's text, which must be known.
func (r *run) known(c cell) string {
	r.spend(c.text.Len() / 16)
	r.require(c.text.Known())
	return c.text.String()
}

// parse returns a cell as a number, and whether it counts as one in a comparison.
func (r *run) parse(c cell) (n float64, numeric bool) {
	if c.kind == computed || c.kind == unset {
		return c.number, true
	}
	text := strings.Trim(r.known(c), " \t\n")
	r.require(!disputedNumber.MatchString(text))
	digits := leadingNumber.FindString(text)
	n, err := strconv.ParseFloat(digits, 64)
	r.spend(len(digits))
	r.require(err == nil || digits == "")
	return n, c.kind == input && digits == text && text != ""
}

func (r *run) number(c cell) float64 {
	n, _ := r.parse(c)
	return n
}

// integer returns a cell that must be a whole number.
func (r *run) integer(c cell) int {
	n := r.number(c)
	if !r.require(n == math.Trunc(n) && math.Abs(n) < math.MaxInt32) {
		return 0
	}
	return int(n)
}

func (r *run) truth(c cell) bool {
	if c.kind == quoted {
		r.require(c.text.Empty() != value.Maybe)
	} else if n, numeric := r.parse(c); numeric {
		return n != 0
	}
	return c.text.Len() > 0
}
