package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var lossyNumber = &Rule{
	ID: "lossy-number", Severity: Error, Cause: true,
	Summary: "a value such as `3.10` that YAML reads as a number and changes",
	Doc: "YAML reads a version with one dot and no quotes as a number, and a number loses the zeros at its end. So `3.10` reaches the job as `3.1`. Quotes around the expression that reads it do not bring the zero back. This is an error where the job uses the value as a version.\n\n" +
		"In the same way `3.0` becomes `3`, which many tools take to mean the newest 3.x. That is reported only where the value reaches an image tag or a setup action. It is an error if the matrix also lists a later 3.x, and otherwise a warning.\n\n" +
		"A commit hash can look like a number too. YAML reads `7120e15` as a number with an exponent, and drops the first zero of `0412377`. These are warnings.\n\n" +
		"Quantities such as `scale: 1.0` and `rows: 1e6` are left alone. `--fix` adds the quotes.",
	Wrong: `
test:
  strategy:
    matrix:
      python: [3.10, 3.11]
  steps:
    - run: tox -e ${{ matrix.python }}`,
	Right: `
test:
  strategy:
    matrix:
      python: ['3.10', 3.11]
  steps:
    - run: tox -e ${{ matrix.python }}`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			judged := map[source.Span]Severity{}
			for _, leg := range job.Legs {
				leg.Matrix.Leaves(func(v value.Value) {
					at, printed := v.Where(), v.Text.String()
					if v.Kind != value.Number || at.Text() == printed {
						return
					}
					severity, done := judged[at]
					isVersion := trailingZero.MatchString(at.Text())
					if !done {
						if isVersion {
							severity = lossSeverity(job, leg, v)
						} else if isIdentifier(job, v) {
							severity = Warning
						}
						judged[at] = severity
					}
					if severity == 0 {
						return
					}
					f := Finding{
						Span: at, Severity: severity, Message: fmt.Sprintf("YAML reads %s as the number %s", at.Text(), printed),
						Effect: fmt.Sprintf("the job asks for %s %s, so %s may never be tested", v.Text.Key(), printed, at.Text()), Advice: "put it in quotes",
					}
					if !isVersion {
						f.Effect = fmt.Sprintf("the job gets %s in place of %s", printed, at.Text())
					}
					// In JSON, the right quotes depend on what is around it.
					if job.Matrix.Node.Span.Contains(at) && isOwnScalar(job.Matrix.Node, at) {
						f.Suggestion = plan.Scalar(at.Text())
						f.Advice, f.Fix = "write "+f.Suggestion, []source.Edit{{Span: at, New: f.Suggestion}}
					}
					p.report(job, f, leg)
				})
			}
		}
	},
}

var (
	trailingZero = regexp.MustCompile(`^[1-9]\d*\.\d*0$|^0\.[1-9]\d*0$`)
	versionName  = regexp.MustCompile(`(?i)vers?(ion)?s?($|[^a-z])|release|(^|[^a-z])(py|python|pypy|go|golang|ruby|php|perl|node|rust|toolchain|elixir|otp|erlang|julia|ghc|cabal|ocaml|scala|swift|dart|k8s|kube|kubernetes|alpine|ubuntu|cuda|ansible|django|numpy|mariadb|tag)($|[^a-z])`)
	// These read a bare major as its .0, or have no other minor.
	majorIsEnough = regexp.MustCompile(`(?i)php-version|dotnet|java|jdk|node|mongo|xcode`)
)

var (
	digitsOrExponent = regexp.MustCompile(`^\d+([eE]\d+)?$`)
	// A round quantity, such as 1e6 or 250e3.
	roundQuantity  = regexp.MustCompile(`^[1-9]\d{0,2}[eE]\d{1,2}$|^[1-9]0+[eE]\d$`)
	hexadecimal    = regexp.MustCompile(`^[\da-fA-F]+$`)
	identifierName = regexp.MustCompile(`(?i)(^|[^a-z])(sha|hash|commit|ref|rev|revision|digest|build|id|tag|version)s?($|[^a-z])`)
)

// isIdentifier reports whether a number that prints in another way is a name, such
// as a commit's hash, that the job uses. A quantity means the same either way.
func isIdentifier(job *plan.Job, v value.Value) bool {
	key, written := v.Text.Key(), v.Where().Text()
	if !digitsOrExponent.MatchString(written) || !slices.ContainsFunc(job.Reads(), func(r plan.Read) bool { return r.Touches(key) && !r.IsLabel() && r.Key != "if" }) {
		return false
	}
	amongHashes := slices.ContainsFunc(valuesAt(job.Legs, key), func(other value.Value) bool {
		text := other.Text.String()
		return other.Kind == value.String && len(text) == len(written) && hexadecimal.MatchString(text) && strings.ContainsAny(text, "abcdfABCDF")
	})
	if !strings.ContainsAny(written, "eE") {
		const shortHash = 7
		return len(written) >= shortHash && (amongHashes || identifierName.MatchString(key))
	}
	return amongHashes || identifierName.MatchString(key) || !roundQuantity.MatchString(written)
}

func isOwnScalar(root *source.Node, at source.Span) (found bool) {
	root.Scalars(func(n *source.Node) { found = found || n.Span == at })
	return found
}

// lossSeverity says how sure the harm is, or 0 for none that we can tell.
func lossSeverity(job *plan.Job, leg *plan.Leg, v value.Value) Severity {
	key := v.Text.Key()
	written, _ := version.Parse(v.Where().Text())
	used, selects := false, false
	for _, read := range job.Reads() {
		// In a comparison, 3.10 and '3.10' are equal.
		if !read.Touches(key) || read.IsLabel() || read.Key == "if" || read.Read.Parent != nil && read.Read.Parent.Op == expr.Compare {
			continue
		}
		used = true
		if read.Parent == "with" && strings.Contains(strings.ToLower(read.Key), "version") && !majorIsEnough.MatchString(read.Key) {
			selects = selects || read.Template.Whole() != nil && yields(read.Template.Whole(), read.Expr)
		}
	}
	for _, image := range leg.AllImages() {
		_, end := image.TagRange()
		for part := range image.Ref.Parts() {
			ends := part.End == end || part.End < end && image.Ref.String()[part.End] == '-'
			selects = selects || part.At == v.Where() && ends && !majorIsEnough.MatchString(image.Ref.String())
		}
	}
	laterMinor := slices.ContainsFunc(shown(valuesAt(job.Legs, key)), func(text string) bool {
		other, ok := version.Parse(text)
		return ok && other.Within(written.Numbers[:1]) && other.Compare(written) > 0
	})
	switch toMajor := !strings.Contains(v.Text.String(), "."); {
	case len(written.Numbers) < 2 || !used:
		return 0
	case !toMajor && (selects || versionName.MatchString(key)), toMajor && selects && laterMinor:
		return Error
	case toMajor && selects:
		return Warning
	case !toMajor && written.Numbers[0] > 0 && countsUp(job, key, written):
		return Warning
	}
	return 0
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

// countsUp reports whether the key also has the minor just before or after, as
// versions do and quantities don't.
func countsUp(job *plan.Job, key string, written version.Version) bool {
	return slices.ContainsFunc(shown(valuesAt(job.Legs, key)), func(text string) bool {
		other, ok := version.Parse(text)
		return ok && written.Distance(other) == 1
	})
}
