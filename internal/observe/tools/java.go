package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// setupJavaHome names the JAVA_HOME that setup-java exports.
const setupJavaHome = "setup-java.JAVA_HOME"

func setupJava(m *world.Machine, a *world.ActionUsed) {
	m.Export("JAVA_HOME", value.Shared(setupJavaHome).Text)
	for _, name := range []string{"path", "version"} {
		m.SetOutput(name, value.UnknownText(a.Input("java-version")))
	}
}

// javaVersion returns the Java that starts a build.
func (o *Observer) javaVersion(p place) []outcome {
	home := p.variable("JAVA_HOME")
	// One that seems empty was set from a variable such as JAVA_HOME_17_X64.
	identity, _ := home.Identity()
	if p.Env.Has("JAVA_HOME") && !strings.Contains(identity, setupJavaHome) {
		return unseen
	}
	return o.onPath(java, p)
}

var mavenChoosesJava = regex.Lazy(`(?i)toolchain|(\b|-D)jvm\b|bin/java|JAVA_HOME|<parent>|<module>`)

func (o *Observer) maven(name string, args arguments, p place) {
	goals := args.operands("")
	if len(goals) == 0 {
		return
	}
	o.relay(p.Site, args...)
	outcomes := o.javaVersion(p)
	pom, _ := p.open("pom.xml")
	// Maven may hand the tests to any Java that an earlier step has set up.
	several := len(o.history[slot{tool: java}])+len(o.history[slot{tool: java, kind: installed}]) > 1
	unread := pom.text.Len() == 0 || !pom.text.Known() || !args.known() || args.has("-f --file")
	if several && (unread || mavenChoosesJava().MatchString(pom.text.String()+args.String())) {
		outcomes = unseen
	}
	tests := slices.ContainsFunc(goals.strings(), func(goal string) bool { return knowledge.Java.IsTest(name, goal) })
	o.ranIf(tests, java, p.Site, outcomes)
}
