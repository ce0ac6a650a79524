package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/judge/retag"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var imageMissing = &Rule{
	ID: "image-missing", Severity: Error, Online: true,
	Summary: "an image whose tag or digest the registry does not have",
	Doc: "A job that pulls an image which does not exist fails. This is common with kind, the tool that starts a Kubernetes cluster from a `kindest/node` image. Only a few Kubernetes patches have such a node image. A vendor may also withdraw a tag.\n\n" +
		"The finding points at the place where the value is written. It suggests the tag as the registry spells it, or else the newest published patch of the same minor version. If the entry repeats something that the step adds itself, such as `-alpine`, it suggests the entry without that.\n\n" +
		"It is only a warning if the step is allowed to fail, if an earlier step may have built the image, or if the image's name was guessed from a program's source code.\n\n" +
		"`--fix` can move the tag to another patch of the same minor version. It also changes the `include`, `exclude` and `if` values that name the tag. It leaves the tag alone if the edit would change anything else.",
	Wrong: `
e2e:
  strategy:
    matrix:
      k8s: [v1.33.13, v1.34.11]
  steps:
    - run: kind create cluster --image kindest/node:${{ matrix.k8s }}`,
	Right: `
e2e:
  strategy:
    matrix:
      k8s: [v1.33.12, v1.34.11]
  steps:
    - run: kind create cluster --image kindest/node:${{ matrix.k8s }}`,
	run: func(p *pass) {
		for image := range p.Images() {
			if verdict := p.verdicts.Of(image); verdict.Status == verify.Missing && image.UnsetKey() == "" {
				p.report(image.Leg.Job, p.missing(image, verdict), image.Leg)
			}
		}
	},
}

func (p *pass) missing(image *plan.Image, verdict verify.Verdict) Finding {
	ref := image.Reference
	start, end := image.TagRange()
	if ref.Digest != "" {
		start, end = image.DigestRange()
	}
	f := imageFinding(image, start, end)
	f.Message, f.Effect = fmt.Sprintf("%s: %v", ref, verdict.Err), pullFails(image)
	if image.Route == images.Inferred {
		f.Message += fmt.Sprintf("; the name is inferred from the code at %s:%d", image.At.File.Name, image.At.Line())
	}
	// Nobody builds an image under the name of an official one.
	if image.MayBeBuilt.File != nil && !strings.HasPrefix(ref.Repository, "library/") {
		f.Severity, f.Effect = Warning, "the pull fails, unless an earlier step builds the image"
		f.Related = append(f.Related, Related{"may be built", image.MayBeBuilt})
	}
	doubled := adviseUndoubled(&f, image)
	if doubled {
		return f
	}
	if verdict.Nearest == "" {
		f.Advice = adviceWithoutTag(image)
		return f
	}
	f.Advice = fmt.Sprintf("use %s, %s", verdict.Nearest, why(ref.Tag, verdict))
	edits := retag.Edits(image.Leg, image.Ref, start, end, verdict.Nearest)
	// Where a matrix value is to blame, text that all jobs share is not the place to fix.
	if len(edits) == 0 || image.Ref.Key() != "" && !edits[0].Span.Overlaps(f.Span) {
		return f
	}
	f.Span, f.Suggestion = edits[0].Span, edits[0].New
	if f.Suggestion != verdict.Nearest {
		f.Advice = fmt.Sprintf("write %s to get %s, %s", f.Suggestion, verdict.Nearest, why(ref.Tag, verdict))
	}
	traced := image.Route != images.Inferred && !image.Doubt && image.MayBeBuilt.File == nil ||
		image.Route == images.Declared && f.Severity != Warning
	compared, isCompared := retag.Compared(image.Leg, image.Ref.Key(), edits)
	switch {
	case isCompared:
		f.Withheld = fmt.Sprintf("%s:%d tests for the old value, and must change with it", compared.File.Name, compared.Line())
	case p.clashes(image, f, verdict.Nearest):
		f.Withheld = "the matrix has that version already, or uses this value for another image too"
	case traced && verdict.Sure && isPatchMove(ref.Tag, verdict.Nearest):
		f.Fix = edits
	}
	return f
}

func why(missing string, verdict verify.Verdict) string {
	switch {
	case strings.EqualFold(strings.TrimPrefix(missing, "v"), strings.TrimPrefix(verdict.Nearest, "v")):
		return "which is how the tag is spelt"
	case !verdict.Sure:
		return "the nearest tag that was found; the list of tags could not be read to its end"
	case isPatchMove(missing, verdict.Nearest):
		return "the newest published patch of " + version.MinorOf(missing)
	}
	return "the nearest published tag"
}

func adviceWithoutTag(image *plan.Image) string {
	switch {
	case image.Reference.Digest != "":
		return "pin a digest that the registry has"
	case image.IsNode() && image.Reference.Tag == "latest":
		return "name a version, or leave the image out to get kind's default"
	}
	return "use a tag that is published"
}

// isPatchMove reports whether one tag is another patch, or spelling, of the other's minor.
func isPatchMove(from, to string) bool {
	old, _ := version.Parse(from)
	next, _ := version.Parse(to)
	sameMinor := len(next.Numbers) == 3 && old.Minor() == next.Minor()
	return len(next.Numbers) > 0 && (sameMinor || slices.Equal(old.Numbers, next.Numbers))
}

// clashes reports whether the new tag would repeat another entry, or the value also
// names an image that exists as it is. Either way, what to write is a choice.
func (p *pass) clashes(image *plan.Image, f Finding, tag string) bool {
	for _, leg := range image.Leg.Root().Job.Legs {
		for _, other := range leg.AllImages() {
			verdict := p.verdicts.Of(other)
			shares := slices.ContainsFunc(placesOf(value.OfText(other.Ref)), f.Span.Overlaps)
			sameKey := other.Ref.Key() == image.Ref.Key() && other.Ref.Key() != ""
			sameTag := other.Reference.Tag == tag || verdict.Nearest == tag
			repeats := sameKey && sameTag && other.Reference.Name() == image.Reference.Name()
			if other.Reference != image.Reference && (repeats || shares && verdict.Status != verify.Missing) {
				return true
			}
		}
	}
	return false
}
