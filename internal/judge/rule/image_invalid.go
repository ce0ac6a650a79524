package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/registry"
)

var imageInvalid = &Rule{
	ID: "image-invalid", Severity: Error,
	Summary: "an image name that Docker does not accept",
	Doc: "Docker refuses a name that breaks its rules, so the job fails. Finding this needs no network.\n\n" +
		"The usual causes are an empty tag, a space, a capital letter in the name, and `sha256:` pasted twice. Another is an entry that holds the whole image name while the step adds the name too.",
	Wrong: `
test:
  container: ${{ matrix.image }}
  strategy:
    matrix:
      image: ["postgres: 17.6"]`,
	Right: `
test:
  container: ${{ matrix.image }}
  strategy:
    matrix:
      image: ["postgres:17.6"]`,
	run: func(p *pass) {
		for image := range p.Images() {
			if image.Invalid == nil || image.UnsetKey() != "" {
				continue
			}
			f := imageFinding(image, 0, image.Ref.Len())
			f.Message = fmt.Sprintf("%s is not a valid image: %v", quote(image.Ref.String()), image.Invalid)
			f.Effect = pullFails(image)
			doubled := adviseUndoubled(&f, image)
			if at, mended, ok := mend(image); ok && !doubled {
				f.Span, f.Suggestion, f.Advice = at.At, mended, "write "+mended
			}
			p.report(image.Leg.Job, f, image.Leg)
		}
	},
}

var mendings = []func(string) string{
	func(s string) string { return strings.Join(strings.Fields(s), "") },
	func(s string) string { return strings.ReplaceAll(s, "sha256:sha256:", "sha256:") },
	func(s string) string { return strings.ReplaceAll(s, "+", "-") },
	strings.ToLower,
}

// mend looks for a small change to one part that makes the reference valid.
func mend(image *plan.Image) (at value.Part, mended string, ok bool) {
	flat := image.Ref.String()
	for part := range image.Ref.Parts() {
		written := flat[part.Start:part.End]
		for _, change := range mendings {
			mended := change(written)
			_, err := registry.ParseReference(flat[:part.Start] + mended + flat[part.End:])
			if err == nil && mended != "" && written == part.At.Text() {
				return part, mended, true
			}
		}
	}
	return value.Part{}, "", false
}
