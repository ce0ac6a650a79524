package rule

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// need is how much a job depends on a key having a value.
type need uint8

const (
	// unread is for a key that is tested first, has a fallback or only names the job.
	unread need = iota
	// taken is for a key that is passed on as it is, where empty may mean "the default".
	taken
	// required is for a key that stands where empty makes no sense.
	required
)

// needOf returns how much a leg needs a key, and the read that shows it.
func needOf(leg *plan.Leg, key string) (most need, at plan.Read) {
	for _, read := range leg.Job.Reads() {
		if len(read.Keys) == 0 || !read.Touches(key) || read.IsLabel() || read.IsGuarded() || mayBeSkipped(leg, read) {
			continue
		}
		if own := needAt(read); own > most {
			most, at = own, read
		}
	}
	return most, at
}

// mayBeSkipped reports whether a step's `if` keeps the leg from a read, or may.
func mayBeSkipped(leg *plan.Leg, read plan.Read) bool {
	written := read.Step.Get("if")
	if written == nil {
		return false
	}
	condition := expr.Cache{}.Condition(written).Whole()
	if condition == nil {
		return true
	}
	// These may carry a matrix value in ways that are not followed here.
	indirect := false
	v := new(expr.Engine).Expr(condition, func(name string) value.Value {
		switch name {
		case "matrix":
			return leg.Matrix
		case "runner":
			if leg.Machine.OS != "" {
				return value.Open(value.UnknownKey, value.Field{Key: "os", Value: value.OfString(leg.Machine.OS)})
			}
		}
		return value.Anything()
	})
	condition.Walk(func(e *expr.Expr) bool {
		indirect = indirect || e.Op == expr.Context && slices.Contains([]string{"env", "steps", "runner", "strategy"}, e.Name)
		return true
	})
	return v.Truth() == value.No || v.Truth() == value.Maybe && indirect
}

var (
	namesVersion = regex.Lazy(`(?i)(^|[-_])version$|^toolchain$`)
	// What stands before an operand: an option that is waiting for it, or a part of a path or a pin.
	beforeOperand = regex.Lazy(`(\s--[a-z][\w-]*[ =]|\s-[a-zA-Z] |\s(install|add|cd|pull|checkout) |\w(==|@|:)|/)["']?$`)
	onlyPrinted   = regex.Lazy(`^\s*(#|(echo|printf|Write-Host)\s[^>|]*$)`)
	shellTest     = regex.Lazy(`(^|[\s;(])(if|elif|case|test|for|\[\[?)[\s(]`)
)

func needAt(read plan.Read) need {
	switch before, after := around(read); {
	case read.Section == "runs-on", read.Parent == "with" && namesVersion().MatchString(read.Key) && before+after == "":
		return required
	case read.OnlyNames() || read.Key == "continue-on-error" || read.Section == "strategy":
		return unread
	case read.Key != "run":
		return taken
	case onlyPrinted().MatchString(before+after) || shellTest().MatchString(before):
		return unread
	case beforeOperand().MatchString(before) && (after == "" || strings.ContainsAny(after[:1], ` "'/`)),
		strings.HasSuffix(before, ` "`) && strings.HasPrefix(after, `"`):
		return required
	}
	return taken
}

// around returns the text that stands before and after a read's ${{ }}, on its line.
// Another expression counts as a word.
func around(read plan.Read) (before, after string) {
	passed := false
	for _, segment := range read.Template.Segments {
		text := segment.Text.String()
		if segment.Dynamic {
			text = "x"
		}
		switch {
		case segment.Expr != nil && !passed && segment.Expr.Span().Contains(read.Expr.Span()):
			passed = true
		case passed:
			if line, _, ends := strings.Cut(text, "\n"); ends {
				return before, after + line
			}
			after += text
		default:
			before += text
			before = before[strings.LastIndexByte(before, '\n')+1:]
		}
	}
	return before, after
}

// mayBeEmpty reports whether the workflow shows that a job can do without a key: its
// name or values are those of an addition, or it is tested for being empty.
func mayBeEmpty(job *plan.Job, key string, values []value.Value) bool {
	isSwitch := func(v value.Value) bool { return v.Text.Len() == 0 || v.Kind == value.Bool }
	standsAlone := func(v value.Value) bool { return !addonValue().MatchString(v.Text.String()) }
	return knowledge.NamesAddition(key) || slices.ContainsFunc(values, isSwitch) || !slices.ContainsFunc(values, standsAlone) ||
		slices.ContainsFunc(job.Reads(), func(r plan.Read) bool { return len(r.Keys) > 0 && r.Touches(key) && testsForEmpty(job, r) })
}

var (
	addonValue = regex.Lazy(`^([-.,\[+ ]|[A-Z_]+=|(true|false)$)`)
	// What stands before and after a word that the shell tests for being empty.
	beforeEmptyTest = regex.Lazy(`(\s-[nz]|\[|(^|[\s;(&|])test|\bfor \w+ in)\s+["']?$`)
	afterComparison = regex.Lazy(`^["']?\s+(!=|==?)\s+(""|'')?`)
)

func testsForEmpty(job *plan.Job, read plan.Read) bool {
	switch parent := read.Read.Parent; {
	case read.IsLabel():
		return false
	case parent != nil && parent.Op == expr.Compare:
		return comparesWithEmpty(parent)
	case parent != nil:
		return parent.Op != expr.Call
	case read.Parent == "env":
		return testsVariable(job, read.Key)
	}
	before, after := around(read)
	if compared := afterComparison().FindStringSubmatch(after); read.Key == "run" && compared != nil {
		return compared[2] != ""
	}
	return read.Key == "if" || read.Key == "run" && beforeEmptyTest().MatchString(before)
}

// testsVariable reports whether a step tests an environment variable, or gives it a default.
func testsVariable(job *plan.Job, name string) bool {
	for _, step := range job.Steps {
		if strings.Contains(step.If.String(), "env."+name) {
			return true
		}
		for line := range strings.Lines(step.Run.String()) {
			before, after, found := strings.Cut(line, name)
			hasDefault := strings.HasSuffix(before, "${") && strings.IndexAny(after, ":-+") == 0
			if found && (hasDefault || shellTest().MatchString(before)) {
				return true
			}
		}
	}
	return false
}

// isOnlyPrinted reports whether a read stands in a script's comment, or in text that only goes to the log.
func isOnlyPrinted(read plan.Read) bool {
	if read.Key != "run" {
		return false
	}
	before, after := around(read)
	runsMore := strings.ContainsAny(before+after, "`;&") || strings.Contains(before, "$(")
	return onlyPrinted().MatchString(before+after) && !runsMore && !strings.Contains(before, "::set-")
}

func comparesWithEmpty(comparison *expr.Expr) bool {
	isEmpty := func(e *expr.Expr) bool { return e.Op == expr.Literal && e.Value.Text.Len() == 0 }
	return slices.ContainsFunc(comparison.Args, isEmpty)
}

var (
	beforeAssigned = regex.Lazy(`(^|\s)[A-Z][A-Z0-9_]*=["']?$`)
	beforeOutput   = regex.Lazy(`>\s*["']?[\w./-]*[\w.-]$`)
)

// isWholeVariable reports whether a read is all of a variable's value.
func isWholeVariable(read plan.Read) bool {
	before, after := around(read)
	if read.Key == "run" {
		return beforeAssigned().MatchString(before) && (after == "" || strings.ContainsAny(after[:1], ` "'`))
	}
	return read.Parent == "env" && before+after == ""
}

// namesOutput reports whether a read is a part of the name of a file to which a script sends a command's output.
func namesOutput(read plan.Read) bool {
	before, _ := around(read)
	return read.Key == "run" && beforeOutput().MatchString(before)
}
