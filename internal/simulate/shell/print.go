package shell

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Echo returns what echo prints, or nothing where nobody reads it. With portable,
// what the echo of dash and that of bash would print differently is unknown.
func Echo(args []value.Text, portable, read bool) value.Text {
	if !read {
		return value.Text{}
	}
	newline, decode, flags := true, false, ""
	for len(args) > 0 && args[0].Len() > 1 && strings.TrimRight(args[0].String(), "neE") == "-" {
		for _, letter := range args[0].String() {
			newline, decode = newline && letter != 'n', letter == 'e' || decode && letter != 'E'
		}
		flags, args = flags+args[0].String(), args[1:]
	}
	line, stops := value.Join(args, " "), false
	switch {
	case portable && (flags != "" && flags != "-n" || strings.Contains(line.String(), `\`)):
		line = value.UnknownText(line)
	case decode:
		line, stops = escapes(line, false)
	}
	if !newline || stops {
		return line
	}
	return value.Concat(line, value.Plain("\n"))
}

var simpleEscapes = map[byte]string{'n': "\n", 't': "\t", 'r': "\r", 'a': "\a", 'b': "\b", 'f': "\f", 'v': "\v", 'e': "\x1b", 'E': "\x1b", '\\': `\`}

// escapes decodes backslashes as echo -e does, or with format, as printf and $'...' do.
// It reports whether a \c has ended the output.
func escapes(t value.Text, format bool) (value.Text, bool) {
	var b value.Builder
	for {
		before, rest, found := t.Cut(`\`)
		if !found || rest.Len() == 0 {
			b.Add(t)
			return b.Text(), false
		}
		b.Add(before)
		flat := rest.String()
		t = rest.From(1)
		switch c := flat[0]; {
		case simpleEscapes[c] != "":
			b.AddString(simpleEscapes[c])
		case format && strings.IndexByte(`"'?`, c) >= 0:
			b.Add(rest.Slice(0, 1))
		case c == 'c' && !format:
			return b.Text(), true
		case strings.IndexByte("01234567xuUc"+value.Hole, c) >= 0:
			// Numbered characters are mostly colours, and no part of a name.
			b.Add(value.UnknownText())
			t = t.From(min(8, t.Len()-len(strings.TrimLeft(t.String(), "0123456789abcdefABCDEF"))))
		default:
			b.Add(value.Plain(`\`), rest.Slice(0, 1))
		}
	}
}

func (sh *shell) printf(args []value.Text) world.Status {
	if len(args) > 2 && args[0].String() == "-v" {
		sh.setNamed(args[1], scalar(sh.keep(Printf(sh.Machine, args[2:], &sh.site))))
	} else if sh.stdout.Read() {
		sh.print(Printf(sh.Machine, args, &sh.site))
	}
	return world.Succeeded
}

var directive = regex.Lazy(`^([-0]?\d{0,3}(?:\.\d{1,3})?)([sdib%])`)

// Printf returns what printf prints.
func Printf(m *world.Machine, args []value.Text, at *world.Site) value.Text {
	if len(args) > 0 && args[0].String() == "--" {
		args = args[1:]
	} else if len(args) == 0 || strings.HasPrefix(args[0].String(), "-") {
		return value.UnknownText(args...)
	}
	if len(args) == 0 {
		return value.Text{}
	}
	var b value.Builder
	for format, rest := args[0], args[1:]; ; {
		count := len(rest)
		for t, more := format, true; more; {
			var literal value.Text
			literal, t, more = t.Cut("%")
			literal, _ = escapes(literal, true)
			b.Add(literal)
			if !more {
				break
			}
			match := directive().FindStringSubmatch(t.String())
			if match == nil || !m.Spend(2, at) {
				return value.UnknownText(args...)
			}
			var arg value.Text
			t = t.From(len(match[0]))
			if match[2] != "%" && len(rest) > 0 {
				arg, rest = rest[0], rest[1:]
			}
			b.Add(formatted(match[1], match[2], arg))
		}
		if len(rest) == 0 || len(rest) == count {
			return b.Text()
		}
	}
}

func formatted(width, verb string, arg value.Text) value.Text {
	flat := arg.String()
	switch n, err := strconv.Atoi(flat); {
	case verb == "%":
		return value.Plain("%")
	case verb == "s" && width == "":
		return arg
	case verb == "b" && width == "" && !strings.Contains(flat, `\c`):
		decoded, _ := escapes(arg, false)
		return decoded
	case verb == "s" && arg.Known() && width[0] != '0' && len([]rune(flat)) == len(flat):
		return value.Written(fmt.Sprintf("%"+width+"s", flat), arg.At())
	case verb == "b" || verb == "s" || err != nil || strconv.Itoa(n) != flat:
		return value.UnknownText(arg)
	case width == "":
		return arg
	default:
		return value.Plain(fmt.Sprintf("%"+width+"d", n))
	}
}
