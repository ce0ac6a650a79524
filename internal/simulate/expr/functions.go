package expr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

type function struct {
	least, most int
	run         func(args []value.Value) (value.Value, error)
}

const manyArgs = 255

var functions = map[string]function{
	"contains":   {2, 2, contains},
	"startswith": {2, 2, startsWith},
	"endswith":   {2, 2, textTest("endswith", strings.HasSuffix)},
	"format":     {1, manyArgs, format},
	"join":       {1, 2, join},
	"tojson":     {1, 1, toJSON},
	"fromjson":   {1, 1, fromJSON},
	"case":       {3, manyArgs, nil},
	"hashfiles":  {1, manyArgs, constant(value.Anything())},
	"always":     {0, 0, constant(value.OfBool(true))},
	// These depend on how the job has gone so far.
	"success":   {0, manyArgs, nil},
	"failure":   {0, manyArgs, nil},
	"cancelled": {0, 0, nil},
}

// Status is the name under which a Scope is asked for the job's status:
// "success", "failure" or an unknown. No expression can name it.
const Status = "(status)"

func (ev *evaluator) call(e *Expr) value.Value {
	run := functions[e.Name].run
	if e.Name == "case" {
		return ev.choose(e.Args)
	}
	if run == nil {
		return answer(Equal(ev.Scope(Status), value.OfString(e.Name)), e.Name, value.Anything())
	}
	args := make([]value.Value, len(e.Args))
	held := 0
	for i, arg := range e.Args {
		args[i] = ev.eval(arg)
		// GitHub counts all operands together, at two bytes a character.
		held += 2 * args[i].Text.Len()
		if held > limit.Growth.Max {
			return ev.overflow()
		}
	}
	v, err := run(args)
	switch {
	case err != nil:
		return ev.fail(err)
	case v.Text.Overflowed():
		return ev.overflow()
	}
	return v
}

func (ev *evaluator) overflow() value.Value {
	ev.Overflowed = true
	return ev.fail(errTooCostly)
}

// choose is case(). Where a test is undecided, the result derives from every arm that may be taken.
func (ev *evaluator) choose(args []*Expr) value.Value {
	var open []value.Value
	for ; len(args) > 1; args = args[2:] {
		predicate := ev.eval(args[0])
		if predicate.Kind != value.Bool && predicate.Kind != value.Unknown {
			return ev.fail(errors.New("case predicate must evaluate to a boolean value"))
		}
		if predicate.Truth() == value.Yes {
			args = args[1:]
			break
		}
		if predicate.Truth() == value.Maybe {
			open = append(open, predicate, ev.eval(args[1]))
		}
	}
	taken := ev.eval(args[0])
	if len(open) == 0 {
		return taken
	}
	return derived("case", append(open, taken)...)
}

func constant(v value.Value) func([]value.Value) (value.Value, error) {
	return func([]value.Value) (value.Value, error) { return v, nil }
}

func textTest(name string, test func(s, part string) bool) func([]value.Value) (value.Value, error) {
	return func(args []value.Value) (value.Value, error) {
		if !args[0].Text.Known() || !args[1].Text.Known() {
			return derived(name, args...), nil
		}
		return value.OfBool(args[0].IsScalar() && args[1].IsScalar() && test(fold(args[0]), fold(args[1]))), nil
	}
}

// startsWith can often answer for a text whose beginning is known, such as a ref under refs/tags/.
func startsWith(args []value.Value) (value.Value, error) {
	beginning, _, open := strings.Cut(fold(args[0]), value.Hole)
	if open && args[0].Kind == value.String && args[1].IsScalar() && args[1].Text.Known() {
		prefix := fold(args[1])
		if strings.HasPrefix(beginning, prefix) || !strings.HasPrefix(prefix, beginning) {
			return value.OfBool(strings.HasPrefix(beginning, prefix)), nil
		}
	}
	return textTest("startswith", strings.HasPrefix)(args)
}

func contains(args []value.Value) (value.Value, error) {
	if args[0].Kind != value.Array {
		return textTest("contains", strings.Contains)(args)
	}
	found := value.No
	for _, item := range args[0].Items {
		found = found.Or(Equal(item, args[1]))
	}
	return answer(found, "contains", args...), nil
}

func format(args []value.Value) (value.Value, error) {
	template := args[0].Text
	if !template.Known() {
		return derived("format", args...), nil
	}
	var b value.Builder
	s, at := template.String(), 0
	for {
		brace := strings.IndexAny(s[at:], "{}")
		if brace < 0 {
			b.Add(template.From(at))
			return value.OfText(b.Text()), nil
		}
		brace += at
		b.Add(template.Slice(at, brace))
		if brace+1 < len(s) && s[brace+1] == s[brace] {
			b.Add(template.Slice(brace, brace+1))
			at = brace + 2
			continue
		}
		digits, _, closed := strings.Cut(s[brace+1:], "}")
		index, err := strconv.ParseUint(digits, 10, 8)
		if s[brace] == '}' || !closed || err != nil {
			return value.Value{}, fmt.Errorf("the following format string is invalid: %s", s)
		}
		if int(index) >= len(args)-1 {
			return value.Value{}, fmt.Errorf("the following format string references more arguments than were supplied: %s", s)
		}
		b.Add(args[index+1].Text)
		at = brace + len(digits) + 2
	}
}

func join(args []value.Value) (value.Value, error) {
	switch args[0].Kind {
	case value.Unknown:
		return derived("join", args...), nil
	case value.Object:
		return value.OfString(""), nil
	case value.Array:
	default:
		return value.OfText(args[0].Text), nil
	}
	separator := value.Plain(",")
	if len(args) > 1 && args[1].Collection == nil {
		separator = args[1].Text
	}
	var b value.Builder
	for i, item := range args[0].Items {
		if i > 0 {
			b.Add(separator)
		}
		b.Add(item.Text)
	}
	return value.OfText(b.Text()), nil
}

func toJSON(args []value.Value) (value.Value, error) { return value.OfText(args[0].JSON("  ")), nil }

func fromJSON(args []value.Value) (value.Value, error) {
	text := args[0].Text
	v, err := value.FromJSON(text)
	if err != nil && !strings.Contains(text.String(), `"`) {
		// GitHub's reader also takes single quotes, and workflows rely on it.
		v, err = value.FromJSON(text.Mapped(func(s string) string { return strings.ReplaceAll(s, "'", `"`) }))
	}
	// An unknown inside a list may itself hold quotes and commas, but rarely does.
	if err != nil && !text.Known() {
		return derived("fromjson", args...), nil
	}
	if text.Assumed() {
		v = v.Assume()
	}
	return v, err
}
