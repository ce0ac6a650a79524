package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var unusedKey = &Rule{
	ID: "unused-key", Severity: Warning, Cause: true,
	Summary: "a key of an `include` entry that was meant to be read and is not",
	Doc: "GitHub accepts any key in an `include` entry, whether or not the job reads it. The rule reports a key that nothing reads in two cases:\n\n" +
		"- Its name is nearly that of a key that the job does read. The job then runs without the value. A lost space does the same: YAML reads `{os:macos-15}` as one key with no value.\n" +
		"- It holds runner labels, while `runs-on` names a fixed runner. A job that is named for Windows then runs on Linux.\n\n" +
		"Any other key that nothing reads is left alone, since it may be a note or a part of the job's name.",
	Wrong: `
build:
  strategy:
    matrix:
      include:
        - {name: intel, target: x86_64-unknown-linux-gnu}
        - {name: arm, traget: aarch64-unknown-linux-gnu}
  steps:
    - run: ./build ${{ matrix.target }}`,
	Right: `
build:
  strategy:
    matrix:
      include:
        - {name: intel, target: x86_64-unknown-linux-gnu}
        - {name: arm, target: aarch64-unknown-linux-gnu}
  steps:
    - run: ./build ${{ matrix.target }}`,
	run: func(p *pass) {
		readers := p.includeReaders()
		for _, job := range p.matrices() {
			reads, columns := readers[job], columnsOf(job.Matrix)
			if len(columns) == 0 {
				continue
			}
			// A key that is read and that no job has is undefined-key's to report.
			wanted := slices.Clone(job.Matrix.Axes)
			for _, c := range columns {
				wanted = append(wanted, &c.Axis)
			}
			wanted = slices.DeleteFunc(wanted, func(a *plan.Axis) bool { return !isRead(reads, a.Key) })
			for _, c := range columns {
				if isUsed(reads, c.Key) || !isRead(reads, c.Key) && (p.joinedKey(job, c, reads) || p.misspeltKey(job, c, wanted)) {
					continue
				}
				if listsRunners(&c.Axis) && worksByItsValues(job) {
					p.unreadRunners(job, c)
				}
			}
		}
	},
}

// joinedKey reports a key and value with no space between, as in {os:macos-15}, and
// returns whether it did. YAML reads the two as one key with no value.
func (p *pass) joinedKey(job *plan.Job, c *column, reads []plan.Read) bool {
	key, rest, _ := strings.Cut(c.Key, ":")
	if rest == "" || c.Values[0].Kind != value.Null || !isRead(reads, key) {
		return false
	}
	for i, at := range c.keys {
		entry := job.Matrix.Include[c.entries[i]].At
		p.report(job, Finding{
			Span: at, Suggestion: key + ": " + rest, Value: job.ID + " " + c.Key, misplaces: entry, leavesErrors: true,
			Message: fmt.Sprintf("YAML reads %s as one key with no value", c.Key),
			Effect:  fmt.Sprintf("the entry does not set matrix.%s", key), Advice: "put a space after the colon",
		}, legsOfEntry(job, c.entries[i])...)
	}
	return true
}

// misspeltKey reports a column that was meant as one of the wanted keys, and returns whether it did.
func (p *pass) misspeltKey(job *plan.Job, c *column, wanted []*plan.Axis) bool {
	var meant *plan.Axis
	for _, other := range wanted {
		// An entry that sets both keys shows that they are two.
		if suggest.Nearest(c.Key, []string{other.Key}) == "" || slices.ContainsFunc(c.entries, func(i int) bool { return has(job.Matrix.Include[i], other.Key) }) {
			continue
		}
		if (isSlip(c.Key, other.Key) || standsIn(job, c, other)) && (meant == nil || suggest.Distance(c.Key, other.Key) < suggest.Distance(c.Key, meant.Key)) {
			meant = other
		}
	}
	if meant == nil {
		return false
	}
	for i, at := range c.keys {
		f := Finding{
			Span: at, Suggestion: meant.Key, Value: job.ID + " " + c.Key, leavesErrors: true,
			Message: fmt.Sprintf("nothing in the job reads the key %s", c.Key),
			Effect:  fmt.Sprintf("the job reads matrix.%s, so the value %s is never used", meant.Key, value.Show(c.Values[i])),
			Advice:  fmt.Sprintf("did you mean %s?", meant.Key),
		}
		if job.Matrix.Axis(meant.Key) != nil {
			f.misplaces = job.Matrix.Include[c.entries[i]].At
		}
		if j := slices.IndexFunc(job.Reads(), func(r plan.Read) bool { return len(r.Keys) > 0 && r.Touches(meant.Key) }); j >= 0 {
			f.Related = []Related{{"matrix." + meant.Key + " is read", job.Reads()[j].Expr.Span()}}
		}
		p.report(job, f, legsOfEntry(job, c.entries[i])...)
	}
	return true
}

// isSlip reports whether two near names differ as by a slip of the hand. Names that
// are meant to differ do so at their start or in a digit, as cflags and lflags do.
func isSlip(a, b string) bool {
	a, b = separators.Replace(strings.ToLower(a)), separators.Replace(strings.ToLower(b))
	switch distance, shortest := suggest.Distance(a, b), min(len(a), len(b)); {
	case distance == 0:
		return true
	case shortest < 3 || digitsOf(a) != digitsOf(b):
		return false
	case distance == 1:
		return a[1:] != b[1:]
	default:
		return distance == 2 && shortest > 5 && a[:2] == b[:2]
	}
}

// standsIn reports whether more than its name shows that a column was meant as another
// key: it holds the same sort of value, or its job needs the other key and lacks it.
func standsIn(job *plan.Job, c *column, other *plan.Axis) bool {
	if noteName.MatchString(c.Key) || digitsOf(c.Key) != digitsOf(other.Key) {
		return false
	}
	v := c.Values[0]
	alike := func(w value.Value) bool {
		return isVersionValue(v) && isVersionValue(w) || runner.IsHosted(v.Text.String()) && runner.IsHosted(w.Text.String()) ||
			v.Kind == value.String && v.Text.String() == w.Text.String()
	}
	if slices.ContainsFunc(other.Values, alike) {
		return true
	}
	return slices.ContainsFunc(legsOfEntry(job, c.entries[0]), func(leg *plan.Leg) bool {
		need, _ := needOf(leg, other.Key)
		alone := !slices.ContainsFunc(job.Legs, func(l *plan.Leg) bool { return l != leg && !has(l.Matrix, other.Key) })
		return !has(leg.Matrix, other.Key) && (need == required || need == taken && alone && len(job.Legs) > 2)
	})
}

// unreadRunners reports a column of runner labels, at the first that its job does not run on.
func (p *pass) unreadRunners(job *plan.Job, c *column) {
	f := Finding{leavesErrors: true}
	chooser := runnerChooser(job)
	if chooser.Key == nil {
		return
	}
	var astray []*plan.Leg
	var labels []value.Value
	for i, v := range c.Values {
		for _, leg := range legsOfEntry(job, c.entries[i]) {
			if leg = legOnRunner(leg, chooser.Value); leg == nil || !runsElsewhere(leg, v.Text.String(), c) {
				continue
			}
			if astray == nil {
				f.Span = c.keys[i]
			}
			astray, labels = append(astray, leg), append(labels, v)
		}
	}
	if astray == nil {
		return
	}
	var actual []string
	for _, label := range astray[0].Labels {
		actual = append(actual, label.Display())
	}
	runsOn, name := chooser.Value.Span, chooser.Key.Text
	subject := name
	if name != "runs-on" {
		subject = "the input " + name
	}
	f.Value, f.Related, f.causes = job.ID+" "+c.Key, []Related{{"the runner is chosen", runsOn}}, []source.Span{runsOn}
	f.Message = fmt.Sprintf("the key %s holds runner labels, but %s does not read it", c.Key, subject)
	f.Effect = fmt.Sprintf("what is meant for %s runs on %s", List(shown(labels)), strings.Join(actual, ", "))
	f.Advice = fmt.Sprintf("write `%s: ${{ matrix.%s }}`", name, c.Key)
	if len(c.Values) < len(job.Legs) && slices.ContainsFunc(job.Legs, func(leg *plan.Leg) bool { return !has(leg.Matrix, c.Key) }) {
		f.Advice = fmt.Sprintf("write `%s: ${{ matrix.%s || '%s' }}`", name, c.Key, actual[0])
	}
	p.report(job, f, astray...)
}

// runnerChooser returns a job's runs-on. For a job that calls a workflow, it returns
// the one input that is a runner label, if there is just one.
func runnerChooser(job *plan.Job) source.Pair {
	if job.Node.Get("uses") == nil {
		return job.Node.Pair("runs-on")
	}
	inputs := slices.DeleteFunc(slices.Clone(job.Node.Get("with").Entries()), func(input source.Pair) bool { return !runner.IsHosted(input.Value.String()) })
	if len(inputs) != 1 {
		return source.Pair{}
	}
	return inputs[0]
}

// legOnRunner returns the leg itself or, if it calls a workflow, a called leg that runs on the given input.
func legOnRunner(leg *plan.Leg, input *source.Node) *plan.Leg {
	if leg.Job.Node.Get("uses") == nil {
		return leg
	}
	for _, called := range leg.Called {
		for _, inner := range called.Legs {
			if len(inner.Labels) == 1 && inner.Labels[0].String() == input.String() {
				return inner
			}
		}
	}
	return nil
}

// runsElsewhere reports whether a leg, whose runner no matrix value names, runs on
// something other than a label of a column.
func runsElsewhere(leg *plan.Leg, label string, c *column) bool {
	if len(leg.Labels) == 0 || leg.Skipped || slices.ContainsFunc(leg.Labels, func(l value.Text) bool { return l.Key() != "" || !l.Known() || l.Assumed() }) {
		return false
	}
	actual, meant := leg.Labels[0].String(), runner.Describe([]string{label})
	switch {
	case leg.Machine.OS == "":
		// Whatever a private runner is, it is not two systems, unless runs-on chooses.
		fixed := !slices.ContainsFunc(leg.Job.Reads(), func(r plan.Read) bool { return r.Section == "runs-on" })
		return fixed && !strings.Contains(strings.ToLower(actual), strings.ToLower(label[:strings.IndexByte(label, '-')])) &&
			slices.ContainsFunc(c.Values, func(v value.Value) bool { return runner.Describe([]string{v.Text.String()}).OS != meant.OS })
	case leg.Machine.OS != meant.OS:
		return true
	case !runner.IsHosted(actual) || leg.Job.Node.Get("container") != nil:
		return false
	case leg.Machine.Arch != meant.Arch:
		return true
	}
	// Another release of the same system may be that of an image which the entry names.
	release := strings.Split(label, "-")[1]
	if slices.ContainsFunc(leg.Matrix.Fields, func(f value.Field) bool {
		text := f.Value.Text.String()
		return !strings.EqualFold(f.Key, c.Key) && !noteName.MatchString(f.Key) && (strings.Contains(text, release) || strings.Contains(text, ":"))
	}) {
		return false
	}
	if meant.OS == runner.Linux {
		return runner.UbuntuRelease([]string{label}) != runner.UbuntuRelease([]string{actual})
	}
	own := strings.Split(actual, "-")[1]
	return release != own && release != "latest" && own != "latest"
}
