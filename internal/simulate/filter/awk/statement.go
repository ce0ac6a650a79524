package awk

import (
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// Program is a program that can be followed.
type Program struct {
	text              value.Text
	begin, rules, end []statement
	remembers         bool
	// Exits means that it may choose its own status.
	Exits bool
}

// flow is where a statement sends the run.
type flow uint8

const (
	onward flow = iota
	nextRound
	leaveLoop
	nextLine
	leave
)

type statement func(*run) flow

// Parse reads a program. It returns nil for one that is wrong or not followed, as is
// any that writes a file or starts a command.
func Parse(text value.Text, spend posix.Meter) *Program {
	p := parser{rest: text, spend: spend, isArray: map[string]bool{"ENVIRON": true}}
	program := &Program{text: text}
	p.advance()
	for p.skip("\n", ";"); !p.at(""); p.skip("\n", ";") {
		switch p.inRule = false; {
		case p.take("BEGIN"):
			before := p.remembers
			program.begin, p.remembers = append(program.begin, p.block()), before
		case p.take("END"):
			program.end = append(program.end, p.block())
		default:
			p.inRule = true
			program.rules = append(program.rules, p.rule())
		}
	}
	if program.remembers, program.Exits = p.remembers || program.end != nil, p.exits; p.refused {
		return nil
	}
	return program
}

func (p *parser) rule() statement {
	if p.at("{") {
		return p.block()
	}
	selects, action := p.expression(), printing(nil)
	if p.take(",") {
		from, to, id := selects, p.expression(), new(int)
		selects, p.remembers = computing(func(r *run) cell {
			inside := r.open[id] || r.truth(from.get(r))
			r.open[id] = inside && !r.truth(to.get(r))
			return ofBool(inside)
		}), true
	}
	if p.at("{") {
		action = p.block()
	} else if !p.at("", "\n", ";") {
		p.refuse()
	}
	return choosing(selects, action, sequence(nil))
}

func choosing(test expression, yes, no statement) statement {
	return func(r *run) flow {
		if r.truth(test.get(r)) {
			return yes(r)
		}
		return no(r)
	}
}

func sequence(all []statement) statement {
	return func(r *run) flow {
		for _, s := range all {
			if !r.spend(1) {
				return leave
			}
			if f := s(r); f != onward {
				return f
			}
		}
		return onward
	}
}

func (p *parser) block() statement {
	var all []statement
	p.expect("{")
	for p.skip("\n", ";"); !p.refused && !p.take("}"); p.skip("\n", ";") {
		all = append(all, p.statement())
	}
	return sequence(all)
}

func (p *parser) statement() statement {
	defer p.deeper()()
	switch p.skip("\n"); {
	case p.refused:
		return nil
	case p.at("{"):
		return p.block()
	case p.take("if"):
		test, yes, no := p.bracketed(), p.statement(), sequence(nil)
		if p.skip("\n"); p.take("else") {
			no = p.statement()
		}
		return choosing(test, yes, no)
	case p.take("while"):
		return p.loop(sequence(nil), p.bracketed(), sequence(nil))
	case p.take("for"):
		p.expect("(")
		start := p.simple()
		p.expect(";")
		test := p.expression()
		p.expect(";")
		step := p.simple()
		p.expect(")")
		return p.loop(start, test, step)
	}
	s := p.simple()
	if !p.take(";", "\n") && !p.at("}") {
		p.refuse()
	}
	return s
}

func (p *parser) bracketed() expression {
	p.expect("(")
	defer p.expect(")")
	return p.expression()
}

func (p *parser) loop(start statement, test expression, step statement) statement {
	p.loops++
	body := p.statement()
	p.loops--
	return func(r *run) flow {
		rounds := 0
		for start(r); r.truth(test.get(r)); step(r) {
			if rounds++; !r.within(limit.ArrayItems, rounds) {
				return leave
			}
			if f := body(r); f == leaveLoop {
				break
			} else if f > leaveLoop {
				return f
			}
		}
		return onward
	}
}

func (p *parser) atEnd() bool { return p.at(";", "\n", "}", "") }

func (p *parser) simple() statement {
	going := func(f flow) statement { return func(*run) flow { return f } }
	switch {
	case p.inRule && p.take("next"):
		return going(nextLine)
	case p.loops > 0 && p.take("continue"):
		return going(nextRound)
	case p.loops > 0 && p.take("break"):
		return going(leaveLoop)
	case p.take("exit"):
		if p.remembers = true; p.atEnd() {
			return going(leave)
		}
		p.exits = true
		code := p.expression()
		return func(r *run) flow {
			r.failed = r.integer(code.get(r))%256 != 0
			return leave
		}
	case p.take("print"):
		return printing(p.arguments())
	case p.take("printf"):
		args := p.arguments()
		return func(r *run) flow {
			r.print(r.format(r.all(args)))
			return onward
		}
	}
	e := p.expression()
	return func(r *run) flow {
		e.get(r)
		return onward
	}
}

// arguments reads those of print or printf, which may stand in brackets.
func (p *parser) arguments() (all []expression) {
	if start := *p; p.take("(") {
		if all = p.list(")"); p.refused || p.atEnd() && all != nil {
			return all
		}
		*p, all = start, nil
	}
	for p.printing = true; !p.atEnd(); {
		if all != nil {
			p.expect(",")
			p.skip("\n")
		}
		all = append(all, p.expression())
	}
	p.printing = false
	return all
}

func printing(args []expression) statement {
	return func(r *run) flow {
		line := r.line.text
		if args != nil {
			line = r.join(r.all(args), r.known(r.variables["OFS"]))
		}
		r.print(value.Concat(line, r.variables["ORS"].text))
		return onward
	}
}
