package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/observe/tox"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// toxRefusals reports the matrix values that make the name of an environment which tox does not have.
func (p *pass) toxRefusals() {
	for leg := range p.Legs() {
		for _, miss := range leg.Packages.ToxMisses {
			if miss.Outcome == tox.Refused && !leg.Root().Combination.Uncertain {
				p.report(leg.Job, toxRefusal(miss), leg)
			}
		}
	}
}

func toxRefusal(miss tox.Miss) Finding {
	name := miss.Values[0]
	part, _ := plan.Blame(name, 0, name.Len())
	f := Finding{
		Span: part.At, Value: "tox " + miss.Asked,
		Message: fmt.Sprintf("%s has no environment %s", miss.Setting.File.Path, quote(miss.Asked)),
		Effect:  "the job fails, because tox refuses the name",
		Advice:  "add the environment to envlist, or correct the value",
	}
	if miss.Meant != "" {
		f.Advice = fmt.Sprintf("did you mean %s?", quote(miss.Meant))
	}
	// Where only the dot is wrong, it is so for every version, and the command is the place to mend.
	if strings.ReplaceAll(miss.Asked, ".", "") == strings.ReplaceAll(miss.Meant, ".", "") {
		f.Span, f.Value = miss.At, "tox "+name.Key()
		f.Message += ", only " + quote(miss.Meant)
		f.Advice = "leave the dot out of the name, or use `tox -e py`, which takes the Python that runs tox"
	}
	if f.Span.File == nil {
		f.Span = miss.At
	}
	f.Related = toxPlaces(miss, f)
	return f
}

func toxPlaces(miss tox.Miss, f Finding) []Related {
	label := "the environments are listed"
	if miss.Unmapped {
		label = "the versions are mapped"
	}
	places := []Related{{"tox runs", miss.At}}
	if miss.Setting.Len() > 0 {
		places = append(places, Related{label, miss.Setting})
	}
	return relatedBut(f.Span, places...)
}

// emptySelection is the legs for which one command selects no environment, for one reason.
type emptySelection struct {
	tox.Miss
	legs []*plan.Leg
}

// toxSelections reports the legs for which tox selects no environment.
func (p *pass) toxSelections(job *plan.Job) {
	var all []*emptySelection
	for leg := range job.AllLegs() {
		for _, miss := range leg.Packages.ToxMisses {
			owner := ownerOf(leg, miss.Values[0])
			if miss.Outcome != tox.Refused && owner != nil && !owner.Combination.Uncertain {
				all = withSelection(all, miss, owner)
			}
		}
	}
	for _, empty := range all {
		p.report(empty.legs[0].Job, empty.finding(), empty.legs...)
	}
}

func withSelection(all []*emptySelection, miss tox.Miss, leg *plan.Leg) []*emptySelection {
	for _, other := range all {
		sameCause := other.At == miss.At && other.Outcome == miss.Outcome && other.Asked == miss.Asked &&
			other.Unmapped == miss.Unmapped && (!miss.Unmapped || other.Meant == miss.Meant)
		if sameCause && other.legs[0].Job == leg.Job {
			other.legs = append(other.legs, leg)
			return all
		}
	}
	return append(all, &emptySelection{miss, []*plan.Leg{leg}})
}

// blamed returns the key whose value gets no environment in any leg, or else the first.
func (e *emptySelection) blamed() string {
	first := e.legs[0]
	missed := map[*plan.Leg]bool{}
	for _, leg := range e.legs {
		missed[leg] = true
	}
	for _, text := range e.Values {
		served := func(leg *plan.Leg) bool {
			return !missed[leg] && leg.Value(text.Key()).Text.String() == first.Value(text.Key()).Text.String()
		}
		if !e.Unmapped && !slices.ContainsFunc(first.Job.Legs, served) {
			return text.Key()
		}
	}
	return e.Values[0].Key()
}

// combinations lists the values of each leg, such as "3.10, 5.2".
func (e *emptySelection) combinations() (list []string) {
	for _, leg := range e.legs {
		var values []string
		for _, text := range e.Values {
			values = append(values, leg.Value(text.Key()).Text.String())
		}
		if combination := quote(strings.Join(values, ", ")); !slices.Contains(list, combination) {
			list = append(list, combination)
		}
	}
	return list
}

func (e *emptySelection) finding() Finding {
	miss, leg, file := e.Miss, e.legs[0], e.Setting.File.Path
	blamed := leg.Value(e.blamed())
	var keys []string
	for _, text := range e.Values {
		keys = append(keys, "matrix."+text.Key())
	}
	f := Finding{
		Span: blamed.Where(), Value: leg.Job.ID + " tox " + blamed.Text.String(), standsAlone: true,
		Message: fmt.Sprintf("%s lists no environment for %s (%s)", file, List(e.combinations()), strings.Join(keys, ", ")),
		Advice:  "add what is missing to envlist, or exclude it from the matrix",
	}
	switch {
	case miss.Asked != "":
		f.Message = fmt.Sprintf("no environment in %s has the factors %s", file, quote(miss.Asked))
	case miss.Unmapped:
		f.Message = fmt.Sprintf("[gh-actions] in %s maps no environment to %s", file, quote(blamed.Text.String()))
		f.Advice = fmt.Sprintf("map that version to %s there, and have it in envlist too", miss.Meant)
	}
	switch miss.Outcome {
	case tox.RunsOther:
		f.Severity = Warning
		f.Effect = "the job falls back on the environment py, which lacks some settings of the listed ones"
	case tox.RunsAlike:
		f.Severity = Notice
		f.Effect = "the job falls back on the environment py, which runs the same commands"
	default:
		f.Effect = "that job runs no tests"
	}
	f.Related = toxPlaces(miss, f)
	return f
}
