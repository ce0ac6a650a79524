package compare

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
)

// changedLine returns the line that best shows why an earlier job's value is gone: the changed
// one that is nearest to where the value was written, or else to the job or to its caller.
func changedLine(job *coverage.Job, was source.Span, now *coverage.Table) source.Span {
	for _, old := range []source.Span{was, job.Job.Key.Span, job.Root().Job.Key.Span} {
		if old.File == nil || old.File.URL != "" {
			continue
		}
		for _, r := range now.Repos {
			if r.Name(old.File.Path) != old.File.Name {
				continue
			}
			if file, err := r.File(old.File.Path); err == nil && file.Text != old.File.Text {
				return nearestChange(old, file)
			}
		}
	}
	return source.Span{}
}

func nearestChange(old source.Span, file *source.File) source.Span {
	best, least, shift := 0, len(old.File.Text)+1, 0
	for _, edit := range udiff.Lines(old.File.Text, file.Text) {
		if distance := max(edit.Start-old.Start, old.Start-edit.End+1, 0); distance < least {
			best, least = file.LineNumber(min(edit.Start+shift, max(0, len(file.Text)-1))), distance
			// Within one run of changed lines, a line is likely to have kept its place.
			if distance == 0 {
				best += min(old.Line()-old.File.LineNumber(edit.Start), max(0, strings.Count(edit.New, "\n")-1))
			}
		}
		shift += len(edit.New) - (edit.End - edit.Start)
	}
	return file.Line(best)
}
