package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/observe/builds"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// lostArgument is one build argument that is lost in one way, in some legs of a matrix.
type lostArgument struct {
	images.LostArgument
	legs   []*plan.Leg
	values []string
	// built holds a value that each build got. twins means that one build got two.
	built map[uint64]string
	twins bool
}

// lostArguments reports the matrix values that a Dockerfile makes no use of.
func (p *pass) lostArguments(job *plan.Job) {
	for _, lost := range lostArgumentsOf(job) {
		if lost.isFault() {
			p.report(lost.legs[0].Job, lost.finding(), lost.legs...)
		}
	}
}

func lostArgumentsOf(job *plan.Job) (all []*lostArgument) {
	type identity struct {
		owner      *plan.Job
		dockerfile source.Span
		name, key  string
	}
	index := map[identity]*lostArgument{}
	for leg := range job.AllLegs() {
		for _, own := range leg.Lost {
			owner := ownerOf(leg, own.Value)
			if owner == nil || owner.Combination.Uncertain || !own.Value.Known() || own.Value.Len() == 0 {
				continue
			}
			id := identity{owner.Job, own.Dockerfile, own.Name.String(), own.Value.Key()}
			if index[id] == nil {
				index[id] = &lostArgument{LostArgument: own, built: map[uint64]string{}}
				all = append(all, index[id])
			}
			index[id].add(own, owner)
		}
	}
	return all
}

func (l *lostArgument) add(own images.LostArgument, leg *plan.Leg) {
	given := leg.Value(own.Value.Key()).Text.String()
	other, seen := l.built[own.Build]
	l.built[own.Build], l.twins = given, l.twins || seen && other != given
	l.legs, l.UsedElsewhere = append(l.legs, leg), l.UsedElsewhere || own.UsedElsewhere
	if !slices.Contains(l.values, given) {
		l.values = append(l.values, given)
	}
}

// isFault tells a mistake from an argument that is merely spare, as when one script passes the same ones to every build.
func (l *lostArgument) isFault() bool {
	_, isVersion := version.Parse(l.values[0])
	switch {
	case len(l.values) < 2:
		return false
	case l.Loss == builds.DeclaredLate:
		return true
	case l.Loss == builds.NotRepeated:
		return l.twins || isVersion
	}
	return l.Nearest != "" && (isVersion || isSlip(l.Name.String(), l.Nearest)) || l.twins && !l.UsedElsewhere
}

func (l *lostArgument) finding() Finding {
	leg, key, name := l.legs[0], l.Value.Key(), l.Name.String()
	file, passed := "the Dockerfile", l.Name.At()
	if l.Dockerfile.File != nil && !source.IsYAMLName(l.Dockerfile.File.Name) {
		file = l.Dockerfile.File.Path
	}
	if passed.File == nil {
		passed = l.At
	}
	f := Finding{
		Span:  keyPlace(leg.Job.Matrix, key, leg.Value(key)),
		Value: leg.Job.ID + " " + key + " " + name, variant: "argument " + name,
		Message: fmt.Sprintf("matrix.%s is passed as the build argument %s, but ", key, name),
		Effect:  fmt.Sprintf("Docker ignores it, so %s make no difference to the image", List(l.values)),
		Related: []Related{{"the argument is passed", passed}},
	}
	f.explains = keyIneffective.of(leg.Job, key)
	// Builds that differ in other ways may not need the argument.
	if !l.twins && l.Loss != builds.DeclaredLate {
		f.Severity = Warning
	}
	label := "the Dockerfile tries to read it"
	switch {
	case l.Loss == builds.DeclaredLate:
		f.Message += fmt.Sprintf("the FROM line in %s cannot see it", file)
		f.Advice = fmt.Sprintf("put ARG %s above the first FROM", name)
	case l.Loss == builds.NotRepeated:
		f.Message += fmt.Sprintf("the stage that reads it in %s cannot see it", file)
		f.Advice = fmt.Sprintf("repeat ARG %s below that stage's FROM", name)
	case l.Loss == builds.FixedBase:
		f.Message += fmt.Sprintf("the FROM line in %s names a fixed image, which an ARG below it cannot change", file)
		f.Advice, label = fmt.Sprintf("put ARG %s above that line, and use ${%[1]s} in its tag", name), "the build starts"
	case l.Loss == builds.NeverRead:
		f.Message += fmt.Sprintf("no line of %s reads it", file)
		f.Advice = fmt.Sprintf("use ${%s} in a FROM line, or repeat ARG %[1]s in the stage that needs it", name)
		label = "the ARG is"
	case l.Nearest != "":
		f.Message += fmt.Sprintf("%s has no ARG of that name", file)
		f.Advice, label = fmt.Sprintf("did you mean %s?", l.Nearest), "an ARG with a similar name is"
	default:
		f.Message += fmt.Sprintf("%s has no ARG of that name", file)
		f.Advice, label = fmt.Sprintf("add ARG %s to the Dockerfile, and use it there", name), "the build starts"
	}
	if l.Dockerfile.File != nil {
		f.Related = append(f.Related, Related{label, l.Dockerfile})
	}
	return f
}
