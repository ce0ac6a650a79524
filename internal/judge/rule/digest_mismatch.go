package rule

import (
	"fmt"

	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var digestMismatch = &Rule{
	ID: "digest-mismatch", Severity: Error, Online: true,
	Summary: "a digest that belongs to another version than the tag beside it",
	Doc: "A digest is the `sha256:` checksum that pins an image. Given `tag@digest`, Docker pulls by the digest and ignores the tag. So if you copy an entry and change only the tag, the new job still runs the old version.\n\n" +
		"The rule reports a digest that the registry has under another minor version. Even with no network, it reports a digest that one workflow uses for two minor versions. A digest that only differs from the tag's present one is fine, because tags get pushed again.",
	Wrong: `
e2e:
  container: ${{ matrix.image }}
  strategy:
    matrix:
      image:
        - kindest/node:v1.33.12@sha256:DIGEST-OF-v1.33.12
        - kindest/node:v1.34.11@sha256:DIGEST-OF-v1.33.12`,
	Right: `
e2e:
  container: ${{ matrix.image }}
  strategy:
    matrix:
      image:
        - kindest/node:v1.33.12@sha256:DIGEST-OF-v1.33.12
        - kindest/node:v1.34.11@sha256:DIGEST-OF-v1.34.11`,
	run: func(p *pass) {
		var pins []pin
		// A digest's owner is the registry's word, or else the oldest version that
		// has it: new entries are copied from old ones.
		owners := map[string]pin{}
		for image := range p.Images() {
			tag, ok := version.Parse(image.Reference.Tag)
			if !ok || image.Reference.Digest == "" {
				continue
			}
			pins = append(pins, pin{image, tag, false})
			candidate, key := pins[len(pins)-1], image.Reference.Name()+image.Reference.Digest
			if confirmed, ok := version.Parse(p.verdicts.Of(image).Owner); ok {
				candidate = pin{image, confirmed, true}
			}
			owner, seen := owners[key]
			if !seen || !owner.confirmed && (candidate.confirmed || tag.Compare(owner.tag) < 0) {
				owners[key] = candidate
			}
		}
		for _, pin := range pins {
			ref := pin.image.Reference
			owner := owners[ref.Name()+ref.Digest]
			if pin.tag.Distance(owner.tag) > 0 && p.verdicts.Of(pin.image).Owner != ref.Tag {
				p.report(pin.image.Leg.Job, pin.mismatch(owner), pin.image.Leg)
			}
		}
	},
}

type pin struct {
	image     *plan.Image
	tag       version.Version
	confirmed bool
}

func (p pin) mismatch(owner pin) Finding {
	start, end := p.image.DigestRange()
	name := p.image.Reference.Name()
	f := imageFinding(p.image, start, end)
	f.Advice = fmt.Sprintf("pin the digest of %s:%s", name, p.tag.Text)
	if owner.confirmed {
		f.Message = fmt.Sprintf("the digest beside %s:%s belongs to %s", name, p.tag.Text, owner.tag.Text)
		f.Effect = fmt.Sprintf("Docker pulls by digest, so the job runs %s and %s is not tested", owner.tag.Text, p.tag.Text)
		return f
	}
	f.Message = fmt.Sprintf("%s:%s is pinned to the same digest as %s", name, p.tag.Text, owner.tag.Text)
	f.Effect = "Docker pulls by digest, so both jobs run one version and the other is not tested"
	start, end = owner.image.DigestRange()
	f.Related = append(f.Related, Related{"the same digest", imageFinding(owner.image, start, end).Span})
	return f
}
