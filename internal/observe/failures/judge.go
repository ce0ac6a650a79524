package failures

import (
	"path"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const (
	// starters have a model, and may still be given the name of a test.
	starters world.Names = "make gmake bash sh"
	// reporters fail their step if a report that they read has a failed test.
	reporters world.Names = "dorny/test-reporter phoenix-actions/test-reporting"
	// executables are never batch files. In cmd, a batch file that is started without `call` ends the script.
	executables world.Names = "cargo cmake ctest dotnet go make pytest python"

	// withoutTests are the options with which any test runner only builds or lists the tests.
	withoutTests world.Names = "--no-run --list --dry-run --help --version"
	// secondTries are the options with which it repeats the tests that failed.
	secondTries world.Names = "--lf --last-failed --rerun-failed --only-failures --onlyFailures"
	buildVerbs  world.Names = "build check --build"
)

func hasAny(c *world.Command, words world.Names) bool {
	return c != nil && slices.ContainsFunc(c.Args[1:], func(arg value.Text) bool { return words.Has(arg.String()) })
}

// judge reports whether a command is there to fail the job. by is the command that follows it, or nil.
func judge(c, by *world.Command, cause world.LossCause) (traces []string, matters bool) {
	verdict := runsTests(c)
	sameProgram := by != nil && by.Arg(0) == c.Arg(0)
	switch {
	case cause == world.CmdGoesOn && !executables.Has(c.Name()), hasAny(c, withoutTests), hasAny(by, secondTries):
		return nil, false
	case buildVerbs.Has(c.Arg(1)) && !starters.Has(c.Name()):
		// What needs a build fails without it. So only one of several variants is there to be checked.
		if sameProgram && by.Arg(1) == c.Arg(1) {
			traces = variant(c, by)
		}
		return traces, traces != nil
	case verdict == value.Maybe:
		// A step that is named for tests, and runs a program of the workspace several times.
		return nil, sameProgram && !c.OnPath() && c.Step != nil && namesTest(c.Step.Node.Get("name"))
	}
	return nil, verdict == value.Yes
}

func runsTests(c *world.Command) value.Truth {
	words := make([]string, len(c.Args))
	for i, arg := range c.Args {
		words[i] = arg.String()
	}
	switch {
	case c.Name() == "go" && hasAny(c, "-c -list"):
		return value.No
	case c.Name() == "make":
		// The folder of `make -C tests clean` is no target.
		targets := world.ParseOptions(c.Args[1:], "-C -f").Operands
		return work.IsTest(c.With(slices.Concat(c.Args[:1], targets))).Tests
	case (c.Name() == "sh" || c.Name() == "bash") && !hasAny(c, "-c -n"):
		return work.IsTestLine(words).Tests
	}
	return work.IsTest(c).Tests
}

// variant returns the values of options in which a command differs from another, if it differs in nothing else.
func variant(c, other *world.Command) (values []string) {
	if len(c.Args) != len(other.Args) {
		return nil
	}
	for i := 2; i < len(c.Args); i++ {
		if c.Arg(i) == other.Arg(i) {
			continue
		}
		if !variantOptions.Has(c.Arg(i - 1)) {
			return nil
		}
		values = append(values, c.Arg(i))
	}
	return values
}

const variantOptions world.Names = "-c --config --configuration --features --profile --target -f --framework -tags"

func namesTest(name *source.Node) bool { return name != nil && knowledge.NamesTest(name.Text) }

// operandsOf returns the names of the files that a command is given.
func operandsOf(c *world.Command) (names []string) {
	if c == nil {
		return nil
	}
	for _, operand := range world.ParseOptions(c.Args[1:], "").Operands {
		names = append(names, path.Base(operand.String()))
	}
	return names
}

// title returns the first words of a command.
func title(c *world.Command) string {
	const longest = 40
	text := c.Name()
	for _, arg := range c.Args[1:] {
		word := arg.Display()
		if len(text)+len(word) > longest {
			return text + " ..."
		}
		text += " " + word
	}
	return text
}
