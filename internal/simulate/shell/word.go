package shell

import (
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// quoting says what later stages of expansion may do to a piece of a word.
type quoting byte

const (
	quoted quoting = iota
	// bare is literal text, in which braces and wildcards are special.
	bare
	// expanded is the result of an unquoted $, which is split, and in which wildcards are special.
	expanded
	// boundary is no text, but the end of an item of "$@".
	boundary
)

type piece struct {
	text value.Text
	how  quoting
}

// pieces gathers a word before it is split or joined.
type pieces []piece

func (p *pieces) add(t value.Text, how quoting) { *p = append(*p, piece{t, how}) }

// Every word needs pieces, and none keeps them.
var sparePieces = sync.Pool{New: func() any { return new(pieces) }}

func borrowPieces() *pieces { return sparePieces.Get().(*pieces) }

func (p *pieces) release() {
	*p = (*p)[:0]
	sparePieces.Put(p)
}

// inside returns the quoting of an expansion's result.
func inside(inQuotes bool) quoting {
	if inQuotes {
		return quoted
	}
	return expanded
}

// joined returns the word as one text, as in an assignment.
func (p pieces) joined() value.Text {
	if len(p) == 1 {
		return p[0].text
	}
	var few [8]value.Text
	texts := few[:0]
	for _, own := range p {
		texts = append(texts, own.text)
	}
	return value.Concat(texts...)
}

// word expands a word that is not split.
func (sh *shell) word(word *syntax.Word) value.Text {
	if word == nil {
		return value.Text{}
	}
	p := borrowPieces()
	defer p.release()
	sh.parts(p, word.Parts, false)
	return sh.keep(p.joined())
}

// pattern expands a word in which only unquoted text is special. quote escapes the rest.
func (sh *shell) pattern(word *syntax.Word, quote func(string) string) value.Text {
	if word == nil {
		return value.Text{}
	}
	var p pieces
	sh.parts(&p, word.Parts, false)
	for i, own := range p {
		if flat := quote(own.text.String()); own.how == quoted && len(flat) != own.text.Len() {
			p[i].text = value.Plain(flat)
		}
	}
	pattern := sh.keep(p.joined())
	notePatternSize(sh.Machine, pattern.String(), &sh.site)
	return pattern
}

func (sh *shell) parts(p *pieces, parts []syntax.WordPart, inQuotes bool) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if inQuotes {
				p.add(unescape(sh.literal(part), "$`\\\""), quoted)
			} else {
				sh.bareLiteral(p, part, bare, i == 0, len(parts) == 1)
			}
		case *syntax.SglQuoted:
			p.add(sh.singleQuoted(part), quoted)
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				p.add(sh.source(part).Trim(`$"`), quoted)
			}
			sh.parts(p, part.Parts, true)
		default:
			sh.expansion(p, part, inQuotes)
		}
	}
}

func (sh *shell) expansion(p *pieces, part syntax.WordPart, inQuotes bool) {
	defer sh.Ascend()
	if !sh.Descend(&sh.site) {
		p.add(value.UnknownText(), quoted)
		return
	}
	switch part := part.(type) {
	case *syntax.ParamExp:
		sh.parameter(p, part, inQuotes)
	case *syntax.CmdSubst:
		p.add(trimNewlines(sh.substitute(part.Stmts), sh.Guard), inside(inQuotes))
	case *syntax.ProcSubst:
		p.add(sh.processFile(part), quoted)
	case *syntax.ArithmExp:
		p.add(sh.arithmetic(part.X).text(), inside(inQuotes))
	default:
		p.add(value.UnknownText(), inside(inQuotes))
	}
}

func trimNewlines(t value.Text, g *value.Guard) value.Text {
	trim := func(t value.Text, _ *value.Guard) value.Text {
		return t.Slice(0, len(strings.TrimRight(t.String(), "\n")))
	}
	t = trim(t, g)
	if strings.HasSuffix(t.String(), value.Hole) {
		return t.Each(g, trim)
	}
	return t.Under(g)
}

// bareLiteral adds unquoted text, in which a backslash quotes the next character.
func (sh *shell) bareLiteral(p *pieces, lit *syntax.Lit, how quoting, first, whole bool) {
	text := sh.literal(lit)
	if flat := text.String(); first && strings.HasPrefix(flat, "~") {
		home := value.UnknownText()
		end := strings.IndexByte(flat+"/", '/')
		if end == 1 {
			home = sh.get("HOME").Text.Under(sh.Guard)
		}
		if end < len(flat) || whole {
			p.add(home, quoted)
			text = text.From(end)
		}
	}
	for {
		i := strings.IndexByte(text.String(), '\\')
		if i < 0 || i+1 == text.Len() {
			p.add(text, how)
			return
		}
		p.add(text.Slice(0, i), how)
		p.add(text.Slice(i+1, i+2), quoted)
		text = text.From(i + 2)
	}
}

// unescape removes the backslash before each of the given characters.
func unescape(t value.Text, special string) value.Text {
	flat := t.String()
	if !strings.Contains(flat, `\`) {
		return t
	}
	var b value.Builder
	start := 0
	for i := 0; i+1 < len(flat); i++ {
		if flat[i] == '\\' && (special == "" || strings.IndexByte(special, flat[i+1]) >= 0) {
			b.Add(t.Slice(start, i))
			i++
			start = i
		}
	}
	b.Add(t.From(start))
	return b.Text()
}

func (sh *shell) singleQuoted(q *syntax.SglQuoted) value.Text {
	start := min(int(q.Left.Offset())+1, len(sh.masked))
	if q.Dollar {
		start = min(start+1, len(sh.masked))
	}
	text := value.Plain(q.Value)
	if strings.HasPrefix(sh.masked[start:], q.Value) {
		text = sh.script.Slice(start, start+len(q.Value))
	}
	if q.Dollar {
		text, _ = escapes(text, true)
	}
	return text
}

// substitute returns what the statements of a $( ) print.
func (sh *shell) substitute(list []*syntax.Stmt) value.Text {
	return sh.Capture(&sh.site, func() {
		sh.substituted = sh.subshell(!sh.site.Tolerated, func() world.Status {
			sh.stdout = (world.Stream{Captured: true})
			if sh.stderr.Captured {
				sh.stderr = world.Stream{}
			}
			if !sh.has(inheritErrExit | Posix) {
				sh.options &^= ErrExit
			}
			if len(list) == 1 && list[0].Cmd == nil && len(list[0].Redirs) == 1 && list[0].Redirs[0].Op == syntax.RdrIn {
				content, _ := sh.Read(sh.path(sh.word(list[0].Redirs[0].Word)), sh.here())
				sh.print(content)
				return world.Presumed
			}
			return sh.statements(list)
		})
	})
}

// processFile returns the name that <( ) or >( ) stands for.
func (sh *shell) processFile(part *syntax.ProcSubst) value.Text {
	status, stdin := sh.substituted, sh.stdin
	defer func() { sh.substituted, sh.stdin = status, stdin }()
	if part.Op != syntax.CmdIn {
		sh.stdin = value.UnknownText()
		sh.subshell(false, func() world.Status { return sh.statements(part.Stmts) })
		return value.Plain("/dev/fd/63")
	}
	name := "/proc/self/fd/" + strconv.Itoa(sh.Serial())
	sh.Write(name, sh.substitute(part.Stmts), sh.here())
	return value.Plain(name)
}
