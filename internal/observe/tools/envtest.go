package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const setupEnvtest = "setup-envtest"

// envtestProgram matches the program or its package, with the release that a Makefile puts in its name.
var envtestProgram = regex.Lazy(`(?:^|/)setup-envtest(?:\.exe|[-_@](.*))?$`)

var (
	envtestRelease = regex.Lazy(`^(?:release-|v)(0\.[1-9]\d*)`)
	envtestValued  = world.Names("--os --arch --bin-dir --index -p --print --remote-bucket --remote-server -v --v")
)

// envtest reads a command that installs or runs setup-envtest, and reports whether it is one.
// Source: tools/setup-envtest of kubernetes-sigs/controller-runtime 86a0d40.
func (o *Observer) envtest(c *world.Command) bool {
	words, installs := arguments(c.Args), false
	if c.Name() == "go" && among(c.Arg(1), "run tool install") {
		words = words[2:].afterOptions("-modfile -mod -C")
		installs = c.Arg(1) == "install"
	}
	if !strings.Contains(words.at(0), setupEnvtest) {
		return false
	}
	match := envtestProgram().FindStringSubmatch(words.at(0))
	if match == nil {
		return false
	}
	release := ""
	if own := envtestRelease().FindStringSubmatch(match[1]); own != nil {
		release = "v" + own[1]
	} else if strings.HasPrefix(match[1], "v0.0.0") {
		release = "v0.0" // a commit from before the program had releases
	}
	if installs || release != "" {
		o.envtestRelease = release
	}
	args := words[1:]
	parsed := world.Syntax{Valued: envtestValued, Switches: "--installed-only,-i", WholeWords: true}.Parse(args)
	operands := arguments(parsed.Operands)
	if installs || operands.at(0) != "use" || len(operands) != 2 {
		return true
	}
	var options []value.Field
	for name := range strings.FieldsSeq("os arch index remote-bucket remote-server") {
		if text, given := parsed.Get(world.Names("--" + name)); given {
			options = append(options, value.Field{Key: name, Value: value.OfText(text)})
		}
	}
	for name := range strings.FieldsSeq("installed-only use-env use-deprecated-gcs") {
		if parsed.On(world.Names("--" + name)) {
			options = append(options, value.Field{Key: name, Value: value.OfBool(true)})
		}
	}
	asked := operands[1]
	// A Makefile may run the same line for several targets.
	if !slices.ContainsFunc(o.claims, func(earlier *claim) bool {
		return earlier.Tool == Envtest && earlier.at == c.At && earlier.Asked.Same(asked)
	}) {
		site := c.Site
		// make's $(shell) drops the status, but the tests then fail for want of the path.
		if c.Stdout.Captured && !o.mayFail(c.Step) {
			site.Tolerated = false
		}
		own := o.ask(Envtest, asked, &site, nil)
		own.unjudged = true
		own.Request = o.request(setupEnvtest, o.envtestRelease, asked, value.OfFields(options...), &site)
	}
	return true
}

// mayFail reports whether the workflow lets a step's failure pass, or runs it only after one.
func (o *Observer) mayFail(step *world.Step) bool {
	for ; step != nil; step = step.Caller {
		if step.AfterFailure || step.Node.Get("continue-on-error") != nil {
			return true
		}
	}
	return o.lenient
}
