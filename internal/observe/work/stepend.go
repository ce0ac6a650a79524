package work

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// leftover is a matrix value that a step's shell keeps as its folder or in a variable, and never uses.
// Each step has a shell of its own, so the value ends with the step.
type leftover struct {
	value value.Text
	at    source.Span
	// variable is "" for a folder.
	variable string
	exported bool
	// missedAt is a later step that reads the variable.
	missedAt source.Span
}

// leftoverOf picks a cd or an assignment of which the rest of its step's text makes no use.
func (l *Library) leftoverOf(b *world.Builtin) (left leftover, is bool) {
	script := b.Step.Run
	if !world.Names("= cd pushd").Has(b.Name) || script == nil || !script.Inner().Contains(b.At) {
		return left, false
	}
	rest := source.Span{File: b.At.File, Start: b.At.Start, End: script.Inner().End}
	left = leftover{value: b.Operands[len(b.Operands)-1], at: rest.FirstLine()}
	if b.Name != world.Assignment {
		return left, lastStatement().MatchString(rest.Text())
	}
	left.variable, left.exported = b.Operands[0].String(), strings.HasPrefix(rest.Text(), "export ")
	mentions := func() bool { return isMentioned(left.variable, script.Text) }
	return left, !l.mentioned.Get(scriptVariable{script, left.variable}, mentions)
}

type scriptVariable struct {
	script *source.Node
	name   string
}

var (
	lastStatement = regex.Lazy(`^(?:\$\{\{.*?\}\}|[^\n;&|])*(?:\s+(?:#.*|pwd|fi))*\s*$`)
	printingLine  = regex.Lazy(`^\s*(?:#|echo\s[^>|]*$)`)
	nameOrSetting = regex.Lazy(`\$\{\{.*?\}\}|\w+=?`)
)

// isMentioned reports whether a script names a variable, other than to set or print it.
func isMentioned(variable, script string) bool {
	for line := range strings.Lines(script) {
		if !strings.Contains(line, variable) || printingLine().MatchString(line) {
			continue
		}
		if strings.Contains(line, "$"+variable) || slices.Contains(nameOrSetting().FindAllString(line, -1), variable) {
			return true
		}
	}
	return false
}

// use notes that the running step has gone on to use a key's value.
func (o *Observer) use(key string) {
	o.unused = slices.DeleteFunc(o.unused, func(left leftover) bool { return left.value.Key() == key })
}

// missLeftovers notes the variables that a step reads, though an earlier step's shell took them with it.
func (o *Observer) missLeftovers(e *world.StepStarted) {
	script := e.Step.Run.String()
	for i, left := range o.leftovers {
		if left.variable == "" || left.missedAt.File != nil || e.Env.Has(left.variable) {
			continue
		}
		reads := strings.Contains(script, "$"+left.variable) || strings.Contains(script, "${"+left.variable)
		if reads && isMentioned(left.variable, script) && !strings.Contains(script, left.variable+"=") {
			o.leftovers[i].missedAt = e.At
		}
	}
}

// loseLeftovers turns into losses those that a later step misses, and those whose values do nothing else.
func (o *Observer) loseLeftovers() {
	for _, left := range o.leftovers {
		purposes := Work
		if left.variable != "" && !left.exported {
			purposes |= Choice
		}
		idle := !o.facts.FlowOf(left.value.Key()).Has(purposes)
		if idle || left.missedAt.File != nil {
			o.facts.Lose(left.loss(idle))
		}
	}
}

func (left leftover) loss(idle bool) world.Loss {
	loss := world.Loss{Value: left.value, At: left.at, Proved: idle, By: left.missedAt, ByLabel: "a later step reads it"}
	if left.variable == "" {
		loss.Why = "a change of folder ends with its step"
		loss.Effect = "the later steps start in the workspace again"
		loss.Cure = "give the steps that need the folder a `working-directory`"
		return loss
	}
	loss.Why = fmt.Sprintf("the variable %s ends with its step, where nothing reads it", left.variable)
	loss.Effect = "the later steps do not have it"
	loss.Cure = fmt.Sprintf("set %s under the job's `env`", left.variable)
	if !left.exported {
		loss.Effect = "it is not exported, so neither this step's programs nor the later steps have it"
	}
	return loss
}
