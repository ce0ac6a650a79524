package sed

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// line is text, and whether its line break is missing, as at the end of some files.
type line struct {
	value.Text
	unended bool
}

func (l line) joined(next line) line {
	return line{value.Concat(l.Text, newline, next.Text), next.unended}
}

type editor struct {
	*Script
	spend posix.Meter
	// input holds what is yet to be read of each file, and number counts the lines read.
	input       []value.Text
	number      int
	space, hold line
	appended    []line
	out         []line
	// rangeEnds holds, for each command whose range is open, the line at which it ends.
	rangeEnds map[int]int
	replaced  value.Truth
	// lost means that what the script does with this line cannot be known.
	lost bool
}

var newline = value.Plain("\n")

// Run returns what the script prints for some files.
func (s *Script) Run(files []value.Text, spend posix.Meter) value.Text {
	e := editor{Script: s, spend: spend, rangeEnds: map[int]int{}}
	e.input = slices.DeleteFunc(slices.Clone(files), func(file value.Text) bool { return file.Len() == 0 })
	unknown := value.UnknownText(append([]value.Text{s.text}, files...)...)
	remembers, onlyReplaces := s.remembers(), s.onlyReplaces()
	for len(e.input) > 0 {
		printed := len(e.out)
		e.read()
		e.lost = e.lost && !onlyReplaces
		if !e.lost {
			e.cycle()
		}
		if !e.lost {
			continue
		}
		if e.space.Overflowed() {
			return e.space.Text
		}
		e.out, e.appended, e.lost = append(e.out[:printed], line{Text: unknown}), nil, false
		if remembers || !spend(1) {
			break
		}
	}
	var out value.Builder
	for i, l := range e.out {
		out.Add(l.Text)
		if !l.unended || i+1 < len(e.out) {
			out.Add(newline)
		}
	}
	return out.Text()
}

func (e *editor) read() {
	e.out, e.appended = append(e.out, e.appended...), nil
	text, rest, ended := e.input[0].Cut("\n")
	e.input[0] = rest
	if rest.Len() == 0 {
		e.input = e.input[1:]
	}
	e.space, e.replaced = line{text, !ended}, value.No
	e.number++
	e.lost = e.lost || !e.space.Known()
}

// decide returns an answer, and gives up on the line if there is none.
func (e *editor) decide(t value.Truth) bool {
	e.lost = e.lost || t == value.Maybe
	return t == value.Yes
}

func (e *editor) atLastLine() bool {
	if len(e.input) > 0 && strings.HasPrefix(e.input[0].String(), value.Hole) {
		return e.decide(value.Maybe)
	}
	return len(e.input) == 0
}

func (e *editor) matches(a *address) bool {
	switch {
	case a.pattern != nil:
		return e.decide(a.pattern.Match(e.space.String(), e.spend))
	case a.last:
		return e.atLastLine()
	}
	return e.number == a.line
}

// selects reports whether a command's addresses take in the current line.
func (e *editor) selects(i int) bool {
	c := &e.commands[i]
	if c.to == nil {
		return c.from == nil || e.matches(c.from)
	}
	byNumber := c.to.pattern == nil && !c.to.last
	end, open := e.rangeEnds[i]
	if end < 0 {
		return false
	}
	// A range from a line's number opens once, even if that very line was passed over.
	once := c.from.pattern == nil && !c.from.last
	ends, inside := false, true
	switch {
	case open && byNumber:
		ends, inside = e.number >= end, e.number <= end
		e.lost = e.lost || !inside
	case open || once && c.from.line == 0:
		e.rangeEnds[i], ends = end, e.matches(c.to)
	case once && e.number > c.from.line:
		return e.decide(value.Maybe)
	case !e.matches(c.from):
		return false
	default:
		end = c.to.line
		if c.to.relative {
			end += e.number
		}
		e.rangeEnds[i], ends = end, byNumber && end <= e.number || c.to.last && e.atLastLine()
	}
	if ends && once {
		e.rangeEnds[i] = -1
	} else if ends {
		delete(e.rangeEnds, i)
	}
	return inside
}

func (e *editor) printUnlessQuiet() {
	if !e.quiet {
		e.out = append(e.out, e.space)
	}
}

// cycle runs the script on one line.
func (e *editor) cycle() {
	defer func() { e.out, e.appended = append(e.out, e.appended...), nil }()
	for i := 0; i < len(e.commands) && !e.lost; i++ {
		c := &e.commands[i]
		if !e.spend(2+4*e.space.Cost()) || e.space.Overflowed() {
			e.lost = true
			return
		}
		if e.selects(i) == c.negated {
			if c.name == '{' {
				i = c.jump
			}
			continue
		}
		switch c.name {
		case 'b':
			i = c.jump
		case 't', 'T':
			if e.decide(e.replaced) == (c.name == 't') {
				i = c.jump
			}
			e.replaced = value.No
		case 'c':
			if end, open := e.rangeEnds[i]; !open || end < 0 || c.negated {
				e.out = append(e.out, line{Text: c.text})
			}
			return
		case 'd':
			return
		case 'D':
			_, rest, found := e.space.Cut("\n")
			e.space.Text, i, e.lost = rest, -1, e.lost || len(e.appended) > 0
			if !found {
				return
			}
		case 'n', 'N':
			if e.atLastLine() {
				i = len(e.commands)
			} else {
				e.readNext(c.name == 'N')
			}
		case 'q':
			e.input, i, e.space.unended = nil, len(e.commands), false
		case 'Q':
			e.input, e.appended = nil, nil
			return
		default:
			e.change(c)
		}
	}
	e.printUnlessQuiet()
}

func (e *editor) readNext(joining bool) {
	if !joining {
		e.printUnlessQuiet()
	}
	before := e.space
	e.read()
	if joining {
		e.space = before.joined(e.space)
	}
}

// change runs a command after which the script goes on with the next.
func (e *editor) change(c *command) {
	switch c.name {
	case 's':
		var replaced value.Truth
		e.space.Text, replaced = c.substitution.apply(e.space.Text, e.spend)
		e.replaced = e.replaced.Or(replaced)
		if c.substitution.prints && e.decide(replaced) {
			e.out = append(e.out, e.space)
		}
	case 'y':
		e.space.Text, e.lost = e.space.Mapped(c.letters.Replace), e.lost || !e.space.Known()
	case 'p':
		e.out = append(e.out, e.space)
	case 'P':
		first, _, found := e.space.Cut("\n")
		e.out = append(e.out, line{first, e.space.unended && !found})
	case '=':
		e.out = append(e.out, line{Text: value.Plain(strconv.Itoa(e.number))})
	case 'a':
		e.appended = append(e.appended, line{Text: c.text})
	case 'i':
		e.out = append(e.out, line{Text: c.text})
	case 'h':
		e.hold = e.space
	case 'H':
		e.hold = e.hold.joined(e.space)
	case 'g':
		e.space = e.hold
	case 'G':
		e.space = e.space.joined(e.hold)
	case 'x':
		e.space, e.hold = e.hold, e.space
	}
}
