package textutil

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// substitution is one s command.
type substitution struct {
	pattern *regexp.Regexp
	with    value.Text
	flags   string
}

// sed handles scripts made of s commands. Any other makes its output unknown.
func sed(c call) bool {
	args := slices.Clone(c.Args)
	for i, arg := range args {
		if flag := arg.String(); strings.HasPrefix(flag, "-i") || strings.HasPrefix(flag, "--in-place") {
			args[i] = value.Plain("-i") // drops the backup's suffix
		}
	}
	c.Command = c.With(slices.DeleteFunc(args, func(t value.Text) bool { return t.Len() == 0 }))
	o, files := c.parse("e")
	scripts := slices.Concat(o["e"], o["expression"])
	if scripts == nil && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	if c.Out == nil && !o.has("i") {
		return true
	}
	commands, ok := c.sedScript(value.Join(scripts, ";"), o.has("E", "r"))
	apply := func(files []value.Text) value.Text {
		if !ok || !o.only("i e expression E r n") {
			return value.Concat(value.UnknownText(c.Args...), value.Plain("\n"))
		}
		return c.substitute(c.input(files), commands, o.has("n"))
	}
	if !o.has("i") {
		c.Print(apply(files))
		return true
	}
	for i, name := range files {
		c.write(name, apply(files[i:i+1]), false)
	}
	return true
}

func (c call) sedScript(script value.Text, extended bool) (commands []substitution, ok bool) {
	for script = script.Trim(" \t\n;"); script.Len() > 0; script = script.Trim(" \t\n;") {
		flat := script.String()
		if len(flat) < 4 || flat[0] != 's' || len(commands) == 64 {
			return nil, false
		}
		delimiter := flat[1:2]
		middle := unescapedIndex(flat, 2, flat[1])
		end := unescapedIndex(flat, middle+1, flat[1])
		if end >= len(flat) {
			return nil, false
		}
		flags := flat[end+1 : end+1+strings.IndexAny(flat[end+1:]+";", "; \n")]
		expression := strings.ReplaceAll(flat[2:middle], `\`+delimiter, "["+delimiter+"]")
		pattern := c.regexp(expression, extended, strings.ContainsAny(flags, "iI"))
		if pattern == nil || strings.Trim(flags, "gpiI") != "" {
			return nil, false
		}
		commands = append(commands, substitution{pattern, script.Slice(middle+1, end), flags})
		script = script.From(end + 1 + len(flags))
	}
	return commands, true
}

// unescapedIndex returns the offset of char from start on, or at least len(s).
func unescapedIndex(s string, start int, char byte) int {
	for ; start < len(s) && s[start] != char; start++ {
		if s[start] == '\\' {
			start++
		}
	}
	return start
}

func (c call) substitute(input value.Text, commands []substitution, quiet bool) value.Text {
	if !c.machine.Spend((strings.Count(input.String(), "\n")+input.Len()/32)*max(1, len(commands)), c.At) {
		return value.UnknownText()
	}
	var b value.Builder
	// Lines that stay as they are go in as one piece, from kept up to start.
	kept, start := 0, 0
	for flat := range strings.Lines(input.String()) {
		start += len(flat)
		bare := strings.TrimSuffix(flat, "\n")
		if !quiet && !slices.ContainsFunc(commands, func(s substitution) bool { return s.pattern.MatchString(bare) }) {
			continue
		}
		b.Add(input.Slice(kept, start-len(flat)))
		line, show := input.Slice(start-len(flat), start-len(flat)+len(bare)), !quiet
		kept = start
		for _, s := range commands {
			if !s.pattern.MatchString(line.String()) {
				continue
			}
			count, before := 1, line
			if strings.Contains(s.flags, "g") {
				count = -1
			}
			if !c.machine.Spend(line.Len()*(1+s.with.Len()/64), c.At) {
				return value.UnknownText()
			}
			line = shell.Substitute(line, s.pattern, count, func(match []int) value.Text { return s.replacement(before, match) })
			show = show || strings.Contains(s.flags, "p")
		}
		if show {
			b.Add(line, value.Plain("\n"))
		}
	}
	b.Add(input.From(kept))
	return c.machine.Keep(b.Text(), c.At)
}

func (s substitution) replacement(line value.Text, match []int) value.Text {
	var b value.Builder
	flat, start := s.with.String(), 0
	for i := 0; i < len(flat); i++ {
		if flat[i] != '&' && (flat[i] != '\\' || i+1 == len(flat)) {
			continue
		}
		b.Add(s.with.Slice(start, i))
		char := byte('0')
		if flat[i] == '\\' {
			i++
			char = flat[i]
		}
		start = i + 1
		switch group := 2 * int(char-'0'); {
		case char == 'n':
			b.AddString("\n")
		case char < '0' || char > '9':
			start = i
		case group < len(match) && match[group] >= 0:
			b.Add(line.Slice(match[group], match[group+1]))
		}
	}
	b.Add(s.with.From(start))
	return b.Text()
}

var variablePattern = regexp.MustCompile(`\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})`)

func envsubst(c call) bool {
	input := c.input(nil)
	if c.Out == nil || strings.HasPrefix(c.Arg(1), "-") || !c.machine.Spend(input.Len()/32+strings.Count(input.String(), "$"), c.At) {
		return false
	}
	c.Print(shell.Substitute(input, variablePattern, -1, func(match []int) value.Text {
		name := input.String()[max(match[2], match[4]):max(match[3], match[5])]
		if len(c.Args) > 1 && !strings.Contains(c.Arg(1), name) {
			return input.Slice(match[0], match[1])
		}
		if set, ok := c.Env.Lookup(name); ok {
			return set.Through("envsubst", name, c.At)
		}
		return value.Absent()
	}))
	return true
}
