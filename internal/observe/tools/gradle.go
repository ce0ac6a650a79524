package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// isGradleTest reports whether a task such as :app:integrationTest runs tests.
func isGradleTest(task string) bool {
	words := knowledge.Words(task[strings.LastIndexByte(task, ':')+1:])
	if len(words) == 0 {
		return false
	}
	return among(words[len(words)-1], "test tests") || len(words) == 1 && knowledge.Java.IsTest("gradle", words[0])
}

// gradle reads a command of Gradle. Source: docs.gradle.org/current/userguide/toolchains.html.
func (o *Observer) gradle(args arguments, p place) {
	if dir, given := args.option("-p --project-dir"); given {
		p = p.in(dir.String())
	}
	tasks := args.operands("-p --project-dir -x --exclude-task --tests --console --warning-mode")
	if len(tasks) == 0 {
		return
	}
	o.relay(p.Site, args...)
	toolchain, name, readable := gradleToolchain(p)
	var outcomes []outcome
	switch {
	case !readable || !args.known() || args.has("-I --init-script -b --build-file"),
		strings.Contains(args.String(), "java.home"):
		outcomes = unseen
	case toolchain.Len() > 0:
		outcomes = written(GradleToolchain, toolchain, name)
	default:
		outcomes = o.javaVersion(p)
	}
	o.ranIf(slices.ContainsFunc(tasks.strings(), isGradleTest), java, p.Site, outcomes)
}

var (
	gradleComment = regex.Lazy(`(?m)(^|\s)(//.*|/\*(?s:.*?)\*/)`)
	// gradleUnreadable matches what may give the tests another Java, or hides a part of the build.
	gradleUnreadable = regex.Lazy(`(?i)launcher(For|\s*[=.(])|\bexecutable\b|includeBuild|apply\W+from|projectDir\s*=|` +
		`buildFileName|toolchain-switch|multi-?(jvm|release|jdk)|mrjar|io\.micronaut\.build`)
	gradleInclude = regex.Lazy(`(?m)\binclude\b((?:[\s(,]*["'][\w:.-]+["'])*)[ \t)]*(.?)`)
	gradleProject = regex.Lazy(`[\w:.-]+`)
	gradleChoice  = regex.Lazy(`JavaLanguageVersion\.of\(\s*"?(\d*)"?\s*(.)|jvmToolchain[( ]\s*(\d*)\s*(\S?)`)
	gradleBlock   = regex.Lazy(`([^\s{};]*)\s*\{|\}`)
)

// gradleScript returns a script without its comments, and reports whether it is plain enough to judge.
func gradleScript(p place, name string) (f file, code string, readable bool) {
	f, _ = p.first(name+".gradle", name+".gradle.kts")
	blank := func(comment string) string { return strings.Repeat(" ", len(comment)) }
	code = gradleComment().ReplaceAllStringFunc(f.text.String(), blank)
	return f, code, f.text.Known() && !gradleUnreadable().MatchString(code)
}

// gradleToolchain returns the one Java that every project of a build names, if they name any.
func gradleToolchain(p place) (toolchain value.Text, name string, readable bool) {
	_, settings, readable := gradleScript(p, "settings")
	_, hidden := p.first("buildSrc", "gradle/gradle-daemon-jvm.properties")
	above, found := p.nearest("settings.gradle", "settings.gradle.kts")
	if !readable || hidden || !p.inRepository() || found && !strings.HasPrefix(above.path, p.dir+"/") {
		return toolchain, "", false
	}
	projects := []string{"."}
	for _, match := range gradleInclude().FindAllStringSubmatch(settings, -1) {
		if match[1] == "" || match[2] != "" {
			return toolchain, "", false
		}
		for _, project := range gradleProject().FindAllString(match[1], -1) {
			projects = append(projects, "./"+strings.ReplaceAll(project, ":", "/"))
		}
	}
	inherited, without := false, 0
	for i, project := range projects {
		f, code, readable := gradleScript(p.in(project), "build")
		own, shared, plain := toolchainIn(f, code)
		switch {
		case !readable || !plain || i == 0 && len(projects) == 1 && code == "":
			return toolchain, "", false
		case own.Len() == 0:
			// The root of several projects seldom has tests of its own.
			if !inherited && (i > 0 || len(projects) == 1 || !p.Stat(p.dir+"/src").Lacking()) {
				without++
			}
		case toolchain.Len() == 0:
			toolchain, name, inherited = own, f.name(), shared && i == 0
		case toolchain.String() != own.String():
			return toolchain, "", false
		}
	}
	return toolchain, name, toolchain.Len() == 0 || without == 0
}

// toolchainIn returns a script's toolchain, and whether it is also that of the projects
// below. It fails unless each choice is the same number, under no condition.
func toolchainIn(f file, code string) (toolchain value.Text, shared, plain bool) {
	for _, match := range gradleChoice().FindAllStringSubmatchIndex(code, -1) {
		if match[2] < 0 {
			match = slices.Delete(match, 2, 6)
		}
		number, next := f.text.Slice(match[2], match[3]), code[match[4]:match[5]]
		if number.Len() == 0 && next == "{" {
			continue
		}
		statement := code[strings.LastIndexAny(code[:match[0]], "\n{")+1 : match[0]]
		differs := toolchain.Len() > 0 && toolchain.String() != number.String()
		if number.Len() == 0 || strings.Contains("+-.", next) || differs || !gradleAssignment().MatchString(statement) {
			return toolchain, false, false
		}
		for _, block := range blocksAround(code[:match[0]]) {
			if !among(block, "java toolchain java.toolchain kotlin jvmToolchain allprojects subprojects") {
				return toolchain, false, false
			}
			shared = shared || strings.HasSuffix(block, "projects")
		}
		toolchain = number
	}
	return toolchain, shared, toolchain.Len() > 0 || !strings.Contains(code, "languageVersion")
}

var gradleAssignment = regex.Lazy(`^\s*((java\.)?(toolchain\.)?languageVersion(\s*=\s*|\.set\()|kotlin\.)?$`)

// blocksAround names the blocks that are open at the end of some code.
func blocksAround(code string) (blocks []string) {
	for _, match := range gradleBlock().FindAllStringSubmatch(code, -1) {
		if match[0] != "}" {
			blocks = append(blocks, match[1])
		} else if len(blocks) > 0 {
			blocks = blocks[:len(blocks)-1]
		}
	}
	return blocks
}
