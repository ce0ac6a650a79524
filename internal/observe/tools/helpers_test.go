package tools_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

type files map[string]string

// job is one with a single matrix value, which its steps write as $V.
type job struct {
	// entry is such as `go: ["1.22"]`, and head holds further keys of the job.
	entry, head string
	// steps are written one a line, without their braces. One that has no key is a script.
	steps []string
	files files
}

func (j job) facts(t *testing.T) tools.Facts { return j.leg(t).Tools }

func (j job) leg(t *testing.T) *plan.Leg {
	t.Helper()
	key, _, _ := strings.Cut(j.entry, ":")
	text := fmt.Sprintf("on: [push, pull_request]\njobs:\n  test:\n    runs-on: ubuntu-24.04\n    strategy: {matrix: {%s}}\n    %s\n    steps:\n    - uses: actions/checkout@v5\n", j.entry, j.head)
	for _, step := range j.steps {
		if first, _, _ := strings.Cut(step, " "); strings.HasSuffix(first, ":") {
			text += "    - " + strings.ReplaceAll(step, " | ", "\n      ") + "\n"
		} else {
			text += fmt.Sprintf("    - run: %q\n", step)
		}
	}
	name := repo.WorkflowDir + "/ci.yml"
	tree := fstest.MapFS{name: {Data: []byte(strings.ReplaceAll(text, "$V", "${{ matrix."+key+" }}"))}}
	for name, content := range j.files {
		tree[name] = &fstest.MapFile{Data: []byte(content), Mode: 0o755}
	}
	r := repo.New(tree, ".")
	r.Workflows = []string{name}
	workflows, err := plan.Build([]*repo.Repo{r})
	if err != nil || workflows[0].Err != nil {
		t.Fatal(err, workflows[0].Err, "\n", text)
	}
	return workflows[0].Jobs[0].Legs[0]
}

// sketch gives a job's overrides as "VERSION by SOURCE", or "" where it has none.
func sketch(facts tools.Facts) string {
	var lines []string
	for _, o := range facts.Overrides {
		line := o.Runs.String()
		switch {
		case o.Needs != "":
			line = map[value.Truth]string{value.Yes: "fails", value.Maybe: "may fail", value.No: "not"}[o.Fails] + " for " + o.Needs
		case o.Cause == tools.RunnerDefault:
			line, o.Source = "default", "the runner"
		}
		if !o.Sure {
			line = "perhaps " + line
		}
		lines = append(lines, line+" by "+o.Source)
	}
	return strings.Join(lines, "; ")
}

// variant is a job that differs from a usual one in the fields that it sets.
type variant struct {
	name string
	job
	want string
}

func tryVariants(t *testing.T, usual job, variants []variant) {
	for _, v := range variants {
		t.Run(v.name, func(t *testing.T) {
			if v.entry == "" {
				v.entry = usual.entry
			}
			if v.steps == nil {
				v.steps = usual.steps
			}
			if v.files == nil {
				v.files = usual.files
			}
			if got := sketch(v.facts(t)); got != v.want {
				t.Errorf("got %q, want %q", got, v.want)
			}
		})
	}
}

func steps(list ...string) job { return job{steps: list} }

func (j job) with(f files) job {
	j.files = f
	return j
}

func setup(action, inputs string) string { return "uses: " + action + " | with: {" + inputs + "}" }
