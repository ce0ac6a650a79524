package powershell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// These are the habits of bash by which a script for PowerShell loses a matrix value.

const useBash = ", or give the step `shell: bash`"

// runnerFiles are the variables that name the files through which a step speaks to later ones.
const runnerFiles world.Names = "github_env github_output github_path"

// noteMisread notes a variable of the environment that is read as one of PowerShell's own.
func (sh *shell) noteMisread(v variable) {
	meant := sh.getenv(v.spelling).Text
	if meant.Key() == "" || meant.Len() == 0 {
		return
	}
	sh.misreads = append(sh.misreads, world.Loss{
		Value: meant, At: sh.placeOf(v.text),
		Why:    fmt.Sprintf("PowerShell runs this step, and there %s is not the environment variable", v.text.String()),
		Effect: "it is empty",
		Cure:   "write $env:" + v.spelling + useBash,
	})
}

// namesReport reports whether the last argument, or else the option before it, is about a log or a report.
func namesReport(args []value.Text) bool {
	own, _, hasValue := strings.Cut(args[len(args)-1].String(), "=")
	if !hasValue && len(args) > 1 && strings.HasPrefix(args[len(args)-2].String(), "-") {
		own = args[len(args)-2].String()
	} else if !hasValue {
		return false
	}
	return knowledge.HasWord(own, "log", "logger", "logfile", "report", "results", "junit", "junitxml", "title")
}

// reportMisreads reports what has been misread since the last call. It is called once
// that has gone to something that matters, so text that is only printed is left out.
func (sh *shell) reportMisreads() {
	for _, loss := range sh.misreads {
		sh.lose(loss)
	}
	sh.misreads = nil
}

func (sh *shell) lose(loss world.Loss) {
	if loss.Value.Key() != "" {
		sh.Emit(&world.ValueLost{Site: *sh.here(), Loss: loss})
	}
}

// reportLostWrite reports output that is sent to $GITHUB_ENV or its like, and so goes nowhere.
func (sh *shell) reportLostWrite(target expression, content value.Text) {
	if quoted, isString := target.(template); isString {
		target = quoted[len(quoted)-1]
	}
	v, isVariable := target.(variable)
	if !isVariable || v.isEnv || !runnerFiles.Has(v.name) {
		return
	}
	for _, misread := range sh.misreads {
		content = value.Concat(content, misread.Value)
	}
	sh.misreads = nil
	sh.lose(world.Loss{
		Value: content, At: sh.placeOf(v.text),
		Why:    fmt.Sprintf("PowerShell runs this step, and there %s is empty", v.text.String()),
		Effect: "nothing is written, and later steps do not get the value",
		Cure:   "write $env:" + v.spelling + useBash,
	})
}

var unexpanded = regex.Lazy(`^-[^:$"']*\$(?i:env):(\w+)$`)

// reportUnexpanded reports a word such as -DMODE=$env:MODE, which a program gets just as it is written.
func (sh *shell) reportUnexpanded(word expression, got value.Text) {
	parts, isTemplate := word.(template)
	if !isTemplate {
		return
	}
	_, isParameter := parts[0].(parameter)
	groups := unexpanded().FindStringSubmatch(got.String())
	if !isParameter || groups == nil {
		return
	}
	sh.lose(world.Loss{
		Value: sh.getenv(groups[1]).Text, At: sh.placeOf(got), Proved: true,
		Why:    "PowerShell expands no variable in a bare word that starts with one dash",
		Effect: fmt.Sprintf("the program gets the text $env:%s", groups[1]),
		Cure:   fmt.Sprintf(`write "%s"`, got.Display()),
	})
}

// reportLastSettings reports the variables of the environment that a script sets when it has nothing left to run.
func (sh *shell) reportLastSettings(script []statement) {
	for _, s := range slices.Backward(script) {
		a, assigns := s.form.(*assignment)
		if !assigns || !a.target.isEnv || sh.ended || (group{a.source}).loneExpression() == nil {
			return
		}
		sh.lose(world.Loss{
			Value: sh.getenv(a.target.spelling).Text, At: sh.placeOf(a.target.text),
			Why:    fmt.Sprintf("the variable %s ends with its step, where nothing reads it", a.target.spelling),
			Effect: "the later steps do not have it",
			Cure:   fmt.Sprintf("set %s under the job's `env`", a.target.spelling),
		})
	}
}

var bashSetting = regex.Lazy(`^(?:export +)?(\w+)=\S*`)

// reportBashSetting reports `export X=1` and `X=1 program`, for which PowerShell finds no command.
func (sh *shell) reportBashSetting(command value.Text) {
	groups := bashSetting().FindStringSubmatch(command.String())
	if groups == nil {
		return
	}
	setting := command.Slice(0, len(groups[0]))
	sh.lose(world.Loss{
		Value: setting, At: sh.placeOf(setting), Proved: true,
		Why:    "PowerShell runs this step, and takes this for the name of a command",
		Effect: "the step fails",
		Cure:   fmt.Sprintf("set %s under `env`%s", groups[1], useBash),
	})
}
