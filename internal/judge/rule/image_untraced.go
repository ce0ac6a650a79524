package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var imageUntraced = &Rule{
	ID: "image-untraced", Severity: Notice,
	Summary: "a matrix of Kubernetes versions whose image could not be worked out",
	Doc: "The versions go into a program that matrixvet cannot read, so no image was checked. The finding shows a comment that names the image. If you put it above the list of versions, matrixvet checks that image.\n\n" +
		"There is no notice where the versions plainly go to something other than kind, such as minikube, k3s, envtest or kubeconform.",
	Wrong: `
e2e:
  strategy:
    matrix:
      k8s: [1.33.12, 1.34.11]
  steps:
    - run: cluster-tool up --kubernetes ${{ matrix.k8s }}`,
	Right: `
e2e:
  strategy:
    matrix:
      # matrixvet: image kindest/node:v${{ matrix.k8s }}
      k8s: [1.33.12, 1.34.11]
  steps:
    - run: cluster-tool up --kubernetes ${{ matrix.k8s }}`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			for _, key := range versionKeys(job) {
				if !untraced(job, key) {
					continue
				}
				template := "${{ matrix." + key.path + " }}"
				switch first := key.versions[0]; {
				case strings.HasPrefix(first, "v"):
					template = images.NodeRepository + ":" + template
				case strings.HasPrefix(first, "1"):
					template = images.NodeRepository + ":v" + template
				}
				p.report(job, Finding{
					Span: key.at, Value: job.ID + " " + key.path,
					Message: fmt.Sprintf("%s looks like Kubernetes versions, but no image could be worked out from it", key.path),
					Effect:  "no node image was checked for this job",
					Advice:  "if these versions pick an image, put this comment above them: # matrixvet: image " + template,
				}, job.Legs...)
				break
			}
		}
	},
}

func untraced(job *plan.Job, key *versionKey) bool {
	if len(job.ImageComments()) > 0 {
		return false
	}
	lost, started := false, false
	for _, top := range job.Legs {
		clusters := clustersOf(top)
		traced := false
		for leg := range top.All() {
			traced = traced || slices.ContainsFunc(leg.Pulls, pullsNode) || buildsNode(leg)
		}
		started = started || traced || len(clusters) > 0
		lost = lost || !traced && slices.ContainsFunc(clusters, func(c images.Cluster) bool { return !c.Image.Known() })
	}
	if started {
		return lost
	}
	feeds := feedsOf(job, key)
	return slices.ContainsFunc(feeds, func(f images.Feed) bool { return f.Unreadable }) &&
		!namesOtherTool(key.path) && !namesOtherTool(job.Node.Span.Text()) &&
		!slices.ContainsFunc(feeds, func(f images.Feed) bool { return namesOtherTool(f.Tool + " " + f.Value) })
}

// namesOtherTool reports whether a text names a tool that takes a Kubernetes version and pulls no node image.
func namesOtherTool(text string) bool {
	const helmOption = "--kube-version"
	return knowledge.HasWord(text, knowledge.OtherClusterTools...) || strings.Contains(text, helmOption)
}

func pullsNode(p images.Pull) bool { return knowledge.HasWord(p.Ref.String(), "node") }
