package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
)

// lossFinding words the loss of one or more values of a key.
func lossFinding(l loss, values []string) Finding {
	title := tools.Title(l.Tool)
	subject, runs, fails, tested := fmt.Sprintf("the job for %s %s", title, List(values)), "runs", "fails", "that version is"
	if len(values) > 1 {
		subject, runs, fails, tested = fmt.Sprintf("the jobs for %s %s", title, List(values)), "run", "fail", "those versions are"
	}
	reason, label, cure := causeOf(l)
	f := Finding{Advice: cure, Related: relatedBut(source.Span{}, Related{label, l.At}, Related{title + " runs", l.RunAt})}
	switch {
	case l.Fails == value.Yes && l.Needs != "":
		f.Message = fmt.Sprintf("%s %s: %s needs %s", subject, fails, l.Source, needed(l))
	case l.Fails == value.Maybe && l.Needs != "":
		f.Message = fmt.Sprintf("%s %s or %s another version: %s needs %s", subject, fails, runs, l.Source, needed(l))
	case l.Needs != "":
		f.Message = fmt.Sprintf("%s %s another version: %s needs %s", subject, runs, l.Source, needed(l))
	case l.Cause == tools.RunnerDefault:
		f.Message = fmt.Sprintf("%s %s the %s that comes with the runner", subject, runs, title)
	default:
		f.Message = fmt.Sprintf("%s %s %s %s", subject, runs, title, l.Runs)
	}
	if l.Named {
		if l.Cause == tools.RustFile {
			f.Advice = fmt.Sprintf("give ${{ matrix.%s }} to the setup step, and %s", l.Claim.Key(), cure)
		}
		reason = fmt.Sprintf("no setup step gets matrix.%s, and %s", l.Claim.Key(), reason)
	}
	f.Effect = fmt.Sprintf("%s not tested here, because %s", tested, reason)
	return f
}

func needed(l loss) string {
	if l.Cause == tools.GoLine {
		return "Go " + l.Needs + " or newer"
	}
	return "Python " + l.Needs
}

// causeOf says why a version is lost, what the deciding line does, and what to change.
func causeOf(l loss) (reason, label, cure string) {
	read := fmt.Sprintf("${{ matrix.%s }}", l.Claim.Key())
	label = "the version is chosen"
	switch l.Cause {
	case tools.GoLine:
		reason = fmt.Sprintf("Go switches to the newer version that the go line of %s asks for", l.Source)
		if l.Needs != "" {
			reason = "Go refuses a module whose go line is newer than itself, unless GOTOOLCHAIN lets it switch"
		}
		return reason, "the go line is", fmt.Sprintf("lower the go line to %s, or take the older Go out of the matrix", lowestGo(l))
	case tools.GoToolchainLine:
		return fmt.Sprintf("Go switches to the newer version that the toolchain line of %s names", l.Source), "the toolchain line is",
			"set `GOTOOLCHAIN: local` in the job's env, or remove the toolchain line; the go line must allow the older Go too"
	case tools.RustFile:
		return fmt.Sprintf("%s outranks the toolchain that a step installs or makes the default", l.Source), label, fmt.Sprintf("set `RUSTUP_TOOLCHAIN: %s` in the job's env", read)
	case tools.RustOverride:
		return "rustup has an override for the folder", label, fmt.Sprintf("give %s to that override, or remove it", read)
	case tools.PythonFile:
		return fmt.Sprintf("uv takes its Python from %s", l.Source), label, fmt.Sprintf("set `UV_PYTHON: %s` in the job's env", read)
	case tools.RequiresPython:
		return "uv uses only a Python that requires-python allows", "requires-python is", "widen requires-python, or take the version out of the matrix"
	case tools.GradleToolchain:
		return fmt.Sprintf("Gradle compiles and tests with the toolchain in %s, whichever Java starts it", l.Source), label,
			fmt.Sprintf("pass %s to Gradle as a property, and use it for the test task's javaLauncher", read)
	case tools.VoltaPin:
		return fmt.Sprintf("Volta obeys the pin from %s", l.Source), label, fmt.Sprintf("run `volta pin node@%s` before the tests", read)
	case tools.MiseFile, tools.AsdfFile:
		return fmt.Sprintf("the version manager takes the version from %s", l.Source), label, fmt.Sprintf("set `%s: %s` in the job's env", tools.ManagerVariable(l.Cause, l.Tool), read)
	case tools.Variable, tools.Argument:
		return fmt.Sprintf("`%s` names a fixed version", l.Source), label, fmt.Sprintf("use %s there, or remove it", read)
	case tools.RunnerDefault:
		return runnerDefaultCause(l, read)
	}
	if l.Named || l.At == l.ClaimedAt {
		return fmt.Sprintf("%s sets up a fixed version", l.Source), label, fmt.Sprintf("give %s to that step", read)
	}
	return fmt.Sprintf("%s sets up another version before the work starts", l.Source), label, fmt.Sprintf("give %s to that step too, or remove the step", read)
}

func runnerDefaultCause(l loss, read string) (reason, label, cure string) {
	switch {
	case l.Named:
		return "nothing sets up a version", "", fmt.Sprintf("give %s to a setup step", read)
	case l.Tool == "rust":
		return "the toolchain is installed but never made the active one", "", fmt.Sprintf("set `RUSTUP_TOOLCHAIN: %s` in the job's env", read)
	}
	return "the version is installed but never made the active one", "", "make it the active version before the tests run"
}

// lowestGo returns the highest go line that every patch of the claimed version accepts.
func lowestGo(l loss) string {
	claimed, _ := version.Parse(strings.TrimLeft(l.Claim.String(), "~"))
	if len(claimed.Numbers) > 2 {
		return fmt.Sprintf("%s.%d", claimed.Minor(), claimed.Numbers[2])
	}
	return claimed.Minor() + ".0"
}
