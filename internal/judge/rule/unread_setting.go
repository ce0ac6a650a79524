package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var (
	variableName    = regex.Lazy(`^[A-Z][A-Z0-9_]+$`)
	variableSetting = regex.Lazy(`^([A-Z][A-Z0-9_]+)=`)
)

// unreadSetting reports, for unused-key, a key that nothing reads and that is named as a variable or an input.
func (p *pass) unreadSetting(s *survey, key *surveyedKey) {
	leg := s.legThatSets(key)
	if leg == nil || key.axis != nil && len(key.axis.Values) > 1 {
		return
	}
	own := key.values[leg].Text.String()
	f := Finding{
		Span: key.place(s.job, leg), Value: s.job.ID + " " + key.path, standsAlone: true,
		Message: fmt.Sprintf("nothing in the job reads matrix.%s", key.path),
	}
	inEnv := knowledge.HasWord(key.root(), "env", "environment")
	fixed := fixedVariable(s.job, key.name)
	isVariable := variableName().MatchString(key.name) && !knowledge.NamesNote(key.name)
	input := unsetInput(key, leg)
	switch setting := variableSetting().FindStringSubmatch(own); {
	case inEnv && setting != nil && key.path == key.root():
		f.Effect = fmt.Sprintf("a matrix key sets no variable, so the job runs without %s", setting[1])
		f.Advice = fmt.Sprintf("put `env ${{ matrix.%s }}` before the command that needs it", key.path)
	case isVariable && (inEnv || fixed != nil || s.copiesVariables(key)):
		f.Effect = fmt.Sprintf("a matrix key sets no variable, so the job runs without %s=%s", key.name, own)
		f.Advice = fmt.Sprintf("write `%s: ${{ matrix.%s }}` under `env`", key.name, key.path)
		if fixed != nil {
			f.Related = []Related{{"the variable is fixed", fixed.Span}}
		}
	case input.name != "" && key.axis == nil:
		f.Effect = fmt.Sprintf("the input %s is left out, so it is not %s", input.name, quote(own))
		f.Advice = fmt.Sprintf("add `%s: ${{ matrix.%s }}` under `with`", input.name, key.path)
		f.Related = []Related{{"the input is left out", input.uses}}
	default:
		return
	}
	readInComment := strings.Contains(s.job.Node.Span.Text(), "matrix."+key.path)
	if readInComment || p.servesOtherJob(s.job, key) {
		return
	}
	f.causes = s.causesOf(idleKey{key: key, legs: []*plan.Leg{leg}})
	lacks := func(leg *plan.Leg) bool { return key.values[leg].Kind == value.Null }
	p.report(s.job, f, slices.DeleteFunc(slices.Clone(s.legs), lacks)...)
}

// namesOwnProcessor reports whether a value names the processor that a leg's runner has anyway.
func namesOwnProcessor(leg *plan.Leg, text string) bool {
	named := knowledge.ProcessorsIn(text)
	// As an input, x86 asks for 32 bits.
	return len(named) == 1 && named[0].Runner == leg.Machine.Arch && text != "x86"
}

// legThatSets returns the first leg whose value of a key asks for something that the job does not do anyway.
func (s *survey) legThatSets(key *surveyedKey) *plan.Leg {
	fixed := fixedVariable(s.job, key.name).String()
	for _, leg := range s.legs {
		v := key.values[leg]
		text := v.Text.String()
		isOff := knowledge.IsPlainValue(text) || text == "0"
		holdsAnyway := text == "" || text == fixed || isOff && fixed == "" || namesOwnProcessor(leg, text)
		if v.IsScalar() && v.Text.Known() && !holdsAnyway {
			return leg
		}
	}
	return nil
}

// fixedVariable returns the value that a job's, a step's or the workflow's env gives a variable, or nil.
func fixedVariable(job *plan.Job, name string) *source.Node {
	scopes := []*source.Node{job.Node.Get("env"), job.Workflow.Root.Get("env")}
	for _, step := range job.Steps {
		scopes = append(scopes, step.Env)
	}
	for _, env := range scopes {
		if written := env.Get(name); written != nil {
			return written
		}
	}
	return nil
}

// copiesVariables reports whether the job copies other keys of the same entries into variables of their own names.
func (s *survey) copiesVariables(key *surveyedKey) bool {
	prefix := strings.TrimSuffix(key.path, key.name)
	return slices.ContainsFunc(s.job.Reads(), func(r plan.Read) bool { return r.Parent == "env" && r.Path() == prefix+r.Key })
}
