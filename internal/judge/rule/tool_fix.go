package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/ask/releases"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/judge/retag"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// otherInstalls is what a change of version must respect in the rest of a workflow.
type otherInstalls struct {
	// working holds the places of the versions that some job can get, or may.
	working map[source.Span]bool
	asked   map[stepVersion]bool
}

type stepVersion struct {
	job     *plan.Job
	step    source.Span
	version string
}

func (o otherInstalls) add(i install) {
	o.asked[stepVersion{i.leg.Root().Job, i.At, i.version().String()}] = true
	if i.Status != verify.Missing {
		o.working[i.place()] = true
	}
}

// offerVersion gives the finding about some failing installs its advice, and its fix
// where there is one right answer.
func offerVersion(f *Finding, group []install, others otherInstalls) {
	first, cure := group[0], otherCure(group)
	text, nearest := first.version(), nearestForAll(group)
	written, isNumber := f.Span.Text(), text.Has(func(o *value.Origin) bool { return o.Number })
	if isNumber && trailingZero().MatchString(written) && written != text.String() {
		f.Suggestion = plan.Scalar(written)
		f.Advice = fmt.Sprintf("write %s, since a number loses its last zeros", f.Suggestion)
		return
	}
	if first.Obstacle != releases.NotBuilt && first.Obstacle != releases.Unreadable {
		f.Advice = cure
		return
	}
	working := others.working[f.Span]
	repeated := others.asked[stepVersion{first.leg.Root().Job, first.At, nearest}]
	if nearest == "" || repeated {
		f.Advice = joinAdvice(cure, adviceWithoutVersion(text.Key() != "", working, nearest))
		return
	}
	f.Advice = joinAdvice(fmt.Sprintf("use %s, the nearest version that works there", nearest), cure)
	edits := retag.Edits(first.leg, text, 0, text.Len(), nearest)
	// Where a matrix value is to blame, text that all jobs share is not the place to change.
	if len(edits) == 0 || !edits[0].Span.Overlaps(f.Span) {
		return
	}
	f.Span, f.Suggestion = edits[0].Span, edits[0].New
	if compared, ok := retag.Compared(first.leg, text.Key(), edits); ok {
		f.Related = append(f.Related, Related{"also to change: the test", compared})
		return
	}
	// A version file, or a variable, may have readers that we do not see.
	own := text.Key() != "" || first.leg.Job.Node.Span.Contains(f.Span)
	if own && !working && !first.Tolerated && isSameSeries(text.String(), nearest) && !namesImage(group, f.Span) {
		f.Fix = edits
	}
}

func adviceWithoutVersion(inMatrix, worksElsewhere bool, repeated string) string {
	switch {
	case inMatrix && worksElsewhere:
		return "exclude it for that runner"
	case inMatrix && repeated != "":
		return fmt.Sprintf("remove it, as the matrix already has %s, the nearest version that works", repeated)
	}
	return "use a version that is published for that runner"
}

// joinAdvice joins two pieces of advice, of which one may be empty.
func joinAdvice(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + ", or " + b
}

// nearestForAll returns the nearest version that works for every one of the installs, or "".
func nearestForAll(group []install) string {
	for _, text := range group[0].Alternatives {
		if !slices.ContainsFunc(group, func(i install) bool { return !slices.Contains(i.Alternatives, text) }) {
			return text
		}
	}
	return ""
}

// patchPattern matches a released version that is written in full, and holds its minor series.
var patchPattern = regex.Lazy(`^[a-z+-]*(\d+\.\d+)(\.\d+)+t?$`)

func isSameSeries(from, to string) bool {
	old, next := patchPattern().FindStringSubmatch(from), patchPattern().FindStringSubmatch(to)
	return old != nil && next != nil && old[1] == next[1]
}

// namesImage reports whether a value also picks an image, whose tags are another list.
func namesImage(group []install, at source.Span) bool {
	return slices.ContainsFunc(group, func(i install) bool {
		return slices.ContainsFunc(i.leg.Root().AllImages(), func(image *plan.Image) bool {
			return slices.ContainsFunc(placesOf(value.OfText(image.Ref)), at.Overlaps)
		})
	})
}
