package tools

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/tox"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// toxOwn returns the Pythons that may run tox, and whether the command starts it with no launcher such as uv.
func (o *Observer) toxOwn(c *world.Command) (outcomes []outcome, direct bool) {
	switch name := programName(c); {
	case o.cut != nil || !c.OnPath() || c.At == o.sudo:
	case name == "tox":
		return o.scriptVersion(placeOf(c)), true
	case among(name, "python python3"):
		outcomes, _ = o.interpreter(placeOf(c))
		return outcomes, true
	case name == "uv" && c.Arg(1) == "run":
		_, options, _ := parseUV(name, c.Args[1:])
		return o.uvVersion("run", options, placeOf(c)), false
	}
	return unseen, false
}

// PythonOfTox returns the version of the Python that runs tox. It is unknown unless there is just one.
func (o *Observer) PythonOfTox(c *world.Command) value.Text {
	outcomes, _ := o.toxOwn(c)
	isOther := func(out outcome) bool { return out.Runs.Len() == 0 || out.Runs.String() != outcomes[0].Runs.String() }
	if len(outcomes) == 0 || slices.ContainsFunc(outcomes, isOther) {
		return value.UnknownText()
	}
	return outcomes[0].Runs
}

// ObserveTox stands in for Observe, for a run of tox whose environments are known.
func (o *Observer) ObserveTox(run *tox.Run) {
	own, direct := o.toxOwn(run.Command)
	if !direct {
		o.Observe(run.Command)
		return
	}
	o.event = &run.Site
	var tested []outcome
	for _, environment := range run.Environments {
		outcomes, isOwn := toxOutcomes(environment, run.Python, own)
		switch {
		case knowledge.NamesChore(environment.Name):
			o.mayRun(python, &run.Site, outcomes)
		case isOwn:
			// tox skips those of the other environments whose Python it does not find.
			o.ran(python, &run.Site, outcomes)
			o.relay(&run.Site, run.Args...)
			return
		default:
			tested = append(tested, outcomes...)
		}
	}
	if tested != nil {
		o.ran(python, &run.Site, tested)
	}
}

// toxOutcomes returns the Pythons of one environment, and whether that is the one which runs tox.
func toxOutcomes(environment tox.Environment, toxPython value.Text, own []outcome) (outcomes []outcome, isOwn bool) {
	asked := environment.Python
	series, _ := knowledge.Python.Series(asked.String())
	ownSeries, knowsOwn := knowledge.Python.Series(toxPython.String())
	switch {
	case asked.Len() == 0, knowsOwn && series == ownSeries:
		return own, true
	case !knowsOwn && asked.Key() == "":
		return unseen, false
	case knowsOwn && toxPython.Key() != "" && asked.Known():
		// The job has one version from the matrix already, so a second one is not there by design.
		asked = value.Plain(asked.String())
	}
	return []outcome{decided(ToxEnvironment, asked, environment.Name, environment.At)}, false
}
