package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var unusedAxis = &Rule{
	ID: "unused-axis", Severity: Warning,
	Summary: "a list of values that makes no difference to what its jobs do",
	Doc: "An axis is a key of the matrix with a list of values. The rule compares the work of its jobs: the runner, " +
		"the images, the actions with their inputs, the commands with their arguments, folders and variables, " +
		"and the files written. It follows scripts, composite actions and called workflows. " +
		"Labels are no work: the names of jobs, steps and uploads, cache keys, coverage flags and printed text. " +
		"Whatever cannot be read counts as work, with all that it is given.\n\n" +
		"The rule reports two things:\n\n" +
		"- Jobs for different values do the same work.\n" +
		"- An axis of runners, images or versions reaches only labels and conditions, " +
		"while the runner, the image or the version is fixed or left out.\n\n" +
		"It is an error where the jobs are named for a runner, an image or a version that they do not get.\n\n" +
		"A counter such as `attempt: [1, 2, 3]` is left alone. " +
		"So is a job that only prints a message in order to stand in for a required check.",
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
		for _, job := range p.matrices() {
			s := surveyOf(job)
			for _, idle := range s.idleKeys() {
				if s.isAxis(idle.key) {
					p.report(job, s.idleFinding(idle), idle.legs...)
				}
			}
		}
	},
}

// idleKey is a key that makes no difference to some legs.
type idleKey struct {
	key  *surveyedKey
	legs []*plan.Leg
	// effect says what those legs do. proved means that it is not what they are named for.
	effect string
	proved bool
	// partial means that the key does change the work of other legs.
	partial bool
}

// isAxis reports whether a key is an axis, or a field of an axis's objects of which none is used.
func (s *survey) isAxis(key *surveyedKey) bool {
	isUsedSibling := func(other *surveyedKey) bool { return other.root() == key.root() && other.flow.Has(work.Work) }
	return key.axis != nil || s.job.Matrix.Axis(key.root()) != nil && !slices.ContainsFunc(s.keys, isUsedSibling)
}

// idleKeys lists the keys that make no difference, each once.
func (s *survey) idleKeys() (idle []idleKey) {
	judged := map[*surveyedKey]bool{}
	for _, key := range s.keys {
		for _, judge := range []func(*surveyedKey) (idleKey, bool){s.fixedRunner, s.fixedImage, s.fixedVersion} {
			if found, is := judge(key); is {
				judged[key] = true
				idle = append(idle, found)
				break
			}
		}
	}
	for _, t := range s.twins() {
		if judged[t.key] {
			continue
		}
		legs := t.legs()
		values := shown(t.key.valuesIn(legs))
		found := idleKey{key: t.key, legs: legs, effect: fmt.Sprintf("the jobs for %s do the same work", List(values))}
		found.partial = t.key.flow.Has(work.Work|work.Choice) || len(values) < 2 || !s.areAllAlike(t, len(values))
		if first := t.pairs[0]; found.partial {
			found.effect = fmt.Sprintf("the job %s does the same work as %s", quote(s.title(first[1])), quote(s.title(first[0])))
		}
		idle = append(idle, found)
	}
	return idle
}

// areAllAlike reports whether some legs that do one piece of work have all of the twins' values between them.
func (s *survey) areAllAlike(t *twins, values int) bool {
	byWork := map[uint64][]*plan.Leg{}
	for _, leg := range t.legs() {
		byWork[s.work[leg].Digest] = append(byWork[s.work[leg].Digest], leg)
	}
	for _, legs := range byWork {
		if len(shown(t.key.valuesIn(legs))) == values {
			return true
		}
	}
	return false
}

// title names a leg by its values, which its name may not show.
func (s *survey) title(leg *plan.Leg) string { return leg.Combination.Name(s.job.ID) }

// fixedImage judges a list of images that does no work, while a container of the job is one of them.
func (s *survey) fixedImage(key *surveyedKey) (idleKey, bool) {
	var fixed []string
	for _, container := range s.job.Containers() {
		if mentionsMatrix(container.Image()) {
			return idleKey{}, false
		}
		fixed = append(fixed, container.Image().String())
	}
	isFixed := func(v value.Value) bool {
		return strings.Contains(v.Text.String(), ":") && slices.Contains(fixed, v.Text.String())
	}
	values := key.valuesIn(s.legs)
	at := slices.IndexFunc(values, isFixed)
	if at < 0 || key.flow.Has(work.Work|work.Overruled) {
		return idleKey{}, false
	}
	astray := slices.DeleteFunc(slices.Clone(s.legs), func(leg *plan.Leg) bool {
		own := key.values[leg]
		return isFixed(own) || !strings.Contains(own.Text.String(), ":") || s.installsItself(key, leg, "")
	})
	effect := fmt.Sprintf("what is meant for %s gets the image %s", List(shown(key.valuesIn(astray))), values[at].Text)
	return idleKey{key: key, legs: astray, effect: effect, proved: true}, len(astray) > 0
}

// fixedVersion judges a list of versions that only labels and conditions read. It is idle where two
// legs that differ in nothing else that they use ask one setup step for the same version.
func (s *survey) fixedVersion(key *surveyedKey) (idleKey, bool) {
	if key.flow.Has(work.Work|work.Overruled) || !areVersions(key.valuesIn(s.legs)) || key.isCounter() {
		return idleKey{}, false
	}
	found := idleKey{key: key}
	first := map[string]*plan.Leg{}
	for _, leg := range s.legs {
		setup, installs := setupFor(key, s.job, s.work[leg])
		_, set := key.values[leg]
		asked := setup.Versions[setup.input]
		if !installs || !set || strings.Contains(asked, value.Hole) {
			continue
		}
		rest := fmt.Sprint(setup.Step.Node.Span.Start, setup.Versions, s.workingValues(leg, key))
		earlier := first[rest]
		if earlier == nil {
			first[rest] = leg
			continue
		}
		if !key.differs(earlier, leg) || s.installsItself(key, earlier, asked) || s.installsItself(key, leg, asked) {
			continue
		}
		found.legs = append(found.legs, earlier, leg)
		gets := "its default version"
		if asked != "" {
			gets = quote(asked)
		}
		found.effect = fmt.Sprintf("all get %s from %s", gets, setup.Name)
	}
	found.effect = fmt.Sprintf("the jobs for %s %s", List(shown(key.valuesIn(found.legs))), found.effect)
	found.proved = true
	return found, found.legs != nil
}

// workingValues sums up a leg's values of the other keys that reach its work.
func (s *survey) workingValues(leg *plan.Leg, except *surveyedKey) (values []string) {
	for _, key := range s.keys {
		if key != except && key.flow.Has(work.Work) {
			values = append(values, canonical(key.values[leg]))
		}
	}
	return values
}

// installsItself reports whether a step that a condition picks may install a leg's version, since it names it.
func (s *survey) installsItself(key *surveyedKey, leg *plan.Leg, asked string) bool {
	own := key.values[leg]
	if !key.flow.Has(work.Choice) || own.Text.String() == asked {
		return false
	}
	for _, step := range s.job.Steps {
		for _, n := range []*source.Node{step.Run, step.With, step.Env, step.Uses} {
			if n != nil && wordIndex(withoutExpressions(n.Span.Text()), own.Text.String()) >= 0 && (step.If != nil || mentionsMatrix(n)) {
				return true
			}
		}
	}
	return false
}

// withoutExpressions leaves the ${{ }} out of a text.
func withoutExpressions(text string) string {
	var plain strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, "${{")
		plain.WriteString(before + " ")
		_, text, _ = strings.Cut(rest, "}}")
	}
	return plain.String()
}

func (s *survey) idleFinding(idle idleKey) Finding {
	key, last := idle.key, idle.legs[min(1, len(idle.legs)-1)]
	if _, set := key.values[last]; !set {
		last = idle.legs[0]
	}
	meant := s.meantPlace(key, last)
	f := Finding{
		Span: key.place(s.job, last), Value: s.job.ID + " " + key.path, Effect: idle.effect, Advice: meant.advice,
		Message: fmt.Sprintf("nothing in the job uses matrix.%s", key.path),
	}
	if idle.proved {
		f.Severity = Error
	}
	stop := s.firstStop(key)
	switch {
	case idle.partial && key.flow.Has(work.Work|work.Choice):
		f.Message = fmt.Sprintf("matrix.%s makes no difference to some of its jobs", key.path)
		f.Advice = "make the value change what that job does, or leave the job out"
		meant = meantPlace{}
		if own := key.values[last].Where(); s.job.Matrix.Node.Span.Contains(own) {
			f.Span = own.FirstLine()
		}
	case key.flow.Has(work.Work):
		f.Message = fmt.Sprintf("matrix.%s holds runner labels, but it does not choose the runner", key.path)
	case key.flow.Has(work.Choice):
		f.Message = fmt.Sprintf("only conditions and labels read matrix.%s", key.path)
	case key.flow.Has(work.Label):
		f.Message = fmt.Sprintf("matrix.%s reaches only labels, such as names and cache keys", key.path)
	}
	if stop.At.File != nil {
		f.Related = append(f.Related, Related{"the value stops", stop.At})
	}
	if meant.Span.File != nil {
		f.Related = append(f.Related, meant.Related)
	}
	f.causes, f.restsOn = s.causesOf(idle), keyIneffective.of(s.job, key.path)
	for _, other := range s.keys {
		// Jobs that lack a key are alike for that reason.
		if _, set := other.values[last]; !set && !idle.proved {
			f.restsOn = append(f.restsOn, keyUnset.of(s.job, other.path)...)
		}
	}
	return f
}

// firstStop returns a place that a key's value gets to: a choice if there is one, and else a label.
func (s *survey) firstStop(key *surveyedKey) (first work.Stop) {
	for _, leg := range s.legs {
		for _, stop := range s.work[leg].Stops {
			if stop.Concerns(key.path) && stop.Flow > first.Flow {
				first = stop
			}
		}
	}
	return first
}

// causesOf lists the places at which another rule may find why a key is idle: a misspelt read, a
// condition that never holds, or an entry that misses its value.
func (s *survey) causesOf(idle idleKey) []source.Span {
	causes := placesOf(idle.key.valuesIn(idle.legs)...)
	for _, pair := range idle.key.written {
		causes = append(causes, pair.Key.Span)
	}
	for _, leg := range idle.legs {
		causes = append(causes, includedIn(leg)...)
	}
	for _, read := range s.job.Reads() {
		if len(read.Keys) > 0 && !read.OnlyNames() {
			causes = append(causes, read.Expr.Span())
		}
	}
	return causes
}
