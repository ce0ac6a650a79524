package rule

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var unusedKey = &Rule{
	ID: "unused-key", Severity: Warning, Cause: true,
	Summary: "a key of an `include` entry or of an object that was meant to be read and is not",
	Doc: "GitHub accepts any key in an `include` entry or in an object, whether or not the job reads it. " +
		"The rule reports a key that makes no difference in these cases:\n\n" +
		"- Its name is nearly that of a key that the job does read. The job then runs without the value. " +
		"A lost space does the same: YAML reads `{os:macos-15}` as one key with no value.\n" +
		"- Its job does the same work as another, as `unused-axis` judges that.\n" +
		"- It holds runner labels or versions, while the runner or the version is fixed. This is an error.\n" +
		"- It is named as a variable, or as an input that a step leaves out. " +
		"GitHub gives a matrix key no meaning of its own, not even one called `env`.\n\n" +
		"Any other key that nothing reads is left alone, since it may be a note. " +
		"So is a key that another job reads through an anchor, or that a comment in the job reads.",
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
			p.unusedKeys(p.survey(job), p.misnamedKeys(job, readers[job]))
		}
	},
}

// unusedKeys reports the keys that make no difference, but for those which follow from a misnamed one.
func (p *pass) unusedKeys(s *survey, misnamed map[string]bool) {
	hasMisnamed := func(leg *plan.Leg) bool {
		return slices.ContainsFunc(leg.Matrix.Fields, func(field value.Field) bool { return misnamed[field.Key] })
	}
	judged := maps.Clone(misnamed)
	for _, idle := range s.idleKeys() {
		judged[idle.key.path] = true
		if s.isAxis(idle.key) || slices.ContainsFunc(idle.legs, hasMisnamed) || p.servesOtherJob(s.job, idle.key) {
			continue
		}
		f := s.idleFinding(idle)
		f.standsAlone = true
		p.report(s.job, f, idle.legs...)
	}
	reads := readsWithActions(s.job)
	for _, key := range s.keys {
		if !judged[key.path] && !isRead(reads, key.path) {
			p.unreadSetting(s, key)
		}
	}
}

// misnamedKeys reports the keys of include entries that were meant as others, and returns them.
func (p *pass) misnamedKeys(job *plan.Job, reads []plan.Read) map[string]bool {
	columns := columnsOf(job.Matrix)
	// A key that is read and that no job has is undefined-key's to report.
	wanted := slices.Clone(job.Matrix.Axes)
	for _, c := range columns {
		wanted = append(wanted, &c.Axis)
	}
	wanted = slices.DeleteFunc(wanted, func(a *plan.Axis) bool { return !isRead(reads, a.Key) })
	misnamed := map[string]bool{}
	for _, c := range columns {
		if !isRead(reads, c.Key) {
			misnamed[c.Key] = p.joinedKey(job, c, reads) || p.misspeltKey(job, c, wanted)
		}
	}
	return misnamed
}

// servesOtherJob reports whether another job has the very same entries, through an anchor, and uses the key.
func (p *pass) servesOtherJob(job *plan.Job, key *surveyedKey) bool {
	if len(key.written) == 0 {
		return false
	}
	at := key.written[0].Key.Span
	return slices.ContainsFunc(p.matrices(), func(other *plan.Job) bool {
		return other != job && isUsed(other.Reads(), key.path) && holds(other.Matrix.Node, at)
	})
}

// holds reports whether a node has a key that is written at a place. An alias stands elsewhere than its content.
func holds(n *source.Node, key source.Span) bool {
	return slices.ContainsFunc(n.List(), func(item *source.Node) bool { return holds(item, key) }) ||
		slices.ContainsFunc(n.Entries(), func(pair source.Pair) bool { return pair.Key.Span == key || holds(pair.Value, key) })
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
		setsBoth := func(i int) bool { return has(job.Matrix.Include[i], other.Key) }
		if suggest.Nearest(c.Key, []string{other.Key}) == "" || slices.ContainsFunc(c.entries, setsBoth) {
			continue
		}
		isNearer := meant == nil || suggest.Distance(c.Key, other.Key) < suggest.Distance(c.Key, meant.Key)
		if isNearer && (isSlip(c.Key, other.Key) || standsIn(job, c, other)) {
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
	if knowledge.NamesNote(c.Key) || digitsOf(c.Key) != digitsOf(other.Key) {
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
