package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var undefinedKey = &Rule{
	ID: "undefined-key", Severity: Error, Cause: true,
	Summary: "a use of `matrix.x` where no job has the key `x`",
	Doc: "GitHub reads a key that does not exist as empty. " +
		"A setup action then installs its default version and says nothing.\n\n" +
		"The level depends on the place that gets the empty value:\n\n" +
		"- It is an error where the value picks a runner, an image or a version, or lets every job fail. " +
		"It is also an error where the name is nearly that of a real key.\n" +
		"- It is a notice where the value only names a job, a step, a cache or an upload, or is only printed. " +
		"So it is where empty is normal: the value is all of a variable or an input that names no version, " +
		"a step only tests it with `!=`, it only adds packages or a line of extras to a script, " +
		"or another job has the same line and leaves the key empty at times.\n" +
		"- Anywhere else it is a warning.\n\n" +
		"The rule leaves these uses alone:\n\n" +
		"- The key has a fallback, as in `matrix.x || 'y'`. " +
		"This is reported only if the matrix has a similar key that nothing reads.\n" +
		"- The key is named like an option, such as `extra-args`, and does not look like a misspelling.\n" +
		"- The key stands in a matrix entry that is commented out.\n" +
		"- A step runs only if the key has a value, and another job of the workflow has the same condition and the key.\n" +
		"- The key is the whole script of a step that runs only if it has a value, or it only switches a step off, as " +
		"in `!matrix.x`. No work is lost without it.\n" +
		"- Some of the matrix's keys are computed while the workflow runs.",
	Wrong: `
test:
  strategy:
    matrix:
      python-version: ['3.13', '3.14']
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ matrix.python_version }}`,
	Right: `
test:
  strategy:
    matrix:
      python-version: ['3.13', '3.14']
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ matrix.python-version }}`,
	run: func(p *pass) {
		// Steps that an anchor shares may read a key for the sake of another job.
		defined := map[source.Span]bool{}
		var found []undefined
		for _, job := range p.Jobs {
			judged := map[string]*undefined{}
			for _, read := range job.Reads() {
				if len(read.Keys) == 0 || read.Section == "if" || read.Section == "strategy" {
					continue
				}
				u, done := judged[read.Path()]
				if !done {
					u = lookUp(job, read)
					judged[read.Path()] = u
				}
				if u == nil {
					defined[read.Expr.Span()] = true
				} else {
					found = append(found, undefined{job, p.Jobs, p.all, read, u.depth, u.siblings})
				}
			}
		}
		for _, u := range found {
			if f, ok := u.finding(); ok && !defined[u.read.Expr.Span()] {
				f.explains = keyUnset.of(u.job, u.read.Path())
				p.report(u.job, f, u.job.Legs...)
			}
		}
	},
}

// undefined is a read whose key at some depth exists in no job.
type undefined struct {
	job       *plan.Job
	peers     []*plan.Job
	workflows []*plan.Workflow
	read      plan.Read
	depth     int
	siblings  []string
}

// lookUp returns nil where the key exists, or may.
func lookUp(job *plan.Job, read plan.Read) *undefined {
	if len(job.Legs) == 0 || job.Matrix != nil && (job.Matrix.Open || job.Matrix.Assumed) {
		return nil
	}
	// Excluded values count too: the key is then no mistake.
	var level []value.Value
	if job.Matrix != nil {
		level = slices.Clone(job.Matrix.Include)
		for _, axis := range job.Matrix.Axes {
			for _, v := range axis.Values {
				level = append(level, value.OfFields(value.Field{Key: axis.Key, Value: v}))
			}
		}
	}
	for depth, key := range read.Keys {
		var next []value.Value
		var siblings []string
		for _, v := range level {
			if v.Kind == value.Unknown || v.Collection != nil && (v.Partial || v.Kind == value.Array) {
				return nil
			}
			if member, ok := v.Lookup(key.Value.Text.String()); ok {
				next = append(next, member)
			} else if v.Kind == value.Object {
				siblings = append(siblings, keysOf(v.Fields)...)
			}
		}
		level = next
		if next == nil {
			slices.Sort(siblings)
			return &undefined{depth: depth, siblings: slices.Compact(siblings)}
		}
	}
	return nil
}

func (u undefined) finding() (Finding, bool) {
	read, key := u.read, u.read.Keys[u.depth]
	name := key.Value.Text.String()
	nearest := suggest.Nearest(name, u.siblings)
	slip := nearest != "" && u.isSlipFor(name, nearest)
	if read.HasFallback() {
		nearest = suggest.Nearest(name, u.forgotten(name))
		slip = nearest != ""
	}
	if !slip && u.isOptional(name) || commentedOut(u.job, name) {
		return Finding{}, false
	}
	// Where nothing reads the similar key, the slip may be in the matrix and every read right.
	orphan := slip && !u.isRead(nearest)
	f := Finding{
		Span: read.Expr.Span(), Value: read.Path(),
		Message: fmt.Sprintf("no job defines matrix.%s", read.Path()), Effect: "GitHub reads it as empty in every job",
		Advice: "define the key or remove this use. The keys here are " + List(u.siblings),
	}
	switch {
	case u.job.Matrix == nil:
		f.Message = fmt.Sprintf("the job %s has no matrix, so matrix.%s is not defined", u.job.ID, read.Path())
		f.Advice = "write the value itself, or give the job a matrix"
		if input := u.meantInput(); input != "" {
			f.Advice = fmt.Sprintf("a called workflow does not see its caller's matrix. Did you mean inputs.%s?", input)
		}
	case !slip && u.depth == 0 && misspeltInclude(u.job.Matrix, name) != nil:
		axis := misspeltInclude(u.job.Matrix, name)
		f.Related = []Related{{"the entries are listed", axis.At}}
		f.Advice = fmt.Sprintf("GitHub takes %s for an ordinary key. Did you mean include?", axis.Key)
	case len(u.siblings) == 0:
		f.Advice = "leave the last key off, because the value before it has no keys"
	case slip:
		f.Advice = fmt.Sprintf("did you mean %s?", nearest)
		if read.HasFallback() {
			f.Effect = fmt.Sprintf("every job takes the fallback, and nothing reads the similar key %s", nearest)
		}
		if read.HasFallback() || orphan {
			f.Advice += " If that is the misspelt one, correct it in the matrix"
		}
		if at := key.Span(); at.Text() == name {
			f.Span, f.Suggestion = at, nearest
		}
	}
	if !slip || orphan && u.depth == 0 && u.job.Matrix.Axis(nearest) == nil {
		// One key that is missing is one cause, wherever it is read.
		f.once = u.job.Key.Span.File.Name + " " + u.job.ID + " " + strings.ToLower(read.Path())
	}
	f.Severity = u.severity(slip || u.meantInput() != "" && !namesOutput(read))
	f.standsAlone = f.Severity == Notice
	if u.letsAllFail() {
		f.Effect = "GitHub reads it as empty, so every job may fail without failing the run"
	}
	return f, true
}

// isSlipFor reports whether a name was meant as a sibling. Beside a key that is read too, a
// longer name is another option and no slip, as lflags is beside cflags.
func (u undefined) isSlipFor(name, sibling string) bool {
	near := suggest.Distance(name, sibling) <= 2 && (!knowledge.NamesOptions(name) || isSlip(name, sibling))
	return near || !u.isRead(sibling)
}

// isOptional reports whether the read is written so that the job can do without the key.
func (u undefined) isOptional(name string) bool {
	read := u.read
	if u.letsAllFail() {
		return false
	}
	onlyAsked := work.IsTested(read.Read) && read.Key != "if"
	return read.HasFallback() || u.isOption() || u.isHook() || onlyAsked || read.Key == "continue-on-error" ||
		u.job.Matrix != nil && knowledge.NamesOptions(name)
}

// severity is that of the place which gets the empty value.
func (u undefined) severity(slip bool) Severity {
	read := u.read
	picks := read.Section == "runs-on" || read.Key == "image" || read.Key == "container" ||
		read.Parent == "with" && knowledge.IsVersionInput(read.Action(), read.Key)
	switch {
	case read.OnlyNames() || isOnlyPrinted(read):
		return Notice
	case u.letsAllFail():
		return Error
	case !slip && !picks && u.isEmptyNormal():
		return Notice
	case read.Key == "if" || work.IsTested(read.Read) || read.HasFallback():
		return Warning
	case slip || picks:
		return Error
	}
	return Warning
}

// letsAllFail reports whether the read makes continue-on-error true by being empty, as !matrix.required does.
func (u undefined) letsAllFail() bool {
	whole, parent := u.read.Template.Whole(), u.read.Read.Parent
	// Before ||, an empty value only hands the choice on.
	if u.read.Key != "continue-on-error" || whole == nil || parent == nil || parent.Op == expr.Or {
		return false
	}
	return !slices.ContainsFunc(u.job.Legs, func(leg *plan.Leg) bool {
		return new(expr.Engine).Expr(whole, leg.Scope).Truth() != value.Yes
	})
}

// isEmptyNormal reports whether the job loses nothing by the empty value.
func (u undefined) isEmptyNormal() bool {
	read := u.read
	if parent := read.Read.Parent; read.Key == "if" {
		// The test is there to leave out some jobs, and this matrix has none of them.
		leavesOut := parent != nil && parent.Op == expr.Compare && parent.Name == "!=" && !comparesWithEmpty(parent)
		return leavesOut || u.isSwitchElsewhere()
	}
	// An empty variable or input counts as one that is left out. If a real key was meant, unused-axis says so.
	isWhole := isWholeVariable(read) || read.Parent == "with" && read.Template.Whole() == read.Expr
	name := read.Keys[u.depth].Value.Text.String()
	isOption := isWhole && (u.depth == 0 || len(u.siblings) > 0) && !knowledge.NamesVersion(name)
	return isOption || namesOutput(read) || u.onlyAdds(name) || u.isEmptyElsewhere()
}

// onlyAdds reports whether the read gives a script something further, without which its line is whole.
func (u undefined) onlyAdds(name string) bool {
	if u.job.Matrix == nil || u.read.Key != "run" || needAt(u.read) == required {
		return false
	}
	before, after := around(u.read)
	isOwnLine := strings.TrimSpace(before+after) == "" && u.read.Template.Whole() == nil
	isInstalled := strings.Contains(before, " install ") && strings.HasSuffix(before, " ")
	return isInstalled && knowledge.NamesPackages(name) || isOwnLine && knowledge.NamesAddition(name)
}

// isSwitchElsewhere reports whether another workflow has the same condition, and the key that switches it on.
func (u undefined) isSwitchElsewhere() bool {
	parent, at := u.read.Read.Parent, u.read.Expr.Span()
	isSwitch := parent == nil || parent.Op == expr.And || parent.Name == "==" && parent.Args[1].Value.Kind == value.Bool
	line := strings.TrimSpace(at.File.Line(at.Line()).Text())
	setting := " " + u.read.Keys[u.depth].Value.Text.String() + ": true"
	return isSwitch && slices.ContainsFunc(u.workflows, func(w *plan.Workflow) bool {
		return w.File != at.File && strings.Contains(w.File.Text, line) && strings.Contains(w.File.Text, setting)
	})
}

// meantInput returns the input of a called workflow that is named like the key, or "".
func (u undefined) meantInput() string {
	for _, input := range namesIn(u.job.Workflow.Inputs("workflow_call")) {
		if u.job.Matrix == nil && sameSubject(input, u.read.Path()) {
			return input
		}
	}
	return ""
}

// isEmptyElsewhere reports whether another job has the same line, and leaves the key empty in some of its legs.
func (u undefined) isEmptyElsewhere() bool {
	line := func(r plan.Read) string {
		at := r.Expr.Span()
		return strings.TrimSpace(at.File.Line(at.Line()).Text())
	}
	path := u.read.Path()
	lacks := func(leg *plan.Leg) bool { return leg.Value(path).Text.Len() == 0 }
	return slices.ContainsFunc(u.peers, func(other *plan.Job) bool {
		isSame := func(r plan.Read) bool {
			return len(r.Keys) > 0 && r.Path() == path && line(r) == line(u.read) && lookUp(other, r) == nil
		}
		return slices.ContainsFunc(other.Reads(), isSame) && slices.ContainsFunc(other.Legs, lacks)
	})
}

// isOption reports whether the read is made only once the key has proved to have a value,
// or is such a proof that another job shares, in which the key does exist.
func (u undefined) isOption() bool {
	proves := func(r plan.Read) bool {
		parent := r.Read.Parent
		return r.Path() == u.read.Path() && (parent == nil && r.Key == "if" || parent != nil && parent.Op == expr.And)
	}
	if u.read.Key != "if" {
		return slices.ContainsFunc(u.job.Reads(), func(r plan.Read) bool {
			own := u.read.Expr.Span()
			inFront := r.Read.Parent != nil && r.Read.Parent.Span().Contains(own) && r.Expr.Span().Start < own.Start
			return proves(r) && (inFront || r.Key == "if" && r.Step != nil && r.Step == u.read.Step)
		})
	}
	return u.job.Matrix != nil && proves(u.read) && slices.ContainsFunc(u.peers, func(other *plan.Job) bool {
		isDefinedProof := func(r plan.Read) bool { return r.Key == "if" && proves(r) && lookUp(other, r) == nil }
		return slices.ContainsFunc(other.Reads(), isDefinedProof)
	})
}

// isHook reports whether a condition is there for entries that bring a script of their
// own, or that opt out of a step. Templates have these, and most matrices use none.
func (u undefined) isHook() bool {
	if u.job.Matrix == nil || u.read.Key != "if" {
		return false
	}
	if parent := u.read.Read.Parent; parent != nil && parent.Op == expr.Not {
		return true
	}
	return slices.ContainsFunc(u.job.Reads(), func(r plan.Read) bool {
		return r.Step == u.read.Step && r.Key == "run" && r.Path() == u.read.Path() && r.Template.Whole() == r.Expr
	})
}

// forgotten lists the sibling keys that the job never reads. A fallback is deliberate
// unless it hides a slip for one of them.
func (u undefined) forgotten(name string) []string {
	if len(u.siblings) == 0 {
		return nil
	}
	used, named := map[string]bool{}, map[string]bool{}
	for _, r := range readsWithActions(u.job) {
		switch {
		case len(r.Keys) > u.depth:
			key := strings.ToLower(r.Keys[u.depth].Value.Text.String())
			used[key], named[key] = used[key] || !r.IsLabel(), true
		case !r.IsLabel() && r.Touches(u.read.Path()):
			return nil
		}
	}
	return slices.DeleteFunc(slices.Clone(u.siblings), func(sibling string) bool {
		// A key that names the job or picks its include has a purpose of its own.
		axis, key := u.job.Matrix.Axis(sibling), strings.ToLower(sibling)
		hasPurpose := named[key] || axis != nil && steersInclude(u.job.Matrix, axis)
		return used[key] || hasPurpose && suggest.Distance(name, sibling) > 2
	})
}

// misspeltInclude returns an axis such as `includes` whose entries have the key.
func misspeltInclude(m *plan.Matrix, key string) *plan.Axis {
	for _, axis := range m.Axes {
		hasKey := func(v value.Value) bool { return has(v, key) }
		if suggest.Distance(axis.Key, "include") <= 2 && slices.ContainsFunc(axis.Values, hasKey) {
			return axis
		}
	}
	return nil
}

// isRead reports whether the job does something with a sibling key.
func (u undefined) isRead(sibling string) bool {
	return slices.ContainsFunc(u.job.Reads(), func(r plan.Read) bool {
		return len(r.Keys) > u.depth && !r.IsLabel() && strings.EqualFold(r.Keys[u.depth].Value.Text.String(), sibling)
	})
}

// steersInclude reports whether an axis picks include entries that add keys to its jobs.
func steersInclude(m *plan.Matrix, axis *plan.Axis) bool {
	for i, entry := range m.Include {
		if has(entry, axis.Key) && len(m.Expansion.Extended[i]) > 0 && len(extrasOf(m, entry)) > 0 {
			return true
		}
	}
	return false
}
