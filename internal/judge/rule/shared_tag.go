package rule

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/observe/writes"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

const sharedTagJob = `
publish:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      arch: [amd64, arm64]
  steps:
    - uses: docker/build-push-action@v6
      with:
        platforms: linux/${{ matrix.arch }}
        push: true
        tags: ghcr.io/acme/app:latest`

var sharedTag = &Rule{
	ID: "shared-tag", Severity: Warning,
	Summary: "one tag or file name under which several jobs publish different things",
	Doc: "A tag holds one image, and a release holds one file of each name. When the jobs of a matrix publish " +
		"different ones under the same name, only one of them is left.\n\n" +
		"| what is published | by |\n" +
		"| --- | --- |\n" +
		"| an image | `docker/build-push-action`, with tags that are written out or come from `docker/metadata-action` |\n" +
		"| an image | `build --push`, or `build` and then `push`, with Docker, Podman, Buildah or nerdctl |\n" +
		"| a release asset | `gh release upload`, `softprops/action-gh-release`, `ncipollo/release-action`, " +
		"`svenstaro/upload-release-action` or `actions/upload-release-asset` |\n\n" +
		"Two images differ if their platform, context, Dockerfile, target or build arguments do. Two assets differ " +
		"if they come from different paths or systems, or if an earlier command was given a matrix value. A file " +
		"from the repository is the same in every job.\n\n" +
		"A rule of `docker/metadata-action` counts only for the events on which it gives a tag and the step pushes. " +
		"A `prefix` or `suffix` in its `flavor` does not reach the tag `latest` unless you add `onlatest=true`. Nor " +
		"does that `prefix` reach `type=sha` or `event=pr`, which have their own.\n\n" +
		"A clash is reported only if both jobs surely get to the step, or both depend on one condition such as " +
		"`github.ref == 'refs/heads/main'`. These are left alone:\n\n" +
		"- a name that holds a step's unknown output, since it may differ from job to job;\n" +
		"- pushes by digest, and jobs whose digests a later job joins into one image;\n" +
		"- a registry on `localhost`, on an IP address or with a port, since each job may have its own;\n" +
		"- assets that are named by a pattern such as `dist/*`, or that may not exist in every job.",
	Wrong: sharedTagJob,
	Right: sharedTagJob + "-${{ matrix.arch }}",
	run: func(p *pass) {
		type publisher struct {
			leg *plan.Leg
			writes.Publication
		}
		first := map[slot]publisher{}
		reported := map[source.Span]source.Span{}
		for leg := range p.Legs() {
			for _, own := range leg.Writes.Published {
				at, sure := slotOf(leg, own.Slot)
				earlier, taken := first[at]
				switch {
				case !sure:
				case !taken:
					first[at] = publisher{leg, own}
				case earlier.leg != leg && replaces(leg, own, earlier.Publication) && (own.Asset || !mergesDigests(leg)):
					// One step gets one finding, however many tags it has.
					if place, ok := reported[own.By]; !ok || place == own.At {
						reported[own.By] = own.At
						p.report(leg.Job, sharedTagFinding(own, earlier.Publication), earlier.leg, leg)
					}
				}
			}
		}
	},
}

// slot is a place outside the runners to which several legs of one job may write.
type slot struct {
	root *plan.Job
	job  *source.Node
	name string
}

// slotOf reports false for a leg that may not run when the others do.
func slotOf(leg *plan.Leg, name string) (_ slot, sure bool) {
	// Each environment has secrets and variables of its own.
	ownSecrets := false
	leg.Job.Node.Get("environment").Scalars(func(n *source.Node) { ownSecrets = ownSecrets || expr.IsDynamic(n) })
	if ownSecrets && (strings.Contains(name, "secrets") || strings.Contains(name, "vars")) {
		return slot{}, false
	}
	for l := leg; l != nil; l = l.Job.Caller {
		if l.Combination.Uncertain || l.Conditional && l.Job.Caller != nil {
			return slot{}, false
		}
	}
	return slot{leg.Root().Job, leg.Job.Node, name}, true
}

// replaces reports whether a publication differs from an earlier one. Jobs that run one
// at a time may mean the last version to win, but hardly the last platform.
func replaces(leg *plan.Leg, own, earlier writes.Publication) bool {
	inOrder := leg.Root().Job.Node.Get("strategy").Get("max-parallel").String() == "1"
	otherPlatform := own.Platform != earlier.Platform && own.Platform != "" && earlier.Platform != ""
	return otherPlatform || own.Recipe != earlier.Recipe && !inOrder
}

var joinsImages = regex.Lazy(`imagetools create|manifest (create|push)`)

// mergesDigests reports whether a later job may put all the legs' images under the tag.
func mergesDigests(leg *plan.Leg) bool {
	text, callers := leg.Job.Workflow.File.Text, leg.Root().Job.Workflow.File.Text
	return digestOfStep().MatchString(text) && (joinsImages().MatchString(text) || joinsImages().MatchString(callers))
}

var digestOfStep = regex.Lazy(`steps\.[\w-]+\.outputs\.digest`)

func sharedTagFinding(own, earlier writes.Publication) Finding {
	f := Finding{
		Span: own.At, Message: "several jobs push different images as " + quote(own.Name),
		Effect: "each push replaces the one before, so the tag holds the image of whichever job ends last",
		Advice: "add the matrix value that sets the jobs apart to the tag",
	}
	switch {
	case own.Asset:
		f.Message = "several jobs upload different files as the release asset " + quote(own.Name)
		f.Effect = "a release holds one file of each name, so each later upload fails or replaces the one before"
		f.Advice = "add the matrix value that sets the jobs apart to the file's name"
	case own.Platform != earlier.Platform:
		f.Advice = "build all platforms in one job, or give each its own tag " +
			"and join them with `docker buildx imagetools create`"
	}
	if !own.By.Overlaps(own.At) {
		f.Related = []Related{{"published", own.By}}
	}
	return f
}
