package powershell

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// opposites holds each operator that negates another.
var opposites = map[string]string{
	"-ne": "-eq", "-cne": "-ceq", "-notlike": "-like", "-notmatch": "-match", "-notin": "-in", "-notcontains": "-contains",
}

// compare follows about_Comparison_Operators. Case counts only where the operator starts with -c.
func (sh *shell) compare(left value.Value, operator string, right value.Value) value.Truth {
	plain, negated := opposites[operator]
	if !negated {
		plain = operator
	}
	holds := sh.holds(left, plain, right)
	test := world.Compared{Site: *sh.here(), Subject: textOf(left), Against: textOf(right), Op: "=", Pattern: plain == "-like"}
	if negated {
		holds, test.Op = holds.Not(), "!="
	}
	test.Holds = holds
	isEquality := plain == "-eq" || plain == "-ceq" || plain == "-like"
	if isEquality {
		sh.Compare(test)
	}
	if !isEquality || holds == value.Maybe {
		sh.tell(world.Inquiry, test.Subject, test.Against)
	}
	return holds
}

func (sh *shell) holds(left value.Value, operator string, right value.Value) value.Truth {
	switch operator {
	case "-eq", "-ceq":
		return equal(left, right, operator == "-ceq")
	case "-in":
		return contains(right, left)
	case "-contains":
		return contains(left, right)
	}
	if left.Kind != value.String || right.Kind != value.String || !left.Text.Known() || !right.Text.Known() {
		return value.Maybe
	}
	subject, pattern := left.Text.String(), right.Text.String()
	spend := func(steps int) bool { return sh.Spend(1+steps/8, &sh.site) }
	switch {
	case operator == "-like" && !strings.ContainsAny(pattern, "?[`"):
		pattern = strings.ReplaceAll(pattern, "*", value.Hole)
		return value.TruthOf(world.MayBe(strings.ToLower(pattern), strings.ToLower(subject)))
	case operator == "-match":
		if matcher := posix.CompilePerl(pattern, true); matcher != nil {
			return matcher.Match(subject, spend)
		}
	}
	return value.Maybe
}

// equal converts the right side to the type of the left.
func equal(left, right value.Value, byCase bool) value.Truth {
	switch {
	case !left.IsScalar() || !right.IsScalar() || left.Kind == value.Unknown || right.Kind == value.Unknown:
		return value.Maybe
	case left.Kind == value.Null || right.Kind == value.Null:
		return value.TruthOf(left.Kind == right.Kind)
	case left.Kind == value.Bool && truthOf(left) == value.Yes:
		return truthOf(right)
	case left.Kind == value.Bool:
		return truthOf(right).Not()
	case left.Kind == value.Number && right.Kind == value.Number:
		return value.TruthOf(left.Number == right.Number)
	case left.Kind == value.Number:
		return value.Maybe
	case byCase:
		return value.SameText(left.Text.String(), right.Text.String())
	}
	return value.SameText(strings.ToLower(left.Text.String()), strings.ToLower(right.Text.String()))
}

func contains(list, wanted value.Value) value.Truth {
	found := value.No
	for _, item := range itemsOf(list) {
		found = found.Or(equal(item, wanted, false))
	}
	return found
}
