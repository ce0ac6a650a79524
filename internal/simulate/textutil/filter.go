package textutil

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// listed reports whether n is in a list such as 1,3-5 or 2-.
func listed(list string, n int) bool {
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		low, _ := strconv.Atoi(from) // an open end is 0
		high, _ := strconv.Atoi(to)
		if n == low || isRange && n >= low && (to == "" || n <= high) {
			return true
		}
	}
	return false
}

func cut(c call) bool {
	o, files := c.parse("dfc")
	list, delimiter := o.last("f")+o.last("c"), o.last("d")
	lines, ok := c.lines(files)
	if !ok || !o.only("d f c") || len(list) > 32 || strings.Trim(list, "0123456789,-") != "" || o.has("f") && (len(delimiter) != 1 || delimiter == value.Hole) {
		return false
	}
	for _, line := range lines {
		var kept []value.Text
		if o.has("c") {
			from, to, isRange := strings.Cut(list, "-")
			low, lowErr := strconv.Atoi(from)
			high, highErr := strconv.Atoi(to)
			if lowErr != nil || low < 1 || to != "" && highErr != nil {
				return false
			}
			if !isRange {
				high = low
			} else if to == "" {
				high = line.Len()
			}
			high = max(0, min(high, line.Len()))
			kept = append(kept, line.Slice(min(low-1, high), high))
		} else if fields := line.Split(delimiter); c.machine.Spend(len(fields), c.At) {
			for i, field := range fields {
				if len(fields) == 1 || listed(list, i+1) {
					kept = append(kept, field)
				}
			}
		}
		c.Println(value.Join(kept, delimiter))
	}
	return true
}

var trEscapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", "[:space:]", " \t\r\n")

func tr(c call) bool {
	o, sets := c.parse("")
	if c.Out == nil || len(sets) == 0 || !o.only("d") {
		return false
	}
	input, from, to := c.input(nil), trEscapes.Replace(sets[0].String()), trEscapes.Replace(sets[len(sets)-1].String())
	switch {
	case from == "[:upper:]" && to == "[:lower:]", from == "A-Z" && to == "a-z":
		input = input.Mapped(strings.ToLower)
	case len(from) > 8 || len(from) > 1 && strings.ContainsAny(from, "-[") || strings.Contains(from, value.Hole):
		return false
	case o.has("d"):
		for _, r := range from {
			input = input.Replace(string(r), value.Text{}, -1)
		}
	case len(from) == 1 && len(to) == 1:
		input = input.Mapped(func(s string) string { return strings.ReplaceAll(s, from, to) })
	default:
		return false
	}
	c.Print(input)
	return true
}

var awkPrint = regexp.MustCompile(`^\s*\{\s*print\s+\$(\d{1,2})\s*;?\s*\}\s*$`)

// awk handles the one common program: printing a field.
func awk(c call) bool {
	o, operands := c.parse("F")
	if len(operands) == 0 || !o.only("F") || len(o.last("F")) > 1 {
		return false
	}
	match := awkPrint.FindStringSubmatch(operands[0].String())
	if match == nil {
		return false
	}
	n, _ := strconv.Atoi(match[1]) // matched as digits
	lines, ok := c.lines(operands[1:])
	for _, line := range lines {
		fields := line.Fields()
		if strings.TrimSpace(o.last("F")) != "" {
			fields = line.Split(o.last("F"))
		}
		if fields = append([]value.Text{line}, fields...); n < len(fields) {
			c.Print(fields[n])
		}
		c.Println(value.Text{})
	}
	return ok
}

func grep(c call) shell.Status {
	o, operands := c.parse("emABC")
	if len(operands) == 0 || !o.only("q E F v o i s") || c.Out == nil && len(operands) > 1 {
		c.PrintUnknown()
		return shell.Undecided
	}
	out := c.Out
	if quiet := *c.Command; out == nil || o.has("q") {
		quiet.Out = new(value.Builder)
		c.Command = &quiet
	}
	var re *regexp.Regexp
	lines, ok := c.lines(operands[1:])
	if expression := operands[0].String(); ok && len(operands) <= 2 {
		if o.has("F") {
			expression = regexp.QuoteMeta(expression)
		}
		re = c.regexp(expression, o.has("E", "F"), o.has("i"))
	}
	if re == nil {
		c.PrintUnknown()
		return shell.Undecided
	}
	found := false
	for _, line := range lines {
		if re.MatchString(line.String()) == o.has("v") {
			continue
		}
		if found = true; !o.has("o") {
			c.Println(line)
			continue
		}
		for _, match := range re.FindAllStringIndex(line.String(), -1) {
			c.Println(line.Slice(match[0], match[1]))
		}
	}
	return shell.StatusOf(value.TruthOf(found))
}

// regexp compiles a POSIX pattern. In a basic one, a backslash gives (){}+?|
// their meaning and does not take it away.
func (c call) regexp(expression string, extended, ignoreCase bool) *regexp.Regexp {
	var b strings.Builder
	if ignoreCase {
		b.WriteString("(?i)")
	}
	for i := 0; i < len(expression); i++ {
		escaped := expression[i] == '\\' && i+1 < len(expression)
		if escaped {
			i++
		}
		char := expression[i]
		// A $ anchors only at the end, so ${NAME} is plain text.
		if !extended && (strings.IndexByte("(){}+?|", char) >= 0 || char == '$' && !escaped && i+1 < len(expression) && expression[i+1] != '\\') {
			escaped = !escaped
		}
		if escaped {
			b.WriteByte('\\')
		}
		b.WriteByte(char)
	}
	return c.machine.Regexp(b.String(), c.At)
}
