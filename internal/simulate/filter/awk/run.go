package awk

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// Call is what a program is started with.
type Call struct {
	Spend    posix.Meter
	Exceeded func(*limit.Limit)
	Getenv   func(name string) (value.Text, value.Truth)
	// Assignments are such as "name=text".
	Assignments []value.Text
	Files       []value.Text
	Read        func(name value.Text) value.Text
}

type run struct {
	*Call
	variables map[string]cell
	arrays    map[string]map[string]cell
	// open says which of the ranges of lines have started.
	open map[*int]bool
	line cell
	// fields are split from the line once they are needed, at the separator of that time.
	fields    []cell
	isSplit   bool
	separator cell
	out       []value.Text
	size      int
	// lost means that the rest of the run cannot be known.
	lost, failed bool
}

// Run returns what the program prints, and whether it ends in success.
func (p *Program) Run(c *Call) (value.Text, value.Truth) {
	space := ofText(value.Plain(" "))
	r := &run{Call: c, arrays: map[string]map[string]cell{}, open: map[*int]bool{}, separator: space}
	r.variables = map[string]cell{"FS": space, "OFS": space, "ORS": ofText(value.Plain("\n")), "NR": r.ofInt(0), "FNR": r.ofInt(0)}
	inputs := []value.Text{p.text}
	for _, assignment := range c.Assignments {
		variable, written, found := assignment.Cut("=")
		text, ok := unescape(written)
		inputs = append(inputs, text)
		if r.require(found && ok && isName(variable.String()) && !slices.Contains(unfollowed, variable.String())) {
			r.variable(variable.String()).set(ofInput(text))
		}
	}
	going := sequence(p.begin)(r) != leave && (p.rules != nil || p.end != nil)
	for _, file := range c.Files {
		if going {
			text := c.Read(file)
			inputs = append(inputs, text)
			r.variables["FNR"], r.variables["FILENAME"] = r.ofInt(0), ofText(file)
			going = p.runLines(r, text)
		}
	}
	if sequence(p.end)(r); r.lost {
		return value.Concat(append(r.out, value.UnknownText(inputs...), value.Plain("\n"))...), value.Maybe
	}
	return value.Concat(r.out...), value.TruthOf(!r.failed)
}

func (p *Program) runLines(r *run, text value.Text) (going bool) {
	rules := sequence(p.rules)
	for line := range text.EachLine() {
		if !line.Known() && r.require(!p.remembers) {
			r.print(value.Concat(value.UnknownText(line, p.text), value.Plain("\n")))
			continue
		}
		for _, counter := range []string{"NR", "FNR"} {
			r.variables[counter] = r.ofNumber(r.number(r.variables[counter]) + 1)
		}
		if r.setLine(line); !r.spend(8) || rules(r) == leave {
			return false
		}
	}
	return true
}

// require gives up unless something holds, and reports whether to go on.
func (r *run) require(holds bool) bool {
	r.lost = r.lost || !holds
	return !r.lost
}

func (r *run) spend(steps int) bool { return !r.lost && r.require(r.Spend(steps)) }

func (r *run) within(l *limit.Limit, n int) bool {
	if n > l.Max {
		r.Exceeded(l)
	}
	return r.require(n <= l.Max)
}

func (r *run) print(t value.Text) {
	if r.size += t.Len(); r.spend(1+8*t.Cost()) && r.within(limit.Growth, r.size) {
		r.out = append(r.out, t)
	}
}

func (r *run) all(list []expression) []cell {
	cells := make([]cell, len(list))
	for i, e := range list {
		cells[i] = e.get(r)
	}
	return cells
}

func (r *run) join(cells []cell, separator string) value.Text {
	texts := make([]value.Text, len(cells))
	for i, c := range cells {
		texts[i] = c.text
	}
	joined := value.Join(texts, separator)
	if r.spend(len(cells) + 8*joined.Cost()); joined.Overflowed() {
		r.within(limit.Growth, limit.Growth.Max+1)
	}
	return joined
}

func (r *run) getenv(name string) value.Text {
	text, _ := r.Getenv(name)
	return text
}

func (r *run) array(name string) map[string]cell {
	if r.arrays[name] == nil {
		r.arrays[name] = map[string]cell{}
	}
	return r.arrays[name]
}

func (r *run) variable(name string) place {
	if name != "NF" {
		return place{r.variables[name], func(c cell) { r.variables[name] = c }}
	}
	r.splitLine()
	return place{r.ofInt(len(r.fields)), func(c cell) { r.resize(r.integer(c)) }}
}

func (r *run) setLine(text value.Text) {
	r.line, r.isSplit, r.separator = ofInput(text), false, r.variables["FS"]
}

func (r *run) splitLine() {
	if !r.isSplit {
		r.fields, r.isSplit = r.split(r.line, constant(r.separator)), true
	}
}

// resize sets the count of fields, and puts the line together again.
func (r *run) resize(count int) {
	if r.require(count >= 0) && r.within(limit.ArrayItems, count) {
		r.fields = append(r.fields, slices.Repeat([]cell{ofInput(value.Text{})}, max(0, count-len(r.fields)))...)[:count]
		r.line = ofText(r.join(r.fields, r.known(r.variables["OFS"])))
	}
}

func (r *run) field(n int) place {
	if !r.require(n >= 0) || n == 0 {
		return place{r.line, func(c cell) {
			r.setLine(c.text)
			r.line = c
		}}
	}
	at := place{ofInput(value.Text{}), func(c cell) {
		if r.resize(max(n, len(r.fields))); !r.lost {
			r.fields[n-1] = c
			r.resize(len(r.fields))
		}
	}}
	if r.splitLine(); n <= len(r.fields) {
		at.cell = r.fields[n-1]
	}
	return at
}

var blanks = posix.Compile("[ \t\n]+", true, false)

func (r *run) split(c cell, separator expression) (fields []cell) {
	text, m := c.text, separator.pattern
	if r.known(c); m == nil {
		switch s := r.known(separator.get(r)); {
		case s == " ":
			text, m = text.Trim(" \t\n"), blanks
		case len(s) == 1 && !r.lost && text.Len() > 0 && r.spend(2*strings.Count(text.String(), s)):
			for _, field := range text.Split(s) {
				fields = append(fields, ofInput(field))
			}
			return fields
		case text.Len() > 0:
			m = constant(ofText(value.Plain(s))).matcher(r)
		}
	}
	if r.lost || text.Len() == 0 {
		return nil
	}
	done := 0
	for _, match := range r.find(text, m, -1) {
		r.require(match[0] < match[1])
		fields, done = append(fields, ofInput(text.Slice(done, match[0]))), match[1]
	}
	return append(fields, ofInput(text.From(done)))
}

func (r *run) find(text value.Text, m *posix.Matcher, n int) [][]int {
	if r.lost {
		return nil
	}
	found, ok := m.Find(text.String(), n, r.Spend)
	r.require(ok)
	return found
}
