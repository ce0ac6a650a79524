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
		if _, set := key.values[leg]; !set {
			continue
		}
		setup, installs := s.setupFor(key, leg)
		asked := setup.Versions[setup.input]
		if !installs || strings.Contains(asked, value.Hole) {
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

// workingValues sums up a leg's values of the other keys that reach its work, and may stand for a version.
// Another axis of plain words does not: it is crossed with each version, whatever `exclude` then leaves.
func (s *survey) workingValues(leg *plan.Leg, except *surveyedKey) (values []string) {
	for _, key := range s.keys {
		if key == except || !key.flow.Has(work.Work) {
			continue
		}
		own := canonical(key.values[leg])
		isCrossed := key.axis != nil && except.axis != nil && !leg.Combination.Added
		if !isCrossed || strings.ContainsAny(own, "0123456789") {
			values = append(values, own)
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
			chosen := n != nil && (step.If != nil || mentionsMatrix(n))
			if chosen && wordIndex(withoutExpressions(n.Span.Text()), own.Text.String()) >= 0 {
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
