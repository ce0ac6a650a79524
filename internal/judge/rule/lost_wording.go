package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
)

// lossFinding words the loss of one or more values of a key.
func lossFinding(l tools.Override, values []string) Finding {
	title := tools.Title(l.Tool)
	jobs, runs, fails, tested := "job", "runs", "fails", "that version is"
	if len(values) > 1 {
		jobs, runs, fails, tested = "jobs", "run", "fail", "those versions are"
	}
	subject := fmt.Sprintf("the %s for %s %s", jobs, title, List(values))
	why := explain(l)
	f := Finding{Advice: why.cure}
	f.Related = relatedBut(source.Span{}, Related{decidingLine(l.Cause), l.At}, Related{title + " runs", l.RunAt})
	switch {
	case l.Fails == value.Yes && l.Needs != "":
		f.Message = fmt.Sprintf("%s %s: %s needs %s", subject, fails, l.Source, needed(l))
	case l.Fails == value.Maybe && l.Needs != "":
		f.Message = fmt.Sprintf("%s %s or %s another version: %s needs %s", subject, fails, runs, l.Source, needed(l))
	case l.Needs != "":
		f.Message = fmt.Sprintf("%s %s another version: %s needs %s", subject, runs, l.Source, needed(l))
	case l.Runs.Len() == 0:
		f.Message = fmt.Sprintf("%s %s the %s that comes with the runner", subject, runs, title)
	case l.Cause == tools.Setup && l.Runs.At() == l.At && l.Runs.String() == "latest":
		f.Message = fmt.Sprintf("%s %s the newest %s", subject, runs, title)
	default:
		f.Message = fmt.Sprintf("%s %s %s %s", subject, runs, title, l.Runs)
	}
	if l.Named {
		if l.Cause == tools.RustFile {
			f.Advice = fmt.Sprintf("give ${{ matrix.%s }} to the setup step, and %s", l.Claim.Key(), why.cure)
		}
		why.reason = fmt.Sprintf("no setup step gets matrix.%s, and %s", l.Claim.Key(), why.reason)
	}
	f.Effect = fmt.Sprintf("%s not tested here, because %s", tested, why.reason)
	return f
}

func needed(l tools.Override) string {
	if l.Cause == tools.GoLine {
		return "Go " + l.Needs + " or newer"
	}
	return "Python " + l.Needs
}

// explanation says why a version is lost, and what to change.
type explanation struct{ reason, cure string }

// explanations are templates, in which {source} is what decides, and {value} the version as the job should write it.
var explanations = map[tools.Cause]explanation{
	tools.GoLine: {
		"Go switches to the newer version that the go line of {source} asks for",
		"lower the go line to {lowest go}, or stop testing the older Go",
	},
	tools.GoToolchainLine: {
		"Go switches to the newer version that the toolchain line of {source} names",
		"set `GOTOOLCHAIN: local` in the job's env, or remove the toolchain line; the go line must allow the older Go too",
	},
	tools.RustFile: {
		"{source} outranks the toolchain that a step installs or makes the default",
		"set `RUSTUP_TOOLCHAIN: {value}` in the job's env",
	},
	tools.RustOverride: {"rustup has an override for the folder", "give {value} to that override, or remove it"},
	tools.PythonFile:   {"uv takes its Python from {source}", "set `UV_PYTHON: {value}` in the job's env"},
	tools.RequiresPython: {
		"the project is installed only under a Python that requires-python allows",
		"widen requires-python, or stop testing that version",
	},
	tools.PoetryRequires: {
		"Poetry looks for another Python where the project rules one out",
		"widen the project's range of Pythons, or stop testing that version",
	},
	tools.OwnPython: {
		"{source} gives the project the Python that it was installed with, and not the one on PATH",
		"install it with `pip install` after the setup step, or with `pipx install --python python`",
	},
	tools.HatchEnvironment: {
		"the Hatch environment in {source} names its own Python",
		"remove that `python` setting, so that Hatch uses the Python that it runs under",
	},
	tools.ToxEnvironment: {
		"tox selects the environment {source}, which asks for that Python, and skips it if it finds none",
		"select an environment for {value}, or `py` with no base_python, which takes the Python that runs tox",
	},
	tools.GradleToolchain: {
		"Gradle compiles and tests with the toolchain in {source}, whichever Java starts it",
		"pass {value} to Gradle as a property, and use it for the test task's javaLauncher",
	},
	tools.GlobalJSON: {
		"{source} holds dotnet to an SDK that cannot build for a newer .NET",
		"run `dotnet new globaljson --force --sdk-version` with the setup step's output, or set rollForward to latestMajor",
	},
	tools.PnpmRuntime: {
		"pnpm downloads the Node.js that devEngines.runtime names in {source}",
		"set that runtime's onFail to \"ignore\" before `pnpm install`",
	},
	tools.VoltaPin: {"Volta obeys the pin from {source}", "run `volta pin node@{value}` before the tests"},
	tools.MiseFile: managerExplanation,
	tools.AsdfFile: managerExplanation,
	tools.Variable: {"`{source}` names a fixed version", "use {value} there, or remove it"},
	tools.Argument: {"`{source}` names a fixed version", "use {value} there, or remove it"},
	tools.Image:    {"{source} has a fixed version", "use {value} in the image's tag"},
	tools.Setup: {
		"{source} sets up another version before the work starts",
		"give {value} to that step too, or remove the step",
	},
	tools.RunnerDefault: {
		"the version is installed but never made the active one",
		"make it the active version before the tests run",
	},
}

var managerExplanation = explanation{
	"the version manager takes the version from {source}",
	"set `{variable}: {value}` in the job's env",
}

// explain adapts a cause's explanation to the loss.
func explain(l tools.Override) explanation {
	e := explanations[l.Cause]
	switch unset := l.Cause == tools.RunnerDefault; {
	case l.Cause == tools.GoLine && l.Needs != "":
		e.reason = "Go refuses a module whose go line is newer than itself, unless GOTOOLCHAIN lets it switch"
	case l.Cause == tools.Setup && l.Named && l.Runs.At() == l.At && l.Tool != knowledge.Rust.ID:
		e = explanation{"{source} is given no version", "give {value} to that step"}
	case l.Cause == tools.Setup && (l.Named || l.At == l.ClaimedAt):
		e = explanation{"{source} sets up a fixed version", "give {value} to that step"}
	case unset && l.Named:
		e = explanation{"nothing sets up a version", "give {value} to a setup step"}
	case unset && l.Installer == tools.SetupConda:
		e = explanation{"only a login shell activates conda's environment", "give the step `shell: bash -el {0}`"}
	case unset && l.Tool == knowledge.Rust.ID:
		e = explanation{"the toolchain is installed but never made the active one", explanations[tools.RustFile].cure}
	}
	written := quote(l.Claim.String())
	if key := l.Claim.Key(); key != "" {
		written = "${{ matrix." + key + " }}"
	}
	fill := strings.NewReplacer("{source}", l.Source, "{value}", written,
		"{variable}", tools.ManagerVariable(l.Cause, l.Tool), "{lowest go}", lowestGo(l))
	return explanation{fill.Replace(e.reason), fill.Replace(e.cure)}
}

// decidingLine says what the text that decides the version is.
func decidingLine(cause tools.Cause) string {
	switch cause {
	case tools.GoLine:
		return "the go line is"
	case tools.GoToolchainLine:
		return "the toolchain line is"
	case tools.RequiresPython, tools.PoetryRequires:
		return "the project's range is"
	case tools.OwnPython:
		return "it is installed"
	}
	return "the version is chosen"
}

// lowestGo returns the highest go line that every patch of the claimed version accepts.
func lowestGo(l tools.Override) string {
	claimed, _ := version.Parse(strings.TrimLeft(l.Claim.String(), "~"))
	if len(claimed.Numbers) > 2 {
		return fmt.Sprintf("%s.%d", claimed.Minor(), claimed.Numbers[2])
	}
	return claimed.Minor() + ".0"
}
