package powershell

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// parser reads the plain forms of about_Parsing in PowerShell's manual.
type parser struct {
	scanner
	depth int
	// refused means that the statement being read has a form that is not understood.
	refused bool
	// broken means that it is not even clear where the statements end.
	broken bool
}

func parse(script value.Text) (statements []statement, ok bool) {
	p := &parser{scanner: scanner{script: script, flat: script.String()}}
	statements = p.statements()
	return statements, !p.broken && p.rest() == ""
}

func (p *parser) ok() bool { return !p.refused && !p.broken }

func (p *parser) expect(token string) {
	p.skipLines()
	found := p.take(token)
	p.refused = p.refused || !found
}

// descend counts a level of nesting, and returns the function that undoes that.
func (p *parser) descend() func() {
	p.depth++
	p.broken = p.broken || p.depth > limit.ScriptNesting.Max
	return func() { p.depth-- }
}

// statements reads up to a closing bracket, or to the end.
func (p *parser) statements() (list []statement) {
	for p.ok() {
		p.skipLines()
		switch {
		case p.take(";"):
		case p.atStatementEnd():
			return list
		default:
			list = append(list, p.statement())
		}
	}
	return list
}

func (p *parser) statement() statement {
	defer p.descend()()
	if !p.ok() {
		return statement{}
	}
	start := p.at
	understood := p.form()
	end := p.at
	p.skipSpace()
	if !p.refused && p.atStatementEnd() {
		return statement{p.script.Slice(start, end), understood}
	}
	p.at, p.refused = start, false
	closed := p.skipStatement()
	p.broken = p.broken || !closed
	return statement{text: p.since(start)}
}

// otherKeywords start the statements that are not followed.
const otherKeywords world.Names = "break class continue data do enum filter for param switch trap try using while"

var (
	assignmentSign = regex.Lazy(`^[ \t]*(\+?)=`)
	functionName   = regex.Lazy(`^(?i:function)\s+([\w-]+)`)
)

func (p *parser) form() form {
	start := p.at
	switch keyword := p.keyword(); {
	case keyword == "if":
		return p.conditional(keyword)
	case keyword == "foreach":
		return p.forEach()
	case keyword == "function":
		return p.definition()
	case keyword == "exit" || keyword == "return" || keyword == "throw":
		return p.leave(keyword)
	case otherKeywords.Has(keyword):
		p.refused = true
		return nil
	}
	if target, isVariable := p.variable(); isVariable {
		if sign := p.match(assignmentSign()); sign != nil {
			p.skipLines()
			return &assignment{target, sign[1] == "+", p.statement()}
		}
	}
	p.at = start
	return p.chain()
}

func (p *parser) block() []statement {
	p.expect("{")
	body := p.statements()
	p.expect("}")
	return body
}

func (p *parser) conditional(keyword string) *conditional {
	defer p.descend()()
	p.at += len(keyword)
	p.expect("(")
	// Such as the `if [` of bash.
	p.broken = p.broken || p.refused
	c := &conditional{condition: p.group(), then: p.block()}
	end := p.at
	p.skipLines()
	switch next := p.keyword(); {
	case !p.ok():
	case next == "elseif":
		start := p.at
		later := p.conditional(next)
		c.otherwise = []statement{{p.since(start), later}}
	case next == "else":
		p.at += len(next)
		c.otherwise = p.block()
	default:
		p.at = end
	}
	return c
}

func (p *parser) forEach() *forEach {
	p.at += len("foreach")
	p.expect("(")
	p.skipSpace()
	item, isVariable := p.variable()
	p.skipSpace()
	if !isVariable || p.keyword() != "in" {
		p.refused = true
		return nil
	}
	p.at += len("in")
	p.skipLines()
	items := p.statement()
	p.expect(")")
	return &forEach{item, items, p.block()}
}

func (p *parser) definition() *definition {
	start := p.at
	name := p.match(functionName())
	if name == nil || !p.skipStatement() {
		p.refused = true
		return nil
	}
	return &definition{strings.ToLower(name[1]), p.since(start)}
}

func (p *parser) leave(keyword string) *leave {
	p.at += len(keyword)
	p.skipSpace()
	if p.atStatementEnd() {
		return &leave{keyword, literal{}}
	}
	return &leave{keyword, p.expression(0)}
}

func (p *parser) chain() *chain {
	c := &chain{pipelines: []pipeline{p.pipeline()}}
	for p.ok() && (p.sees("&&") || p.sees("||")) {
		c.operators = append(c.operators, p.rest()[:2])
		p.at += 2
		p.skipLines()
		c.pipelines = append(c.pipelines, p.pipeline())
	}
	return c
}

func (p *parser) pipeline() pipeline {
	stages := pipeline{p.stage()}
	for p.ok() && !p.sees("||") && p.take("|") {
		p.skipLines()
		stages = append(stages, p.stage())
	}
	return stages
}

var (
	expressionStart = regex.Lazy(`^(?:[$"'(@\[{!+,-]|\d[\d.]*(?:[\s;,)}|]|$))`)
	callOperator    = regex.Lazy(`^(?:&[ \t]*|(\.)[ \t]+)`)
	redirection     = regex.Lazy(`^([1-6*]?)(>>|>&1|>)`)
)

func (p *parser) stage() (s stage) {
	start := p.at
	if call := p.match(callOperator()); call != nil {
		s.sourced = call[1] != ""
	} else if expressionStart().MatchString(p.rest()) {
		s.printed = p.expression(0)
	}
	s.text = p.since(start)
	p.skipSpace()
	for p.ok() && !p.atStatementEnd() && !p.sees("|") && !p.sees("&&") {
		if sign := p.match(redirection()); sign != nil {
			s.redirects = append(s.redirects, p.redirect(sign[1], sign[2]))
		} else {
			s.words = append(s.words, p.argument()...)
		}
		s.text = p.since(start)
		p.skipSpace()
	}
	p.refused = p.refused || (s.printed == nil) == (s.words == nil)
	return s
}

func (p *parser) redirect(stream, sign string) redirect {
	r := redirect{stream: stream, appends: sign == ">>"}
	if stream == "" {
		r.stream = "1"
	}
	if sign != ">&1" {
		p.skipSpace()
		r.target = p.word()
	}
	return r
}
