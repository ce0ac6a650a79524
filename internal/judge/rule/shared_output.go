package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var sharedOutput = &Rule{
	ID: "shared-output", Severity: Warning,
	Summary: "one output to which several jobs write different values",
	Doc: "All the jobs of a matrix share one set of outputs. Each job that ends replaces the values of those before it, unless its own value is empty. So a later job that reads an output gets only one of the values, and not always the same one.\n\n" +
		"The rule reports an output that two jobs surely set to different values, neither of them empty. " +
		"It also reports the digest of an image, or the id of an artifact, that each job makes from its own matrix values. " +
		"An output that no job reads, or that is only tested for being empty, is left alone.",
	Wrong: `
build:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      arch: [amd64, arm64]
  outputs:
    file: ${{ steps.pack.outputs.file }}
  steps:
    - id: pack
      run: echo "file=app-${{ matrix.arch }}.tgz" >> "$GITHUB_OUTPUT"
publish:
  needs: build
  runs-on: ubuntu-latest
  steps:
    - run: ./publish ${{ needs.build.outputs.file }}`,
	Right: `
build:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      arch: [amd64, arm64]
  outputs:
    amd64: ${{ steps.pack.outputs.amd64 }}
    arm64: ${{ steps.pack.outputs.arm64 }}
  steps:
    - id: pack
      run: echo "${{ matrix.arch }}=app-${{ matrix.arch }}.tgz" >> "$GITHUB_OUTPUT"
publish:
  needs: build
  runs-on: ubuntu-latest
  steps:
    - run: ./publish ${{ needs.build.outputs.amd64 }} ${{ needs.build.outputs.arm64 }}`,
	run: func(p *pass) {
		var readers map[string]source.Span
		for _, job := range p.matrices() {
			for _, output := range outputsOf(job) {
				if readers == nil {
					readers = p.outputReaders()
				}
				reader, isRead := readers[strings.ToLower(job.ID+"."+output.Key.Text)]
				if !isRead {
					continue
				}
				if values, legs := differingOutputs(job, output); legs != nil {
					p.report(job, Finding{
						Span: output.Key.Span, Related: []Related{{"read", reader.FirstLine()}},
						Message: fmt.Sprintf("several jobs write different values to the output %s%s", quote(output.Key.Text), values),
						Effect:  "a later job gets only the value of whichever job ends last",
						Advice:  "give each job an output of its own, or pass the values on as artifacts",
					}, legs...)
				}
			}
		}
	},
}

// outputsOf returns the definitions of a job's outputs, which may be those of the workflow that it calls.
func outputsOf(job *plan.Job) []source.Pair {
	for _, leg := range job.Legs {
		if len(leg.Called) > 0 {
			return leg.Called[0].Workflow.Root.Get("on").Get("workflow_call").Get("outputs").Entries()
		}
	}
	return job.Node.Get("outputs").Entries()
}

// outputReaders maps "job.output" in lower case to the first place that uses its value.
func (p *pass) outputReaders() map[string]source.Span {
	readers := map[string]source.Span{}
	note := func(template *expr.Template, isCondition bool) {
		for _, read := range append(template.Reads("needs"), template.Reads("jobs")...) {
			isOutput := len(read.Keys) == 3 && strings.EqualFold(read.Keys[1].Value.Text.String(), "outputs")
			if !isOutput || onlyTestsEmptiness(read, isCondition) {
				continue
			}
			name := strings.ToLower(read.Keys[0].Value.Text.String() + "." + read.Keys[2].Value.Text.String())
			if _, seen := readers[name]; !seen {
				readers[name] = read.Expr.Span()
			}
		}
	}
	var visit func(key string, n *source.Node)
	visit = func(key string, n *source.Node) {
		switch {
		case !n.IsScalar():
			for _, item := range n.Items {
				visit("", item)
			}
			for _, pair := range n.Pairs {
				visit(pair.Key.Text, pair.Value)
			}
		case !strings.Contains(strings.ToLower(n.Text), "outputs"):
		case key == "if":
			note(p.Templates.Condition(n), true)
		default:
			note(p.Templates.Template(n), false)
		}
	}
	visit("", p.Def.Root)
	return readers
}

func onlyTestsEmptiness(read expr.Read, inCondition bool) bool {
	switch parent := read.Parent; {
	case parent == nil || parent.Op == expr.And || parent.Op == expr.Or:
		return inCondition
	case parent.Op == expr.Compare:
		return comparesWithEmpty(parent)
	default:
		return parent.Op == expr.Not
	}
}

// differingOutputs returns two legs that surely give an output different values, and a clause that shows them.
func differingOutputs(job *plan.Job, output source.Pair) (values string, legs []*plan.Leg) {
	running := slices.DeleteFunc(slices.Clone(job.Legs), func(l *plan.Leg) bool { return l.Skipped || l.Combination.Uncertain })
	var first *plan.Leg
	var written value.Text
	for _, leg := range running {
		switch text := leg.Outputs.Get(output.Key.Text).Text; {
		case text.Empty() != value.No:
		case first == nil:
			first, written = leg, text
		case value.SameText(text.String(), written.String()) == value.No || differInKnownParts(text, written):
			return fmt.Sprintf(", such as %s and %s", quote(written.Display()), quote(text.Display())), []*plan.Leg{first, leg}
		}
	}
	if len(running) > 1 && namesItsOwnProduct(job, output.Value) {
		return "", running
	}
	return "", nil
}

// differInKnownParts reports whether two texts differ in more than unknowns that all jobs share.
func differInKnownParts(a, b value.Text) bool {
	_, sharedA := a.Identity()
	_, sharedB := b.Identity()
	asManyHoles := strings.Count(a.String(), value.Hole) == strings.Count(b.String(), value.Hole)
	return sharedA && sharedB && asManyHoles && a.String() != b.String()
}

// products lists the outputs by which an action names the very thing that it has made.
var products = map[string][]string{
	"docker/build-push-action": {"digest", "imageid"},
	"actions/upload-artifact":  {"artifact-id", "artifact-url"},
}

// namesItsOwnProduct reports whether an output is the id of something that each leg makes from its own values.
func namesItsOwnProduct(job *plan.Job, definition *source.Node) bool {
	if !expr.IsDynamic(definition) {
		return false
	}
	whole := expr.ParseTemplate(value.OfScalar(definition)).Whole()
	if whole == nil {
		return false
	}
	context, keys, _ := whole.Path()
	return context == "steps" && len(keys) == 3 && slices.ContainsFunc(job.Steps, func(step *workflow.Step) bool {
		action, _ := step.Action()
		id, output := keys[0].Value.Text.String(), keys[2].Value.Text.String()
		return step.Node.Get("id").String() == id && step.If == nil && slices.Contains(products[action], output) &&
			slices.ContainsFunc(job.Reads(), func(r plan.Read) bool {
				return r.Step == step.Node && r.Parent == "with" && r.Key != "push" && varies(job, r)
			})
	})
}

// varies reports whether a read of the matrix gives two of a job's legs different values.
func varies(job *plan.Job, read plan.Read) bool {
	var values []value.Value
	for _, leg := range job.Legs {
		v := leg.Matrix
		for _, key := range read.Keys {
			v = v.Get(key.Value.Text.String())
		}
		values = append(values, v)
	}
	return len(shown(values)) > 1
}
