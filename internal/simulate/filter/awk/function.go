package awk

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

var wholeLine = stored(func(r *run) place { return r.field(0) })

func (p *parser) call() expression {
	function := p.advance().String()
	if function == "split(" {
		return p.splitting()
	}
	var args []expression
	if function != "length" || p.take("(") {
		args = p.list(")")
	}
	function = strings.TrimSuffix(function, "(")
	if function == "length" && args == nil || strings.HasSuffix(function, "sub") && len(args) == 2 {
		args = append(args, wholeLine)
	}
	switch signature := function + "/" + strconv.Itoa(len(args)); {
	case signature == "sub/3" || signature == "gsub/3":
		find := p.target(args[2])
		return computing(func(r *run) cell {
			return r.substitute(args[0].matcher(r), args[1].get(r), find(r), function == "gsub")
		})
	case signature == "match/2":
		return computing(func(r *run) cell { return r.match(args[0].get(r), args[1].matcher(r)) })
	case function == "sprintf":
		return computing(func(r *run) cell { return ofText(r.format(r.all(args))) })
	case functions[signature] != nil:
		return computing(func(r *run) cell { return functions[signature](r, r.all(args)) })
	}
	p.refuse()
	return expression{}
}

// ascii returns a cell's text, which must be such that bytes and characters are the same.
func (r *run) ascii(c cell) string {
	r.require(posix.IsASCII(r.known(c)))
	return c.text.String()
}

var functions = map[string]func(*run, []cell) cell{
	"length/1":  func(r *run, a []cell) cell { return r.ofInt(len(r.ascii(a[0]))) },
	"index/2":   position,
	"int/1":     func(r *run, a []cell) cell { return r.ofNumber(math.Trunc(r.number(a[0])), a[0].text) },
	"tolower/1": changingCase(strings.ToLower),
	"toupper/1": changingCase(strings.ToUpper),
	"substr/2":  substring,
	"substr/3":  substring,
}

func position(r *run, args []cell) cell {
	r.require(args[1].text.Len() > 0)
	return r.ofInt(strings.Index(r.ascii(args[0]), r.known(args[1])) + 1)
}

func changingCase(change func(string) string) func(*run, []cell) cell {
	return func(r *run, args []cell) cell {
		r.ascii(args[0])
		return ofText(args[0].text.Mapped(change))
	}
}

func substring(r *run, args []cell) cell {
	size, start := len(r.ascii(args[0])), r.integer(args[1])-1
	end := size
	if len(args) == 3 {
		end = start + max(0, r.integer(args[2]))
	}
	// The awks differ on a start before the first character.
	if !r.require(start >= 0) {
		return cell{}
	}
	return ofText(args[0].text.Slice(min(start, size), min(end, size)))
}

func (p *parser) splitting() expression {
	text := p.expression()
	p.expect(",")
	array, separator := p.arrayName(), computing(func(r *run) cell { return r.variables["FS"] })
	if p.take(",") {
		separator = p.expression()
	}
	p.expect(")")
	return computing(func(r *run) cell {
		fields := r.split(text.get(r), separator)
		clear(r.array(array))
		for i, field := range fields {
			r.array(array)[strconv.Itoa(i+1)] = field
		}
		return r.ofInt(len(fields))
	})
}

func (r *run) match(c cell, m *posix.Matcher) cell {
	start, size := 0, -1
	if r.ascii(c); !r.lost {
		for _, found := range r.find(c.text, m, 1) {
			start, size = found[0]+1, found[1]-found[0]
		}
	}
	r.variable("RSTART").set(r.ofInt(start))
	r.variable("RLENGTH").set(r.ofInt(size))
	return r.ofInt(start)
}

func (r *run) substitute(m *posix.Matcher, with cell, at place, all bool) cell {
	most, done := 1, 0
	if all {
		most = -1
	}
	r.require(!strings.Contains(with.text.String(), `\`))
	found, pieces := r.find(at.text, m, most), []cell{}
	for _, match := range found {
		replacement := with.text.Replace("&", at.text.Slice(match[0], match[1]), -1)
		if !r.spend(1+8*replacement.Cost()) || !r.require(!all || match[0] < match[1]) {
			return cell{}
		}
		pieces, done = append(pieces, ofText(at.text.Slice(done, match[0])), ofText(replacement)), match[1]
	}
	if found != nil {
		at.set(ofText(r.join(append(pieces, ofText(at.text.From(done))), "")))
	}
	return r.ofInt(len(found))
}

var directive = regexp.MustCompile(`^(?:%|-?(?:[1-9]\d?)?s|[-0]?(?:[1-9]\d?)?d|(?:[1-9]\d?)?\.\df)`)

// format is printf.
func (r *run) format(args []cell) value.Text {
	if !r.require(len(args) > 0) {
		return value.Text{}
	}
	var pieces []cell
	rest, args := args[0].text, args[1:]
	for r.spend(4) {
		before, after, found := rest.Cut("%")
		if pieces = append(pieces, ofText(before)); !found {
			break
		}
		form := directive.FindString(after.String())
		if rest = after.From(len(form)); form == "%" {
			pieces = append(pieces, ofText(value.Plain("%")))
		} else if r.require(form != "" && len(args) > 0) {
			pieces, args = append(pieces, ofText(r.formatted("%"+form, args[0]))), args[1:]
		}
	}
	return r.join(pieces, "")
}

func (r *run) formatted(form string, c cell) value.Text {
	var printed string
	switch form[len(form)-1] {
	case 'd':
		printed = fmt.Sprintf(form, r.integer(r.ofNumber(math.Trunc(r.number(c)))))
	case 'f':
		printed = fmt.Sprintf(form, r.number(c))
	default:
		if form == "%s" {
			return c.text
		}
		printed = fmt.Sprintf(form, r.ascii(c))
	}
	if printed == c.text.String() {
		return c.text
	}
	return value.Derived(printed, c.text)
}
