package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/explain"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// Explained prints how one job comes about, and what it runs.
func Explained(w io.Writer, job explain.Job) {
	leg, file := job.Leg, job.Leg.Job.Workflow.File
	fmt.Fprintln(w, safe.Line(fmt.Sprintf("%s (the job %s, %s)", job.Name, leg.Job.ID, place(leg.Job.Key.Span, nil))))
	if leg.Combination.Added {
		fmt.Fprintf(w, "  The include entry at %s extends no job, so it makes this one.\n", safe.Line(where(leg.AddedBy().At, file)))
	}
	if leg.Skipped {
		fmt.Fprintln(w, "  Its `if` is never true, so it runs no step.")
	}
	var values [][]string
	for _, origin := range job.Origins {
		from := "from the axis, "
		if origin.Included {
			from = "from an include entry, "
		}
		values = append(values, []string{origin.Key, shorten(cmp.Or(value.Show(origin.Value), `""`), 60), from + where(origin.At, file)})
	}
	headed(w, "Values", values)
	headed(w, "Runner", oneColumn(slices.DeleteFunc([]string{compare.Runner(leg)}, func(name string) bool { return name == "" })))
	headed(w, "Versions", oneColumn(toolNames(leg)))
	headed(w, "Images", oneColumn(imageNames(leg)))
	headed(w, "Steps that it skips", stepRows(job.Skipped, file))
	headed(w, "Steps that it skips in some runs", stepRows(job.Undecided, file))
	if len(job.Skipped)+len(job.Undecided) == 0 && len(leg.Job.Steps) > 0 && !leg.Skipped {
		fmt.Fprintln(w, "  It skips no step.")
	}
}

func headed(w io.Writer, heading string, rows [][]string) {
	if len(rows) > 0 {
		fmt.Fprintf(w, "  %s:\n", heading)
		table(w, "    ", rows)
	}
}

func oneColumn(texts []string) [][]string { return slices.Collect(slices.Chunk(texts, 1)) }

func stepRows(steps []explain.Step, file *source.File) (rows [][]string) {
	for _, step := range steps {
		reason := "an earlier step always fails"
		if step.Condition != "" {
			reason = "if: " + shorten(strings.Join(strings.Fields(step.Condition), " "), 60)
		}
		rows = append(rows, []string{where(step.At, file), shorten(step.Name, 40), reason})
	}
	return rows
}

// where is place for a value that may be written nowhere.
func where(at source.Span, within *source.File) string {
	if at.File == nil {
		return "a computed list"
	}
	return place(at, within)
}

type jsonExplained struct {
	Name      string       `json:"name"`
	File      string       `json:"file"`
	Job       string       `json:"job"`
	Origins   []jsonOrigin `json:"origins"`
	Skipped   []jsonStep   `json:"skippedSteps"`
	Undecided []jsonStep   `json:"undecidedSteps"`
}

type jsonOrigin struct {
	Key      string `json:"key"`
	Value    string `json:"value"`
	Included bool   `json:"included"`
	jsonPlace
}

type jsonStep struct {
	Name      string `json:"name"`
	Condition string `json:"if"`
	jsonPlace
}

func explainedJSON(jobs []explain.Job) (all []jsonExplained) {
	steps := func(steps []explain.Step) []jsonStep {
		converted := []jsonStep{}
		for _, step := range steps {
			converted = append(converted, jsonStep{step.Name, step.Condition, placeJSON(step.At)})
		}
		return converted
	}
	for _, job := range jobs {
		origins := []jsonOrigin{}
		for _, origin := range job.Origins {
			origins = append(origins, jsonOrigin{origin.Key, value.Show(origin.Value), origin.Included, placeJSON(origin.At)})
		}
		def := job.Leg.Job
		all = append(all, jsonExplained{job.Name, def.Workflow.File.Name, def.ID, origins, steps(job.Skipped), steps(job.Undecided)})
	}
	return all
}

func placeJSON(at source.Span) jsonPlace {
	if at.File == nil {
		return jsonPlace{}
	}
	return jsonPlace{at.File.Name, at.Line()}
}
