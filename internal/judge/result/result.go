// Package result holds what the pipelines hand to the reports.
package result

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/matrixvet/matrixvet/internal/ask"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// Result is all that a report can show.
type Result struct {
	Workflows []*plan.Workflow
	Findings  []*rule.Finding
	// Silenced holds the findings that a comment or the config has silenced.
	Silenced []*rule.Finding
	ask.Answers
	// Images lists each image once, sorted.
	Images []Image
	// Tools lists each tool version once for each platform, sorted.
	Tools []Tool
	// Ignored counts the workflows that the config leaves out.
	Ignored int
	// Gaps lists what was not followed.
	Gaps []*plan.Gap
	// Comparison is nil unless there is an earlier revision to compare the jobs with.
	*compare.Comparison
	// Compared means that the findings were compared too, so that each one's Old is set.
	Compared bool
	// Fixes are the changes that --fix makes, and Written says whether it has.
	Fixes   []source.Change
	Written bool
}

// Of returns a result that has no findings yet.
func Of(workflows []*plan.Workflow, answers ask.Answers) *Result {
	return &Result{
		Workflows: workflows,
		Answers:   answers,
		Images:    imagesOf(workflows, answers.Verdicts),
		Tools:     toolsOf(workflows, answers.Releases),
		Gaps:      GapsOf(workflows),
	}
}

// Image is an image with its verdict.
type Image struct {
	Ref    string
	Status verify.Status
}

// Status returns the verdict on an image in a word.
func Status(image *plan.Image, verdicts verify.Verdicts) verify.Status {
	if image.Ignored {
		return verify.Skipped
	}
	return verdicts.Of(image).Status
}

func imagesOf(workflows []*plan.Workflow, verdicts verify.Verdicts) []Image {
	statuses := map[string]verify.Status{}
	for _, w := range workflows {
		for leg := range w.Legs() {
			for _, image := range leg.Images {
				ref := image.Ref.String()
				if image.Invalid == nil {
					ref = image.Reference.String()
				}
				if statuses[ref] == "" || !image.Ignored {
					statuses[ref] = Status(image, verdicts)
				}
			}
		}
	}
	images := make([]Image, 0, len(statuses))
	for _, ref := range slices.Sorted(maps.Keys(statuses)) {
		images = append(images, Image{ref, statuses[ref]})
	}
	return images
}

// CountImages counts the images that have one of the statuses.
func (r *Result) CountImages(statuses ...verify.Status) int {
	n := 0
	for _, image := range r.Images {
		if slices.Contains(statuses, image.Status) {
			n++
		}
	}
	return n
}

// Totals are a result's counts.
type Totals struct {
	Files, Matrices, Jobs, Dynamic int
	Errors, Warnings, Notices      int
	// Old counts the findings, of any severity, that the earlier revision has too.
	Old, Fixable int
	// Crashed counts the files that a fault in matrixvet kept from being checked.
	Crashed int
}

// Totals counts the result.
func (r *Result) Totals() (t Totals) {
	for _, w := range r.Workflows {
		if w.Repo != nil {
			t.Files++
		}
		if w.Crash != nil {
			t.Crashed++
			continue
		}
		for _, job := range w.Jobs {
			if job.Matrix == nil {
				continue
			}
			t.Matrices++
			t.Jobs += len(job.Actual)
			if job.Matrix.Dynamic {
				t.Dynamic++
			}
		}
	}
	bySeverity := map[rule.Severity]*int{rule.Error: &t.Errors, rule.Warning: &t.Warnings, rule.Notice: &t.Notices}
	for _, f := range r.Findings {
		*bySeverity[f.Severity]++
		if f.Old {
			t.Old++
		}
		if len(f.Fix) > 0 && t.Files > 0 {
			t.Fixable++
		}
	}
	return t
}

// Fails reports whether a new finding is at or above a severity.
func (r *Result) Fails(threshold rule.Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f *rule.Finding) bool { return !f.Old && f.Severity >= threshold })
}

// Crashes names each workflow that a fault in matrixvet kept from being checked. It is nil if there is none.
func (r *Result) Crashes() error {
	var all []error
	for _, w := range r.Workflows {
		if w.Crash != nil {
			all = append(all, fmt.Errorf("%s could not be checked: %w", w.File.Name, w.Crash))
		}
	}
	return errors.Join(all...)
}
