package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

var unusedAxis = &Rule{
	ID: "unused-axis", Severity: Warning,
	Summary: "a list of values that nothing reads, so that several jobs do the same work",
	Doc: "An axis is a key of the matrix with a list of values. If nothing reads it, its jobs have different names but all do the same thing. The rule also reports a key of `include` entries, where jobs that it should tell apart do the same work.\n\n" +
		"A key that appears only in the name of the job or a step is usually fine. It is reported if it lists runner labels, or if a setup step asks for a fixed version of the same tool.\n\n" +
		"A counter such as `attempt: [1, 2, 3]` is left alone. So is a job that only prints a message in order to stand in for a required check.",
	Wrong: `
test:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      os: [ubuntu-latest, macos-latest]
  steps:
    - run: cargo test`,
	Right: `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-latest, macos-latest]
  steps:
    - run: cargo test`,
	run: func(p *pass) {
		readers := p.includeReaders()
		for _, job := range p.matrices() {
			p.unusedColumn(job, readers[job])
			for _, axis := range job.Matrix.Axes {
				if len(axis.Values) < 2 || !p.unused(job, axis) {
					continue
				}
				p.report(job, unusedFinding(job, axis, shown(axis.Values), nil), job.Legs...)
			}
		}
	},
}

func unusedFinding(job *plan.Job, axis *plan.Axis, values []string, causes []source.Span) Finding {
	f := Finding{
		Span: axis.At, Value: job.ID + " " + axis.Key, causes: append(causes, axis.At),
		Message: fmt.Sprintf("nothing in the job uses matrix.%s", axis.Key),
		Effect:  fmt.Sprintf("the jobs for %s all do the same work", List(values)),
		Advice:  fmt.Sprintf("use ${{ matrix.%s }} where the value is needed, or remove %s from the matrix", axis.Key, axis.Key),
	}
	if runsOn := job.Node.Get("runs-on"); listsRunners(axis) && runsOn.IsScalar() {
		f.Effect = fmt.Sprintf("the jobs for %s all run on %s", List(values), runsOn.Text)
		f.Advice = fmt.Sprintf("write `runs-on: ${{ matrix.%s }}`", axis.Key)
	}
	// A misspelt read is the cause, and undefined-key reports it.
	for _, read := range job.Reads() {
		if len(read.Keys) > 0 && !read.IsLabel() {
			f.causes = append(f.causes, read.Expr.Span())
		}
	}
	return f
}

func (p *pass) unused(job *plan.Job, axis *plan.Axis) bool {
	reads, labelled := job.Reads(), false
	uses := func(key string) bool {
		return slices.ContainsFunc(reads, func(r plan.Read) bool {
			labelled = labelled || r.Touches(key) && key == axis.Key
			return r.Touches(key) && !r.IsLabel()
		})
	}
	if uses(axis.Key) || isCounter(axis) || !worksByItsValues(job) {
		return false
	}
	if reads = readsWithActions(job); uses(axis.Key) || labelled && !listsRunners(axis) && !setsVersionItself(job, axis) {
		return false
	}
	// Through include and exclude, the axis may still decide the keys that are used.
	used := map[string]bool{}
	work := map[string]string{}
	for _, leg := range job.Legs {
		own, ok := leg.Matrix.Lookup(axis.Key)
		rest := value.OfFields()
		for _, field := range leg.Matrix.Fields {
			if _, known := used[field.Key]; !known {
				used[field.Key] = uses(field.Key)
			}
			if used[field.Key] {
				rest.Fields = append(rest.Fields, field)
			}
		}
		if other, same := work[canonical(rest)]; ok && same && other != canonical(own) && !steersInclude(job.Matrix, axis) {
			return true
		} else if ok {
			work[canonical(rest)] = canonical(own)
		}
	}
	return false
}

// worksByItsValues reports whether two jobs with the same values do the same real work.
func worksByItsValues(job *plan.Job) bool {
	return job.Settled() && !isPlaceholder(job) && !strings.Contains(job.Node.Span.Text(), "job-index")
}

var noteName = regexp.MustCompile(`(?i)(name|label|title|desc|description|notes?|comment|why|reason|id)$|^(build|job)$`)

// unusedColumn judges the keys of include entries as axes: it reports the one that
// was meant to tell apart some jobs that do the same work.
func (p *pass) unusedColumn(job *plan.Job, reads []plan.Read) {
	if len(job.Matrix.Include) < 2 || !worksByItsValues(job) {
		return
	}
	var suspects []*column
	used := map[string]bool{}
	for _, c := range columnsOf(job.Matrix) {
		if used[strings.ToLower(c.Key)] = isUsed(reads, c.Key); used[strings.ToLower(c.Key)] || len(c.Values) < 2 {
			continue
		}
		// Runner labels are unused-key's to report.
		if !listsRunners(&c.Axis) && !isCounter(&c.Axis) && !noteName.MatchString(c.Key) && (!isRead(reads, c.Key) || setsVersionItself(job, &c.Axis)) {
			suspects = append(suspects, c)
		}
	}
	if suspects == nil {
		return
	}
	// twin holds, for each entry that makes a job, the first one that does the same work.
	twin, first := map[int]*plan.Leg{}, map[string]*plan.Leg{}
	for _, leg := range job.Legs {
		if !leg.Combination.Added {
			continue
		}
		work := canonical(value.OfFields(slices.DeleteFunc(slices.Clone(leg.Matrix.Fields), func(f value.Field) bool {
			return !used[strings.ToLower(f.Key)] && job.Matrix.Axis(f.Key) == nil
		})...))
		if first[work] == nil {
			first[work] = leg
		}
		twin[leg.Combination.Cells[0].Entry] = first[work]
	}
	if i := slices.IndexFunc(suspects, func(c *column) bool { return knowledge.NamesVersion(c.Key) }); i > 0 {
		suspects[0], suspects[i] = suspects[i], suspects[0]
	}
	for _, c := range suspects {
		alike := map[*plan.Leg][]value.Value{}
		for i, entry := range c.entries {
			if leg := twin[entry]; leg != nil {
				alike[leg] = append(alike[leg], c.Values[i])
			}
		}
		for _, leg := range job.Legs {
			if values := shown(alike[leg]); len(values) > 1 {
				p.report(job, unusedFinding(job, &c.Axis, values, slices.Concat(c.keys, placesOf(c.Values...))), job.Legs...)
				return
			}
		}
	}
}

func steersInclude(m *plan.Matrix, axis *plan.Axis) bool {
	for i, entry := range m.Include {
		if _, names := entry.Lookup(axis.Key); names && len(m.Expansion.Extended[i]) > 0 && len(extrasOf(m, entry)) > 0 {
			return true
		}
	}
	return false
}

var counterName = regexp.MustCompile(`(?i)attempt|repeat|iteration|retry|replica|worker|instance|index|dummy|^(run|try|copy|id|n|i|_)s?$`)

func isCounter(axis *plan.Axis) bool {
	counts := axis.Values[0].AsNumber() == 0 || axis.Values[0].AsNumber() == 1
	for i, v := range axis.Values {
		counts = counts && v.Kind != value.Bool && v.AsNumber() == axis.Values[0].AsNumber()+float64(i)
	}
	return counts || counterName.MatchString(axis.Key)
}

var onlyPrints = regexp.MustCompile(`^(\s*((echo|exit|true|printf|#|:)[^\n]*)?\n?)*$`)

func isPlaceholder(job *plan.Job) bool {
	return job.Node.Get("uses") == nil && !slices.ContainsFunc(job.Steps, func(s *workflow.Step) bool {
		name, _ := s.Action()
		return name != "" && name != "actions/checkout" && name != "step-security/harden-runner" || !onlyPrints.MatchString(s.Run.String())
	})
}

func listsRunners(axis *plan.Axis) bool {
	return !slices.ContainsFunc(axis.Values, func(v value.Value) bool { return !runner.IsHosted(v.Text.String()) })
}

// setsVersionItself reports whether a step has an input such as python-version
// for the axis py, or has one while its name shows the axis.
func setsVersionItself(job *plan.Job, axis *plan.Axis) bool {
	name := strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(axis.Key), "_", "-"), "-version")
	return slices.ContainsFunc(job.Steps, func(s *workflow.Step) bool {
		named := strings.Contains(s.Node.Get("name").String(), "matrix."+axis.Key)
		return slices.ContainsFunc(s.With.Entries(), func(input source.Pair) bool {
			tool, isVersion := strings.CutSuffix(input.Key.Text, "-version")
			return isVersion && (named || len(name) > 1 && strings.HasPrefix(tool, name)) && !strings.Contains(input.Value.Text, "matrix")
		})
	})
}
