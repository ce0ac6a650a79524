package shell

import (
	"errors"
	"io"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// Cache parses each script once. It is safe for concurrent use.
type Cache struct {
	scripts  repo.Memo[string, parsed]
	patterns repo.Memo[string, *regexp.Regexp]
}

type parsed struct {
	file *syntax.File
	err  error
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangBash)) }}

func (c *Cache) parse(script string) (*syntax.File, error) {
	if len(script) > limit.ScriptSize.Max {
		return nil, limit.ScriptSize
	}
	result := c.scripts.Get(script, func() parsed {
		parser := parsers.Get().(*syntax.Parser)
		defer parsers.Put(parser)
		file, err := parser.Parse(&depthGuard{Reader: strings.NewReader(maskKeys(script))}, "")
		return parsed{file, err}
	})
	return result.file, result.err
}

var dottedKey = regexp.MustCompile(`\[v?\d+\.[\w.]+\]`)

// maskKeys hides the dots in an array key such as [1.33], which the parser would
// reject as arithmetic. Lengths stay, and literals are read from the script itself.
func maskKeys(script string) string {
	if !strings.Contains(script, " -A") {
		return script
	}
	return dottedKey.ReplaceAllStringFunc(script, func(key string) string { return strings.ReplaceAll(key, ".", "_") })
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
	if g.reads++; g.reads > 4 && runtime.Callers(framesPerLevel*limit.ScriptNesting.Max, frame[:]) > 0 {
		return 0, limit.ScriptNesting
	}
	return g.Reader.Read(p)
}

// include follows a script in this shell.
func (sh *shell) include(script value.Text) Status {
	// Parsing costs far more for each byte than copying does.
	if !sh.Spend(1+min(script.Len(), limit.ScriptSize.Max)/sh.parseDiscount(script), sh.at) {
		return Presumed
	}
	file, err := sh.Cache.parse(script.String())
	if err != nil {
		var exceeded *limit.Limit
		if errors.As(err, &exceeded) {
			sh.Host.Exceeded(exceeded, sh.at)
		}
		c := sh.command(nil)
		sh.Host.Unreadable(script, c)
		c.PrintUnknown()
		return Presumed
	}
	outer := sh.script
	sh.script = script
	defer func() { sh.script = outer }()
	return sh.statements(file.Stmts)
}

// parseDiscount is how many bytes of script count as one operation. A script
// that this workflow has met before is parsed already.
func (sh *shell) parseDiscount(script value.Text) int {
	if sh.Budget.Again(script.String()) {
		return 4096
	}
	return 4
}
