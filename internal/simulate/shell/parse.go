package shell

import (
	"io"
	"runtime"
	"strings"
	"sync"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Interpreter parses each script once. It is safe for concurrent use, and its zero value is ready.
type Interpreter struct {
	scripts memo.Table[string, *parsed]
}

type parsed struct {
	// masked is the text that the parser saw. It has the script's length.
	masked     string
	statements []*syntax.Stmt
	err        error
}

// unit is a script with its syntax tree.
type unit struct {
	script value.Text
	*parsed
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangBash)) }}

func (in *Interpreter) parse(script string) (*parsed, error) {
	if len(script) > limit.ScriptSize.Max {
		return nil, limit.ScriptSize
	}
	result := in.scripts.Get(script, func() *parsed {
		plain := maskBytes(script)
		if !keyedArrayOption().MatchString(script) {
			// If this fails, another file may have declared the array.
			if p := parseMasked(plain); p.err == nil {
				return p
			}
		}
		return parseMasked(maskKeys(plain))
	})
	return result, result.err
}

func parseMasked(masked string) *parsed {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(&depthGuard{Reader: strings.NewReader(masked)}, "")
	if err != nil {
		return &parsed{masked: masked, err: err}
	}
	return &parsed{masked: masked, statements: file.Stmts}
}

// maskBytes hides the bytes that are not UTF-8. To bash they are ordinary
// characters, but the parser refuses them.
func maskBytes(script string) string {
	if utf8.ValidString(script) {
		return script
	}
	masked := []byte(script)
	for i, r := range script {
		if _, size := utf8.DecodeRuneInString(script[i:]); r == utf8.RuneError && size == 1 {
			masked[i] = '%'
		}
	}
	return string(masked)
}

// keyedArrayOption is that of declare -A, or of local -rA.
var keyedArrayOption = regex.Lazy(` -[a-z]*A`)

var dottedKey = regex.Lazy(`\[v?\d+\.[\w.]+\]|[\s(]\[[\w-]*[@/:.][\w@/:.-]*\]=`)

var keyMasker = strings.NewReplacer(".", "_", "@", "_", "/", "_", ":", "_", "-", "_")

// maskKeys hides the signs in an array key such as [1.33] or [@types/node], which the parser would
// reject as arithmetic.
func maskKeys(script string) string {
	return dottedKey().ReplaceAllStringFunc(script, keyMasker.Replace)
}

// depthGuard ends the input once the parser has recursed too far. The parser has
// no such limit, and it asks for more input at least every kilobyte.
type depthGuard struct {
	io.Reader
	reads int
}

// The frames that one level of nesting may take, in the parser or in our caller.
const framesPerLevel = 40

func (g *depthGuard) Read(p []byte) (int, error) {
	var frame [1]uintptr
	g.reads++
	if g.reads > 4 && runtime.Callers(framesPerLevel*limit.ScriptNesting.Max, frame[:]) > 0 {
		return 0, limit.ScriptNesting
	}
	return g.Reader.Read(p)
}

// source returns the part of the script that a node covers.
func (u unit) source(n syntax.Node) value.Text {
	end := min(int(n.End().Offset()), u.script.Len())
	return u.script.Slice(min(int(n.Pos().Offset()), end), end)
}

// literal returns a literal's text from the script, so that it keeps its origin.
// The parser's copy lacks escaped line breaks and the like, and its range may run on.
func (u unit) literal(lit *syntax.Lit) value.Text {
	start := min(int(lit.ValuePos.Offset()), u.script.Len())
	if strings.HasPrefix(u.masked[start:], lit.Value) {
		return u.script.Slice(start, start+len(lit.Value))
	}
	written := u.source(lit).Replace("\\\n", value.Text{}, -1)
	if strings.HasPrefix(maskBytes(written.String()), lit.Value) {
		return written.Slice(0, len(lit.Value))
	}
	return value.Written(lit.Value, written.At())
}
