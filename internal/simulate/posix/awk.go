package posix

import (
	"regexp"
	"strings"
)

var (
	undisputed = strings.NewReplacer("[^", "[", "|^", "|", "(^", "(", "$|", "|", "$)", ")", `\$`, "x", `\^`, "x", `\[`, "x", `\(`, "x", `\|`, "x")
	awkEscapes = strings.NewReplacer(`\\`, `\\`, `\/`, "/", `\t`, "\t", `\n`, "\n", `\r`, "\r", `\"`, `"`)
	// disputed finds a backslash before a letter or in brackets, and a count.
	disputed = regexp.MustCompile(`\\[\w<]|\[[^]]*\\|(^|[^\\])\{|\(\)|\(\||\|\)|\|\||^\||\|$|.\^|\$.`)
)

// CompileAwk compiles an expression as awk reads it. It returns nil for one on which gawk and mawk differ.
func CompileAwk(expr string) *Matcher { return cached(key{expr: expr, dialect: awk}) }

func compileAwk(expr string) *Matcher {
	if expr = awkEscapes.Replace(expr); disputed.MatchString(undisputed.Replace(expr)) {
		return nil
	}
	return compile(key{expr: expr, dialect: extended})
}
