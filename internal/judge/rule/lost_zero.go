package rule

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/observe/texts"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// Its action.yml turns 1.8 into 1.80 once that release is out.
const restoresZero = "dtolnay/rust-toolchain"

// lossLevel says how sure it is that a matrix value's lost zero changes what a leg does, or 0 for not at all.
func lossLevel(leg *plan.Leg, v value.Value) Severity {
	job, key := leg.Job, v.Text.Key()
	written, _ := version.Parse(v.Where().Text())
	uses := numberUses(leg, v)
	switch {
	case missesScriptTest(leg, v):
		return Error
	case len(written.Numbers) < 2 || len(uses) == 0:
		return 0
	case !slices.ContainsFunc(uses, func(use numberUse) bool { return use.Receiver != restoresZero }):
		return Notice
	}
	hasSibling := func(fits func(version.Version) bool) bool {
		return slices.ContainsFunc(shown(valuesAt(job.Legs, key)), func(text string) bool {
			other, ok := version.Parse(text)
			return ok && fits(other)
		})
	}
	isLaterMinor := func(other version.Version) bool {
		return other.Within(written.Numbers[:1]) && other.Compare(written) > 0
	}
	// Versions count up by one, and quantities do not.
	isNeighbour := func(other version.Version) bool { return written.Numbers[0] > 0 && written.Distance(other) == 1 }
	keepsMinor := strings.Contains(v.Text.String(), ".")
	selects := selectsVersion(leg, v)
	switch {
	case keepsMinor && (selects || knowledge.NamesVersion(key)), selects && hasSibling(isLaterMinor):
		return Error
	case selects, keepsMinor && hasSibling(isNeighbour):
		return Warning
	case !keepsMinor && knowledge.NamesVersion(key) && slices.ContainsFunc(uses, isInDoubt):
		return Notice
	}
	return 0
}

// majorIsEnough reports whether a name is of a tool that reads a bare major as its .0, or has no other minor.
func majorIsEnough(name string) bool {
	return knowledge.HasWord(name, "php", "dotnet", "net", "java", "jdk", "openjdk", "node", "nodejs", "mongo", "mongodb", "xcode", "otp")
}

// selectsVersion reports whether a number picks a release, where a bare major means the newest of its kind.
func selectsVersion(leg *plan.Leg, v value.Value) bool {
	isVersionInput := func(r plan.Read) bool {
		return r.Touches(v.Text.Key()) && r.Parent == "with" && knowledge.HasWord(r.Key, "version", "versions") &&
			!majorIsEnough(r.Key) && r.Template.Whole() != nil && yields(r.Template.Whole(), r.Expr)
	}
	endsTag := func(image *plan.Image) bool {
		_, end := image.TagRange()
		for part := range image.Ref.Parts() {
			isLast := part.End == end || part.End < end && image.Ref.String()[part.End] == '-'
			// The image of PHP, unlike its setup action, takes 8 for the newest 8.x.
			if part.At == v.Where() && isLast {
				return !majorIsEnough(image.Ref.String()) || knowledge.HasWord(image.Ref.String(), "php")
			}
		}
		return false
	}
	return slices.ContainsFunc(leg.Job.Reads(), isVersionInput) || slices.ContainsFunc(leg.AllImages(), endsTag) ||
		slices.ContainsFunc(numberUses(leg, v), widensRange)
}

// numberUse is a place where a number does work, with the rest of the word that holds it.
type numberUse struct {
	work.Stop
	before, after string
}

func numberUses(leg *plan.Leg, v value.Value) (uses []numberUse) {
	for _, stop := range leg.AllWork().Stops {
		if !stop.Flow.Has(work.Work) || !stop.Concerns(v.Text.Key()) {
			continue
		}
		use := numberUse{Stop: stop}
		for part := range stop.Number.Parts() {
			if part.At == v.Where() {
				use.before, use.after = stop.Number.String()[:part.Start], stop.Number.String()[part.End:]
			}
		}
		uses = append(uses, use)
	}
	return uses
}

// widensRange reports whether a number stands in a package's range that takes in a whole major
// once its minor is lost. Sources: node-semver's X-ranges and tilde ranges, and PEP 440's prefix matching.
func widensRange(use numberUse) bool {
	hasWildcard := strings.HasPrefix(use.after, ".*") || strings.HasPrefix(use.after, ".x")
	isNpmRange := knowledge.OfProgram(use.Receiver) == knowledge.Node && use.after == "" &&
		(strings.HasSuffix(use.before, "@") || strings.HasSuffix(use.before, "@~"))
	return hasWildcard && !majorIsEnough(use.Slot) || isNpmRange
}

// isInDoubt reports whether a program's argument may tell 3 from 3.0. To pip's == and a caret range they are the same.
func isInDoubt(use numberUse) bool {
	isSame := use.after == "" && (strings.HasSuffix(use.before, "==") || strings.HasSuffix(use.before, "^"))
	return use.Slot == "" && !isSame
}

// missesScriptTest reports whether a script tests the number for the very text that it has lost.
func missesScriptTest(leg *plan.Leg, v value.Value) bool {
	return slices.ContainsFunc(comparisonsOf(leg), func(c texts.Comparison) bool {
		return c.Value == v.Where() && !c.Equal && c.Word == v.Where().Text()
	})
}

// yields reports whether a part of an expression can end up in its result, and is not only tested.
func yields(e, part *expr.Expr) bool {
	switch {
	case e == part:
		return true
	case e.Op == expr.Not, e.Op == expr.Compare, e.Op == expr.Call && slices.Contains([]string{"contains", "startswith", "endswith"}, e.Name):
		return false
	case e.Op == expr.And:
		return yields(e.Args[len(e.Args)-1], part)
	}
	return slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return yields(arg, part) })
}
