package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Hatch and Poetry 1 give a project the Python that they were installed with, whichever is on PATH.
const (
	hatchTitle  = "Hatch"
	poetryTitle = "Poetry 1"
)

var (
	// poetryOne matches a requirement that only Poetry 1 meets.
	poetryOne   = regex.Lazy(`^poetry(\[.*\])?(==1\.[\w.*]+|~=1\.[\d.]+|(>=?[\d.]+,)?<2(\.0)*)$`)
	packageName = regex.Lazy(`^[\w.-]*`)
)

func ownPythonSlot(program string) slot { return slot{python, ownPython, program} }

// noteInstalled records the Python under which some packages are installed.
func (o *Observer) noteInstalled(packages []string, pythons []outcome, at *world.Site) {
	for _, requirement := range packages {
		switch name := packageName().FindString(requirement); {
		case name == "pipx":
			o.pipxReplaced = true
		case name == "hatch":
			o.set(ownPythonSlot(hatchTitle), at, ownedBy(hatchTitle, pythons, at)...)
		case poetryOne().MatchString(strings.ReplaceAll(requirement, " ", "")):
			o.set(ownPythonSlot(poetryTitle), at, ownedBy(poetryTitle, pythons, at)...)
		case name == "poetry":
			o.set(ownPythonSlot(poetryTitle), at, unseen...)
		}
	}
}

func ownedBy(program string, pythons []outcome, at *world.Site) []outcome {
	if len(pythons) != 1 || pythons[0].Cause == Unseen || pythons[0].refused != "" {
		return unseen
	}
	return []outcome{{Decision: Decision{Cause: OwnPython, Runs: pythons[0].Runs, Source: program, At: at.At}}}
}

// pipx reads the installation of a program in an environment of its own.
func (o *Observer) pipx(args arguments, p place) {
	words := args.operands("--python --pip-args --suffix --spec --index-url -i")
	if words.at(0) != "install" {
		o.otherProgram("pipx", args, p)
		return
	}
	// It gets the Python that pipx itself runs under, which on GitHub's runners is the system's.
	pythons := []outcome{{Decision: Decision{Cause: RunnerDefault}}}
	asked, given := args.option("--python")
	if given || !o.pristine || o.pipxReplaced || p.setsAny("PIPX_DEFAULT_PYTHON") {
		pythons = unseen
	}
	o.note("", asked)
	o.noteInstalled(words.from(1).strings(), pythons, p.Site)
}

// installPoetry reads snok/install-poetry, whose main.sh installs it under the python3 on PATH.
func (o *Observer) installPoetry(a *world.ActionUsed) {
	pythons, _ := o.interpreter(rootOf(a, ""))
	if isOn(a, "virtualenvs-create", true) != value.Yes {
		pythons = unseen
	}
	o.noteInstalled([]string{"poetry==" + input(a, "version").String()}, pythons, &a.Site)
}

// ubuntuPythons are the series that each release of Ubuntu comes with.
var ubuntuPythons = map[string][]string{"22.04": {"3.10"}, "24.04": {"3.12"}, "26.04": {"3.14"}}

// ownPythonOf returns the Python that a program was installed with, if the project surely admits it.
// Where it does not, the program looks for another.
func (o *Observer) ownPythonOf(program string, requires requirement, p place) ([]outcome, bool) {
	own, final := o.lookUp(ownPythonSlot(program), p)
	if !final || len(own) != 1 || own[0].Cause != OwnPython {
		return nil, false
	}
	candidates := []string{asWritten(own[0].Runs)}
	if own[0].Runs.Len() == 0 {
		candidates = ubuntuPythons[runner.UbuntuRelease(o.job.Labels)]
	}
	if candidates == nil {
		candidates = []string{"3.9", "3.99"} // any that another runner may have
	}
	unread := requires.text.Len() > 0 && requires.constraint == nil
	return own, !unread && !slices.ContainsFunc(candidates, requires.rulesOut)
}
