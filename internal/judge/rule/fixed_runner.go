package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// fixedRunner judges a key that holds runner labels. It is idle where a leg runs on another machine than its label's.
func (s *survey) fixedRunner(key *surveyedKey) (idleKey, bool) {
	values := key.valuesIn(s.legs)
	if !areRunners(values) || key.flow.Has(work.Overruled) {
		return idleKey{}, false
	}
	found := idleKey{key: key, proved: true}
	var actual []string
	for _, leg := range s.legs {
		label, done := key.values[leg].Text.String(), s.work[leg]
		// A job may fetch or publish what was built on each runner. One that tests has no such use for the label.
		isOwnWork := func(stop work.Stop) bool { return stop.Concerns(key.path) && stop.Flow == work.Work && !stop.Variable }
		hasOtherUse := slices.ContainsFunc(done.Stops, isOwnWork) || key.flow.Has(work.Work) && done.Tests != value.Yes
		if !runner.IsHosted(label) || hasOtherUse {
			continue
		}
		if running := runningLeg(leg); running != nil && s.runsElsewhere(running, leg, key, values) {
			found.legs = append(found.legs, leg)
			actual = running.LabelNames()
		}
	}
	astray := shown(key.valuesIn(found.legs))
	found.effect = fmt.Sprintf("what is meant for %s runs on %s", List(astray), strings.Join(actual, ", "))
	return found, found.legs != nil
}

// runningLeg returns the leg itself or, if it calls a workflow, a called leg. It returns nil
// where the matrix has a say in the runner of any of those.
func runningLeg(top *plan.Leg) (running *plan.Leg) {
	isOpen := func(label value.Text) bool { return label.Key() != "" || !label.Known() || label.Assumed() }
	for leg := range top.All() {
		if leg.Skipped || len(leg.Labels) == 0 || leg.Job.Node.Get("runs-on") == nil {
			continue
		}
		if slices.ContainsFunc(leg.Labels, isOpen) || running != nil && leg.Machine != running.Machine {
			return nil
		}
		running = leg
	}
	return running
}

// runnerChooser returns a job's runs-on. For a job that calls a workflow, it returns
// the one input that is a runner label, if there is just one.
func runnerChooser(job *plan.Job) source.Pair {
	if job.Node.Get("uses") == nil {
		return job.Node.Pair("runs-on")
	}
	isOther := func(input source.Pair) bool { return !runner.IsHosted(input.Value.String()) }
	inputs := slices.DeleteFunc(slices.Clone(job.Node.Get("with").Entries()), isOther)
	if len(inputs) != 1 {
		return source.Pair{}
	}
	return inputs[0]
}

// runsElsewhere reports whether a running leg is on another machine than the one that a key names for its top leg.
func (s *survey) runsElsewhere(running, top *plan.Leg, key *surveyedKey, all []value.Value) bool {
	label := key.values[top].Text.String()
	actual, meant := running.Labels[0].String(), runner.Describe([]string{label})
	if mentionsMatrix(running.Job.Node.Get("runs-on")) {
		// An expression may map the label to another on purpose.
		return running.Machine.OS != "" && running.Machine.OS != meant.OS && !s.isReadBy(key, "runs-on")
	}
	switch {
	case running.Machine.OS == "":
		// Whatever a private runner is, it is not two systems.
		isOtherSystem := func(v value.Value) bool { return runner.Describe([]string{v.Text.String()}).OS != meant.OS }
		return !knowledge.HasWord(actual, knowledge.Words(label)[0]) && slices.ContainsFunc(all, isOtherSystem)
	case running.Machine.OS != meant.OS:
		return true
	case !runner.IsHosted(actual):
		return false
	case running.Machine.Arch != meant.Arch:
		return true
	case running.Job.Node.Get("container") != nil:
		return false
	}
	// Another release of the same system may be that of an image which the entry names.
	release := strings.Split(label, "-")[1]
	namesImage := func(other *surveyedKey) bool {
		text := other.values[top].Text.String()
		mayBeImage := strings.Contains(text, release) || strings.Contains(text, ":")
		return other != key && !knowledge.NamesNote(other.name) && mayBeImage
	}
	if key.flow.Has(work.Work) || slices.ContainsFunc(s.keys, namesImage) {
		return false
	}
	if meant.OS == runner.Linux {
		return runner.UbuntuRelease([]string{label}) != runner.UbuntuRelease([]string{actual})
	}
	own := strings.Split(actual, "-")[1]
	return release != own && release != "latest" && own != "latest"
}

func (s *survey) isReadBy(key *surveyedKey, section string) bool {
	return slices.ContainsFunc(s.job.Reads(), func(r plan.Read) bool { return r.Section == section && r.Touches(key.path) })
}
