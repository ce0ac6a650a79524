package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/registry"
)

var kindVersion = &Rule{
	ID: "kind-version", Severity: Error,
	Summary: "a version of kind that is too old for its node image",
	Doc: "kind runs a Kubernetes cluster from a node image, and a newer image sometimes needs a newer kind. The rule applies only if the job pins kind's version. A job does that with an action's `version` input, with an exact release of that action (also in the comment after a commit), or with a download address.\n\n" +
		"These are the needs that it knows:\n\n" +
		"| node image | needs kind | for |\n" +
		"| --- | --- | --- |\n" +
		"| 1.24 and later | 0.13 | creating the cluster |\n" +
		"| 1.29.14, 1.30.10, 1.31.6, 1.32.1 and later patches; 1.33 and later | 0.27 | `kind load` |\n" +
		"| 1.33.12, 1.34.8, 1.35.5 and later patches; 1.36 and later | 0.32 | `kind load` |\n" +
		"| 1.37 and later | 0.32 | creating the cluster |\n\n" +
		"Whether `kind load` works depends on when the image was built. The patch numbers in those rows are inferred from the images that came with each release of kind, so those findings are warnings.",
	Wrong: `
e2e:
  steps:
    - uses: helm/kind-action@v1
      with:
        version: v0.12.0
        node_image: kindest/node:v1.33.12`,
	Right: `
e2e:
  steps:
    - uses: helm/kind-action@v1
      with:
        version: v0.32.0
        node_image: kindest/node:v1.33.12`,
	run: func(p *pass) {
		for leg := range p.Legs() {
			for _, cluster := range leg.Clusters {
				if f, ok := tooOld(cluster); ok {
					p.report(leg.Job, f, leg)
				}
			}
		}
	},
}

// kindBreak is a change in node images that older releases of kind cannot handle.
type kindBreak struct {
	// It affects every minor from this one on, and earlier minors from these patches on.
	minor   int
	patches map[int]int
	kind    int
	onLoad  bool
}

// The newest comes first, so that the advice mends them all.
var kindBreaks = []kindBreak{
	{minor: 37, kind: 32},
	{minor: 36, patches: map[int]int{33: 12, 34: 8, 35: 5}, kind: 32, onLoad: true},
	{minor: 33, patches: map[int]int{29: 14, 30: 10, 31: 6, 32: 1}, kind: 27, onLoad: true},
	{minor: 24, kind: 13},
}

func (b kindBreak) affects(node version.Version) bool {
	patch, listed := b.patches[node.Numbers[1]]
	return node.AtLeast(1, b.minor) || listed && node.AtLeast(1, node.Numbers[1], patch)
}

func tooOld(cluster images.Cluster) (Finding, bool) {
	ref, _ := registry.ParseReference(cluster.Image.String()) // an invalid one has no tag
	node, _ := version.Parse(ref.Tag)
	kind, _ := version.Parse(cluster.Kind.String())
	if ref.Name() != images.NodeRepository || node.Minor() == "" || kind.Minor() == "" || !cluster.Kind.Known() {
		return Finding{}, false
	}
	for _, b := range kindBreaks {
		if kind.AtLeast(0, b.kind) || !b.affects(node) || b.onLoad && cluster.Load.File == nil {
			continue
		}
		needed := fmt.Sprintf("%s0.%d.0", kind.Prefix, b.kind)
		part, _ := plan.Blame(cluster.Kind, 0, cluster.Kind.Len())
		f := Finding{
			Span: part.At, Value: kind.Text,
			Effect: "the cluster fails to start", Advice: "use kind " + needed + " or later",
			Message: fmt.Sprintf("kind %s is too old for %s:%s", kind.Text, ref.Name(), ref.Tag),
		}
		if b.onLoad {
			f.Severity = Warning
			f.Effect, f.Related = "`kind load` fails", []Related{{"images are loaded", cluster.Load}}
		}
		if edit, _, ok := plan.Replacement(cluster.Kind, 0, cluster.Kind.Len(), needed); ok {
			f.Span, f.Suggestion = edit.Span, edit.New
		} else if strings.Contains(part.At.Text(), "@") {
			f.Message += ", and this release of the action installs it by default"
			f.Advice = "set the action's version input to " + needed + " or later"
		}
		return f, true
	}
	return Finding{}, false
}
