package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var deadCondition = &Rule{
	ID: "dead-condition", Severity: Warning,
	Summary: "a step whose `if` is false in every job of the matrix",
	Doc: "Such a step never runs, and nobody notices because a skipped step does not fail. It happens when a matrix value is renamed or dropped. It also happens when the value `true` is compared with the text `'true'`.\n\n" +
		"The rule applies only where the matrix alone makes the condition false. It leaves alone a switch that is off in every job, such as `debug: [false]`.\n\n" +
		"Three kinds of step are meant not to run, and are left alone too. One only prints a message and fails. Another runs for any value but the only one that the key has. The third waits for a pre-release, or for a version newer than all in the matrix, and another step has the opposite test.\n\n" +
		"It also leaves alone a test for a value that is commented out in the matrix, as in `# - windows-2025`. A sentence in a comment that only mentions the value does not count.",
	Wrong: `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-24.04, windows-2025]
  steps:
    - if: matrix.os == 'ubuntu-latest'
      run: npm run coverage`,
	Right: `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-24.04, windows-2025]
  steps:
    - if: matrix.os == 'ubuntu-24.04'
      run: npm run coverage`,
	run: func(p *pass) {
		// A step that an anchor shares may run in another job.
		alive := map[*expr.Template]bool{}
		// A job copied from another, with an axis cut down to one value, keeps its steps.
		aliveText := map[string]bool{}
		var dead []deadStep
		for _, job := range p.Jobs {
			var previous *expr.Template
			for _, read := range job.Reads() {
				if read.Key != "if" || read.Step == nil || read.Parent == "with" || read.Parent == "env" || read.Template == previous {
					continue
				}
				if previous = read.Template; job.Matrix != nil && job.Settled() && neverHolds(job, read.Template.Whole()) {
					dead = append(dead, deadStep{job, read})
				} else {
					alive[read.Template] = true
					if whole := read.Template.Whole(); whole != nil {
						aliveText[whole.Source()] = true
					}
				}
			}
		}
		for _, d := range dead {
			copied := len(shown(valuesAt(d.job.Legs, d.read.Path()))) == 1 && aliveText[d.read.Template.Whole().Source()]
			if f, ok := d.finding(); ok && !alive[d.read.Template] && !copied {
				p.report(d.job, f)
			}
		}
	},
}

type deadStep struct {
	job  *plan.Job
	read plan.Read
}

func truthWith(matrix value.Value, e *expr.Expr) value.Truth {
	return new(expr.Engine).Expr(e, func(name string) value.Value {
		if name == "matrix" {
			return matrix
		}
		return value.Anything()
	}).Truth()
}

// neverHolds reports whether the matrix alone makes an expression false in every leg.
func neverHolds(job *plan.Job, e *expr.Expr) bool {
	return e != nil && !slices.ContainsFunc(job.Legs, func(leg *plan.Leg) bool { return truthWith(leg.Matrix, e) != value.No }) &&
		truthWith(value.Anything(), e) != value.No
}

func (d deadStep) finding() (Finding, bool) {
	whole := d.read.Template.Whole()
	culprit := whole
	if i := slices.IndexFunc(whole.Args, func(e *expr.Expr) bool { return whole.Op == expr.And && neverHolds(d.job, e) }); i >= 0 {
		culprit = whole.Args[i]
	}
	f := Finding{
		Span: culprit.Span(), Message: fmt.Sprintf("`%s` is false in every job", strings.Join(strings.Fields(culprit.Source()), " ")),
		Effect: "the step never runs", Advice: "test for a combination that the matrix has, or remove the step", causes: []source.Span{culprit.Span()},
	}
	var values []value.Value
	var literals []*expr.Expr
	key, disabled := "", false
	culprit.Walk(func(e *expr.Expr) bool {
		context, keys, isPath := e.Path()
		if isPath && context == "matrix" && len(keys) > 0 {
			key = plan.Read{Read: expr.Read{Keys: keys}}.Path()
			values = append(values, valuesAt(d.job.Legs, key)...)
			disabled = disabled || commentedOut(d.job, keys[len(keys)-1].Value.Text.String()) && !slices.ContainsFunc(values, func(v value.Value) bool { return v.Kind != value.Null })
		} else if e.Op == expr.Literal {
			literals, disabled = append(literals, e), disabled || commentedOut(d.job, e.Value.Text.String()) || e.Value.Kind == value.Number && commentedOut(d.job, e.Source())
		} else if e.Op == expr.Call && len(e.Args) == 2 && e.Args[1].Op == expr.Literal {
			// startsWith and its kin test for a part of a value.
			part := e.Args[1].Value.Text.String()
			disabled = disabled || part != "" && slices.ContainsFunc(switchedOff(d.job, part), func(text string) bool { return strings.Contains(text, part) })
		}
		return !isPath
	})
	f.causes = append(f.causes, placesOf(values...)...)
	// An entry may hold the value under a misspelt key, which unused-key reports.
	for _, entry := range d.job.Matrix.Include {
		if slices.ContainsFunc(entry.Fields, func(field value.Field) bool {
			return slices.ContainsFunc(literals, func(e *expr.Expr) bool { return e.Value.Text.String() == field.Value.Text.String() })
		}) {
			f.causes = append(f.causes, entry.At)
		}
	}
	isText := func(e *expr.Expr) bool { return e.Value.Kind == value.String }
	isSwitch := !slices.ContainsFunc(values, func(v value.Value) bool {
		return v.Text.Len() > 0 && v.Text.String() != "false" && v.Text.String() != values[0].Text.String()
	}) &&
		len(values) > 0 && slices.Contains([]string{"", "true", "false", "on", "off", "0"}, strings.ToLower(values[0].Text.String()))
	boolAsText := slices.ContainsFunc(values, func(v value.Value) bool {
		return v.Kind == value.Bool && slices.ContainsFunc(literals, func(e *expr.Expr) bool { return isText(e) && e.Value.Text.String() == v.Text.String() })
	})
	if culprit.Op == expr.Compare && len(literals) == 1 {
		d.advise(&f, key, literals[0], values, boolAsText)
	}
	// `!= 'stable'` beside the one value stable waits for the day when a second is added.
	awaitsAnother := len(shown(values)) == 1 && len(literals) == 1 && culprit.Op == expr.Compare && expr.Equal(values[0], literals[0].Value) == value.Yes
	disabled = disabled || awaitsAnother || len(literals) == 1 && d.awaitsNext(key, literals[0], values) || refuses(d.read.Step)
	return f, !disabled && (!isSwitch || boolAsText) && (whole.Op != expr.And || !d.isRowOfTable())
}

var preRelease = regexp.MustCompile(`(?i)(^|[-.\d])(dev|nightly|alpha|beta|rc|preview|snapshot)$`)

// awaitsNext reports whether a step is the arm of a choice that is kept for the next
// release, while the other arm does the work in every job.
func (d deadStep) awaitsNext(key string, literal *expr.Expr, values []value.Value) bool {
	text := literal.Value.Text.String()
	next, isVersion := version.Parse(text)
	newest := isVersion && !slices.ContainsFunc(values, func(v value.Value) bool {
		have, ok := version.Parse(v.Text.String())
		return !ok || have.Compare(next) >= 0 || next.Within(have.Numbers)
	})
	// A value that has the word in another place or case is the one that was meant.
	early := preRelease.MatchString(text) && !slices.ContainsFunc(values, func(v value.Value) bool {
		return strings.Contains(strings.ToLower(v.Text.String()), strings.ToLower(preRelease.FindStringSubmatch(text)[2]))
	})
	return (newest || early) && slices.ContainsFunc(d.job.Reads(), func(r plan.Read) bool {
		test := r.Read.Parent
		return r.Key == "if" && r.Path() == key && test != nil && r.Template.Whole() != nil &&
			slices.ContainsFunc(test.Args, func(e *expr.Expr) bool { return e.Source() == literal.Source() }) &&
			!slices.ContainsFunc(d.job.Legs, func(leg *plan.Leg) bool { return truthWith(leg.Matrix, r.Template.Whole()) != value.Yes })
	})
}

var (
	printsOnly = regexp.MustCompile(`^\s*(#.*|(echo|printf|Write-Host|Write-Error)\s([^>|;&` + "`" + `]|>&2)*)?$`)
	fails      = regexp.MustCompile(`(^|[\n;]|&&)\s*(exit [1-9]\d*|false)\s*$`)
)

// refuses reports whether a step only says something and fails. Such a step is meant never
// to run, like the one for manual builds in GitHub's template for CodeQL.
func refuses(step *source.Node) bool {
	script := strings.ReplaceAll(step.Get("run").String(), "\\\n", " ")
	end := fails.FindStringIndex(script)
	return end != nil && !slices.ContainsFunc(strings.Split(script[:end[0]], "\n"), func(line string) bool { return !printsOnly.MatchString(line) })
}

// advise says what a comparison of one key with one literal should be.
func (d deadStep) advise(f *Finding, key string, literal *expr.Expr, values []value.Value, boolAsText bool) {
	values = slices.DeleteFunc(values, func(v value.Value) bool { return v.Kind == value.Null })
	if len(values) > 0 {
		f.Advice = fmt.Sprintf("test for a value that matrix.%s has (%s), or remove the step", key, either(shown(values)))
	}
	if boolAsText {
		f.Span, f.Suggestion = literal.Span(), literal.Value.Text.String()
		f.Advice = fmt.Sprintf("write %s without quotes, because a boolean never equals a string", f.Suggestion)
	} else if nearest := nearestValue(literal.Value, &plan.Axis{Values: values}); nearest != "" && literal.Value.Where().Text() == literal.Value.Text.String() {
		f.Span, f.Suggestion, f.Advice = literal.Value.Where(), nearest, fmt.Sprintf("did you mean %s?", nearest)
		if !runner.IsHosted(nearest) {
			f.Advice += " If that is the misspelt one, correct it in the matrix"
		}
	}
	f.Value = d.job.ID + " " + f.Message
}

// isRowOfTable reports whether other steps test the same keys in the same way. They
// are then a table of all combinations, and one that is not in the matrix does no harm.
func (d deadStep) isRowOfTable() bool {
	form := func(t *expr.Template) string { return stringLiteral.ReplaceAllString(t.Whole().Source(), "") }
	rows := map[*expr.Template]bool{}
	for _, read := range d.job.Reads() {
		if read.Key == "if" && read.Template.Whole() != nil && form(read.Template) == form(d.read.Template) {
			rows[read.Template] = true
		}
	}
	return len(rows) > 2
}

var stringLiteral = regexp.MustCompile(`'[^']*'`)
