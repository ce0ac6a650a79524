package tasks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// setting is an option before "--" that npm does not know. A script gets it only as a variable.
type setting struct {
	name  string
	value value.Text
	// written is the option, with the next word if that is meant as its value.
	written value.Text
}

func (s setting) variable() string { return "npm_config_" + strings.ReplaceAll(s.name, "-", "_") }

func settingsIn(args []value.Text) (settings []setting) {
	for i, arg := range args {
		if !strings.HasPrefix(arg.String(), "--") || !npmSyntax.Parse(args[i:i+1]).Unlisted {
			continue
		}
		name, given, hasValue := arg.From(2).Cut("=")
		s := setting{name.String(), given, arg}
		if !hasValue {
			s.value = value.Plain("true")
		}
		if !hasValue && i+1 < len(args) && !strings.HasPrefix(args[i+1].String(), "-") {
			s.written = value.Join(args[i:i+2], " ")
		}
		settings = append(settings, s)
	}
	return settings
}

const (
	// testRunners take their options from the command line, and not from npm's variables.
	testRunners world.Names = "ava cypress jasmine jest karma mocha playwright tap vitest wdio"
	// nativeSettings are read by node-gyp and its like, which a test run may start.
	nativeSettings world.Names = "arch target target_arch platform runtime python msvs_version build_from_source"
)

// reportSettings reports the matrix values that npm swallows.
func reportSettings(m *world.Machine, c *world.Command, q request, f file, p *manifest) {
	for _, s := range q.settings {
		if s.written.Key() == "" {
			continue
		}
		testRunner := p.testRunner(q.name.String(), 0)
		if testRunner == "" || nativeSettings.Has(strings.ReplaceAll(s.name, "-", "_")) || mayRead(m, c, f, s.variable()) {
			notFollowed(m, c, "what reads "+s.variable(), []value.Text{s.written})
			continue
		}
		loss := world.Loss{
			Value: s.written, At: c.At.FirstLine(),
			Why:    fmt.Sprintf("npm takes --%s for a setting of its own", s.name),
			Effect: fmt.Sprintf("%s does not get that option", testRunner),
			Cure:   "put `--` before it",
		}
		if c.Stack != nil && c.Stack.Kind == "package script" && s.written.At().File != c.At.File {
			// The option was handed to the outer script on purpose.
			loss.At, loss.By, loss.ByLabel = c.Stack.At.FirstLine(), c.At.FirstLine(), "the script starts npm again"
			loss.Why = fmt.Sprintf("the script %s starts npm again, which takes --%s for a setting of its own", c.Stack.Name, s.name)
			loss.Cure, loss.Proved = fmt.Sprintf("end the script %s with ` --`", c.Stack.Name), true
		}
		m.Emit(&world.ValueLost{Site: c.Site, Loss: loss})
	}
}

// testRunner returns the test runner with which a script ends, or "".
func (p *manifest) testRunner(name string, depth int) string {
	script := p.scripts[name].String()
	words := strings.Fields(script[strings.LastIndexAny(script, "&;|")+1:])
	if i := slices.IndexFunc(words, testRunners.Has); i >= 0 {
		return words[i]
	}
	if i := slices.Index(words, "run"); i >= 0 && i+1 < len(words) && depth < 3 {
		return p.testRunner(words[i+1], depth+1)
	}
	return ""
}

const codeEndings world.Names = "js cjs mjs ts cts mts"

// mayRead reports whether package.json or code beside it, such as a test runner's settings, may read a variable.
func mayRead(m *world.Machine, c *world.Command, f file, variable string) bool {
	names := func(text value.Text) bool {
		return !text.Known() || strings.Contains(strings.ToLower(text.String()), strings.ToLower(variable))
	}
	return names(f.text) || slices.ContainsFunc(m.MayHold(f.dir, &c.Site), func(name string) bool {
		if !codeEndings.Has(name[strings.LastIndexByte(name, '.')+1:]) {
			return false
		}
		text, found := m.Read(f.dir+"/"+name, &c.Site)
		return found.Kind == world.Regular && names(text)
	})
}
