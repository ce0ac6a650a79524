package upkeep

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/judge/retag"
)

// RunnerMove takes one job off one retired runner.
type RunnerMove struct {
	Job   coverage.JobID
	At    source.Span
	Edits []source.Edit
	// Left says why it cannot be made, or is "".
	Left string
}

// RetiredLabels lists the retired runners that jobs ask for.
func RetiredLabels(t *coverage.Table) (labels []string) {
	for _, job := range t.Jobs {
		if label := retiredLabel(job); label != "" {
			labels = append(labels, label)
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// retiredLabel is "" too for a job with several labels or a group, whose runner is the user's own.
func retiredLabel(job *coverage.Job) string {
	if len(job.Labels) != 1 || job.Job.Node.Get("runs-on").Get("group") != nil {
		return ""
	}
	label := strings.ToLower(job.Labels[0].String())
	if _, retired := runner.Retired[label]; !retired {
		return ""
	}
	return label
}

// MoveRunner returns a move for each job that asks for a retired label.
func MoveRunner(t *coverage.Table, label, successor string) (moves []*RunnerMove) {
	for _, job := range t.Jobs {
		if retiredLabel(job) != label {
			continue
		}
		i := slices.IndexFunc(moves, func(m *RunnerMove) bool { return m.Job == job.ID() })
		if i < 0 {
			i, moves = len(moves), append(moves, &RunnerMove{Job: job.ID(), At: job.Root().Job.Key.Span})
		}
		moves[i].add(job, successor)
	}
	return moves
}

func (m *RunnerMove) add(job *coverage.Job, successor string) {
	written := job.Labels[0]
	edits := retag.Edits(job.Leg, written, 0, written.Len(), successor)
	if len(edits) == 0 || edits[0].Span.File.URL != "" {
		m.Left = "it is not written in one place in this repository"
		return
	}
	if key := keyTiedTo(written, job.Matrix); key != "" {
		m.Left = "its " + key + " is for that runner"
	}
	for leg := job.Leg; leg != nil; leg = leg.Job.Caller {
		if leg.Job.Workflow.File.URL == "" {
			edits = append(edits, comparisons(leg.Job.Node.Span, written.String(), successor)...)
		}
		if matrix := leg.Job.Matrix; matrix != nil && matrix.Axis(written.Key()) != nil {
			isSuccessor := func(v value.Value) bool { return strings.EqualFold(v.Text.String(), successor) }
			if slices.ContainsFunc(matrix.Axis(written.Key()).Values, isSuccessor) {
				m.Left = "its list has " + successor + " already"
			}
		}
	}
	for _, edit := range edits {
		if !slices.ContainsFunc(m.Edits, func(other source.Edit) bool { return other.Span.Overlaps(edit.Span) }) {
			m.Edits = append(m.Edits, edit)
		}
	}
}

// keyTiedTo returns a matrix key whose value is a phrase with the label's release in it, as
// "Visual Studio 16 2019" is for windows-2019. The successor would not have that.
func keyTiedTo(label value.Text, matrix value.Value) string {
	_, release, _ := strings.Cut(label.String(), "-")
	for _, f := range matrix.Fields {
		words := strings.Fields(f.Value.Text.String())
		if f.Key != "name" && len(words) > 1 && slices.Contains(words, release) {
			return f.Key
		}
	}
	return ""
}

// comparisons edits the places where a job's expressions and scripts compare something with a label.
func comparisons(job source.Span, label, successor string) (edits []source.Edit) {
	own := "(" + regexp.QuoteMeta(label) + ")"
	onTheRight := `(?:[=!]=| =| -eq| -ne) *['"]?` + own + `(?:['"\s);]|$)`
	onTheLeft := `['"]` + own + `['"] *[=!]=`
	armOfCase := `^ *['"]?` + own + `['"]?\)`
	test := regexp.MustCompile("(?m)" + onTheRight + "|" + onTheLeft + "|" + armOfCase)
	for _, match := range test.FindAllStringSubmatchIndex(job.Text(), -1) {
		at := job.Sub(max(match[2], match[4], match[6]), max(match[3], match[5], match[7]))
		if !strings.Contains(at.Before(), "#") {
			edits = append(edits, source.Edit{Span: at, New: successor})
		}
	}
	return edits
}
