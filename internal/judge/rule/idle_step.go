package rule

import (
	"slices"
	"strings"
	"unicode"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// GitHub's template for CodeQL keeps this step for the day when a compiled language is added.
const codeQLAutobuild = "github/codeql-action/autobuild@"

// isMeantNotToRun reports whether the workflow shows that a dead step is idle on purpose.
func (d deadStep) isMeantNotToRun() bool {
	return d.isCommentedOut() || d.isSwitchedOff() || d.awaitsSecondValue() || d.awaitsNextRelease() || d.isRowOfTable() ||
		refuses(d.step) || strings.HasPrefix(d.step.Get("uses").String(), codeQLAutobuild)
}

// isCommentedOut reports whether what the step tests for stands in a comment in the matrix.
func (d deadStep) isCommentedOut() (found bool) {
	d.culprit.Walk(func(e *expr.Expr) bool {
		key := matrixKey(e)
		switch {
		case key != "":
			lastKey := key[strings.LastIndexByte(key, '.')+1:]
			found = found || commentedOut(d.job, lastKey) && len(definedAt(d.job, key)) == 0
		case e.Op == expr.Literal:
			found = found || commentedOut(d.job, e.Value.Text.String()) || e.Value.Kind == value.Number && commentedOut(d.job, e.Source())
		case e.Op == expr.Call && len(e.Args) == 2 && e.Args[1].Op == expr.Literal && e.Args[1].Value.Text.Len() > 0:
			// startsWith and its kin test for a part of a value.
			part := e.Args[1].Value.Text.String()
			found = found || slices.ContainsFunc(switchedOff(d.job, part), func(text string) bool { return strings.Contains(text, part) })
		}
		_, _, isPath := e.Path()
		return !isPath
	})
	return found
}

var switchSettings = []string{"", "true", "false", "on", "off", "0"}

// isSwitchedOff reports whether the step tests a switch that has one setting in every job.
func (d deadStep) isSwitchedOff() bool {
	if len(d.values) == 0 || d.comparesBoolWithText() {
		return false
	}
	first := d.values[0].Text.String()
	differs := func(v value.Value) bool { return !slices.Contains([]string{"", "false", first}, v.Text.String()) }
	return slices.Contains(switchSettings, strings.ToLower(first)) && !slices.ContainsFunc(d.values, differs)
}

// awaitsSecondValue reports whether the test is like `!= 'stable'` beside the one value stable.
func (d deadStep) awaitsSecondValue() bool {
	return d.culprit.Op == expr.Compare && len(d.literals) == 1 && len(shown(d.values)) == 1 &&
		expr.Equal(d.values[0], d.literals[0].Value) == value.Yes
}

var preRelease = regex.Lazy(`(?i)(^|[-.\d])(dev|nightly|alpha|beta|rc|preview|snapshot)$`)

// awaitsNextRelease reports whether a step is the arm of a choice that is kept for the next
// release, while the other arm does the work in every job.
func (d deadStep) awaitsNextRelease() bool {
	if len(d.literals) != 1 || !isAheadOf(d.literals[0].Value.Text.String(), d.values) {
		return false
	}
	return slices.ContainsFunc(conditionsOf(d.job), func(other stepCondition) bool {
		return other.whole != nil && strings.Contains(other.whole.Source(), d.literals[0].Source()) &&
			strings.Contains(other.whole.Source(), d.key) && holdsEverywhere(d.job, other.whole, value.Yes)
	})
}

// isAheadOf reports whether a text is a pre-release, or a version newer than all the values.
func isAheadOf(text string, values []value.Value) bool {
	// A value that has the word in another place or case is the one that was meant.
	if match := preRelease().FindStringSubmatch(text); match != nil {
		hasWord := func(v value.Value) bool {
			return strings.Contains(strings.ToLower(v.Text.String()), strings.ToLower(match[2]))
		}
		if !slices.ContainsFunc(values, hasWord) {
			return true
		}
	}
	next, isVersion := version.Parse(text)
	return isVersion && !slices.ContainsFunc(values, func(v value.Value) bool {
		have, ok := version.Parse(v.Text.String())
		return !ok || have.Compare(next) >= 0 || next.Within(have.Numbers)
	})
}

// preparesDroppedValue reports whether the step only installs or selects something, for a version that is
// older than all that are left, or a platform that is gone. Its jobs are gone, so nothing is lost.
func (d deadStep) preparesDroppedValue() bool {
	test, isTest := asValueTest(d.culprit)
	if !isTest || test.Name != "==" {
		return false
	}
	stem, digits := splitAtVersion(test.literal.Value)
	isNotNewer := func(v value.Value) bool {
		otherStem, other := splitAtVersion(v)
		return otherStem == stem && (other.Compare(digits) <= 0 || other.Within(digits.Numbers))
	}
	isOlder := digits.Numbers != nil && !slices.ContainsFunc(d.values, isNotNewer)
	return (isOlder || d.lacksPlatform(test.literal.Value.Text.String())) && onlyPrepares(d.step)
}

// lacksPlatform reports whether a text names a system or a processor that none of the key's values has.
func (d deadStep) lacksPlatform(text string) bool {
	system, processors := runner.Describe([]string{text}).OS, knowledge.ProcessorsIn(text)
	return (system != "" || processors != nil) && !slices.ContainsFunc(shown(d.values), func(other string) bool {
		sameProcessor := processors == nil || slices.Equal(knowledge.ProcessorsIn(other), processors)
		return sameProcessor && (system == "" || runner.Describe([]string{other}).OS == system)
	})
}

// splitAtVersion takes a value such as macos-13 or 3.9 apart.
func splitAtVersion(v value.Value) (stem string, numbers version.Version) {
	text := v.Text.String()
	at := max(0, strings.IndexFunc(text, unicode.IsDigit))
	numbers, _ = version.Parse(text[at:])
	return text[:at], numbers
}

// onlyPrepares reports whether a step does nothing but install, select or set something.
func onlyPrepares(step *source.Node) bool {
	if action, _ := workflow.ActionOf(step); action != "" {
		return knowledge.IsSetupAction(action)
	}
	for line := range strings.Lines(strings.ReplaceAll(step.Get("run").String(), "\\\n", " ")) {
		for command := range strings.SplitSeq(line, "&&") {
			if words := strings.Fields(command); len(words) > 0 && words[0][0] != '#' && !knowledge.IsPreparation(words) {
				return false
			}
		}
	}
	return true
}

var stringLiteral = regex.Lazy(`'[^']*'`)

// isRowOfTable reports whether other steps test the same keys for other values. They
// are then a table of all combinations, and one that is not in the matrix does no harm.
func (d deadStep) isRowOfTable() bool {
	form := func(e *expr.Expr) string { return stringLiteral().ReplaceAllString(e.Source(), "") }
	rows := map[string]bool{}
	for _, other := range conditionsOf(d.job) {
		if other.whole != nil && form(other.whole) == form(d.whole) {
			rows[other.whole.Source()] = true
		}
	}
	return d.whole.Op == expr.And && len(rows) > 2
}

var (
	printsOnly = regex.Lazy(`^\s*(#.*|(echo|printf|Write-Host|Write-Error)\s([^>|;&` + "`" + `]|>&2)*)?$`)
	fails      = regex.Lazy(`(^|[\n;]|&&)\s*(exit [1-9]\d*|false)\s*$`)
)

// refuses reports whether a step only says something and fails. Such a step is meant never
// to run, like the one for manual builds in GitHub's template for CodeQL.
func refuses(step *source.Node) bool {
	script := strings.ReplaceAll(step.Get("run").String(), "\\\n", " ")
	end := fails().FindStringIndex(script)
	return end != nil && !slices.ContainsFunc(strings.Split(script[:end[0]], "\n"), func(line string) bool { return !printsOnly().MatchString(line) })
}
