package rule

import (
	"fmt"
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
		f.Span, f.Value = miss.At.FirstLine(), "tox "+name.Key()
		f.Message += ", only " + quote(miss.Meant)
		f.Advice = "leave the dot out of the name, or use `tox -e py`, which takes the Python that runs tox"
	}
	if f.Span.File == nil {
		f.Span = miss.At.FirstLine()
	}
	f.Related = toxPlaces(miss, f)
	return f
}

func toxPlaces(miss tox.Miss, f Finding) []Related {
	label := "the environments are listed"
	if miss.Unmapped {
		label = "the versions are mapped"
	}
	places := []Related{{"tox runs", miss.At.FirstLine()}}
	if miss.Setting.Len() > 0 {
		places = append(places, Related{label, miss.Setting})
	}
	return relatedBut(f.Span, places...)
}

// toxSelections reports the legs for which tox selects no environment.
func (p *pass) toxSelections(job *plan.Job) {
	for _, top := range job.Legs {
		for leg := range top.All() {
			for _, miss := range leg.Packages.ToxMisses {
				owner := ownerOf(leg, miss.Values[0])
				if miss.Outcome != tox.Refused && owner != nil && !owner.Combination.Uncertain {
					p.report(owner.Job, emptySelection(miss, owner), owner)
				}
			}
		}
	}
}

func emptySelection(miss tox.Miss, leg *plan.Leg) Finding {
	blamed, file := miss.Values[0], miss.Setting.File.Path
	var values []string
	for _, text := range miss.Values {
		values = append(values, fmt.Sprintf("%s %s", text.Key(), quote(leg.Value(text.Key()).Text.String())))
	}
	f := Finding{
		Span: leg.Value(blamed.Key()).Where(), Value: leg.Job.ID + " tox " + blamed.String(), standsAlone: true,
		Message: fmt.Sprintf("no environment in %s is selected for %s", file, strings.Join(values, " with ")),
		Advice:  "add one to envlist, or take that job out of the matrix",
	}
	switch {
	case miss.Asked != "":
		f.Message = fmt.Sprintf("no environment in %s has the factors %s", file, quote(miss.Asked))
	case miss.Unmapped:
		f.Message = fmt.Sprintf("[gh-actions] in %s maps no environment to %s", file, values[0])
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
