package tools

import (
	goversion "go/version"
	"path"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const (
	// firstLocalSetupGo is the release of setup-go from which it exports GOTOOLCHAIN=local.
	firstLocalSetupGo = 6
	firstSwitchingGo  = "go1.21"
	// perhapsLocal names GOTOOLCHAIN after a setup-go whose release is not known.
	perhapsLocal = "setup-go.GOTOOLCHAIN"
)

func setupGo(m *world.Machine, a *world.ActionUsed) {
	m.SetOutput("go-version", value.UnknownText(a.Input("go-version")))
	switch before := (place{Site: &a.Site}).variable("GOTOOLCHAIN").String(); {
	case majorOf(a) >= firstLocalSetupGo || a.Ref == "main":
		m.Export("GOTOOLCHAIN", value.Written("local", a.At))
	case majorOf(a) > 0 || before == "local":
	case before == "" || before == "auto":
		m.Export("GOTOOLCHAIN", value.Shared(perhapsLocal).Text)
	default:
		m.Export("GOTOOLCHAIN", value.UnknownText())
	}
}

// goFile holds the two lines of go.mod or go.work that choose a toolchain.
type goFile struct {
	language, toolchain value.Text
	valid               bool
}

func parseGoFile(f file) (parsed goFile) {
	text := f.text.String()
	text = withoutRequirements(text)
	syntax, err := modfile.ParseLax(f.path, []byte(text), nil)
	if parsed.valid = f.text.Known() && err == nil; !parsed.valid {
		return parsed
	}
	for _, statement := range syntax.Syntax.Stmt {
		line, ok := statement.(*modfile.Line)
		if !ok || len(line.Token) != 2 {
			continue
		}
		words := f.text.Slice(line.Start.Byte, line.End.Byte).Fields()
		switch line.Token[0] {
		case "go":
			parsed.language = words[len(words)-1]
		case "toolchain":
			parsed.toolchain = words[len(words)-1]
		}
	}
	return parsed
}

// withoutRequirements drops the lists of modules, which are slow to parse, where nothing that matters follows them.
func withoutRequirements(text string) string {
	before, rest, _ := strings.Cut(text, "\nrequire (")
	if strings.Count(rest, "\n)") != 1+strings.Count(rest, " (\n") || strings.Contains(rest, "\ngo") || strings.Contains(rest, "go 1") || strings.Contains(rest, "toolchain") {
		return text
	}
	return before
}

func goVersionForSetup(f file, a *world.ActionUsed) value.Text {
	parsed := parseGoFile(f)
	toolchain, named := cutGo(parsed.toolchain)
	switch mode := (place{Site: &a.Site}).variable("GOTOOLCHAIN"); {
	case !named || mode.String() == "local" || majorOf(a) > 0 && majorOf(a) < firstLocalSetupGo:
		return parsed.language
	case majorOf(a) == 0 || !mode.Known():
		return value.UnknownText()
	}
	return toolchain
}

// cutGo returns the version in a toolchain's name.
func cutGo(name value.Text) (value.Text, bool) {
	if !goversion.IsValid(name.String()) {
		return value.Text{}, false
	}
	return name.From(len("go")), true
}

var setsGoLine = regexp.MustCompile(`^mod edit -go[= ]1\.\d+(\.\d+)?$`)

var changesGoLines = regexp.MustCompile(`^(mod (edit|tidy) (.* )?--?(go|toolchain)\b|mod init|work (init|use|edit)|get (.* )?(go|toolchain)@|env -[wu] .*GO(TOOLCHAIN|WORK|FLAGS|111MODULE))`)

func (o *Observer) goCommand(args arguments, p place) {
	if dir, moved := args.option("-C"); moved {
		p = p.in(dir.String())
	}
	_, args = args.split("-C")
	switch verb := args.at(0); {
	case setsGoLine.MatchString(args.String()) && p.inRepository() && p.Stat(p.dir+"/go.mod").Kind == world.Regular:
		line, _ := args.option("-go")
		o.set(slot{golang, goLine, p.dir}, p.Site, written(GoLine, line, "go.mod")...)
	case changesGoLines.MatchString(args.String()) || among(verb, "mod work") && args.at(1) == "edit" && !args.known():
		o.set(slot{golang, pinned, world.Workspace}, p.Site, unseen...)
	case among(verb, "run install") && strings.Contains(args.from(1).operands().at(0), "@"):
		// Another module's program is built, and may then start any tool.
		if verb == "run" {
			o.otherProgram(programOfPackage(args.from(1).operands().at(0)), args, p)
		}
	case args.has("-modfile") || strings.Contains(verb, value.Hole):
		o.mayRun(golang, p.Site, unseen)
	case among(verb, "test build vet install"):
		o.ranIf(verb != "install", golang, p.Site, o.goVersion(p))
	case among(verb, "run tool generate"):
		o.relay(p.Site, args...)
		o.ran(golang, p.Site, o.goVersion(p))
	}
}

var majorSuffix = regexp.MustCompile(`(/v\d+)?(@.*)?$`)

func programOfPackage(name string) string { return path.Base(majorSuffix.ReplaceAllString(name, "")) }

// goVersion follows the go command's choice of a toolchain.
func (o *Observer) goVersion(p place) []outcome {
	var outcomes []outcome
	for _, local := range o.onPath(golang, p) {
		out := o.switchGo(local, p)
		out.from = local.from
		outcomes = append(outcomes, out)
	}
	return outcomes
}

func (o *Observer) switchGo(local outcome, p place) outcome {
	modules, mode := p.variable("GO111MODULE"), p.variable("GOTOOLCHAIN")
	settings := p.variable("GOENV").String()
	newest := newestGo(asWritten(local.Runs))
	switch edits, _ := o.lookUp(slot{golang, pinned, world.Workspace}, p); {
	case modules.String() == "off" || newest != "" && goversion.Compare(newest, firstSwitchingGo) < 0:
		return local
	case edits != nil || !modules.Known() || p.variable("GOROOT").Len() > 0 || settings != "" && settings != "off":
		return outcome{}
	}
	identity, _ := mode.Identity()
	// A container's image may set the variable, as the official ones do.
	perhaps := strings.Contains(identity, perhapsLocal) || mode.Len() == 0 && o.job.InContainer
	if perhaps || mode.Len() == 0 {
		mode = value.Plain("auto")
	}
	least, suffix, _ := mode.Cut("+")
	if forced, ok := cutGo(least); ok {
		local, newest = written(Variable, forced, "GOTOOLCHAIN")[0], least.String()
	} else if !among(least.String(), "auto local") {
		return outcome{}
	}
	f, lines := o.goFileAt(p)
	switch {
	case !lines.valid || suffix.Len() > 0 && suffix.String() != "auto":
		return outcome{}
	case newest == "":
		// An alias such as "stable" is presumed to be new enough.
		return local
	}
	switches := (mode.String() == "auto" || suffix.Len() > 0) && lines.toolchain.String() != "default"
	tooOld := goversion.Compare("go"+lines.language.String(), newest) > 0
	toolchain, named := cutGo(lines.toolchain)
	lifted := switches && named && goversion.Compare(lines.toolchain.String(), newest) > 0 && goversion.Compare(lines.toolchain.String(), "go"+lines.language.String()) >= 0
	switch {
	case tooOld && (perhaps || !switches):
		refusal := Decision{Cause: GoLine, Needs: lines.language.String(), Fails: value.Yes, Source: f.name(), At: lines.language.At()}
		if perhaps && switches {
			refusal.Fails = value.Maybe
		}
		return outcome{Decision: refusal, refused: asWritten(local.Runs)}
	case lifted && perhaps:
		return outcome{}
	case lifted:
		return written(GoToolchainLine, toolchain, f.name())[0]
	case tooOld && goversion.Lang("go"+lines.language.String()) == "go"+lines.language.String():
		return written(GoLine, value.Concat(lines.language, value.Plain(".0")), f.name())[0]
	case tooOld:
		return written(GoLine, lines.language, f.name())[0]
	}
	return local
}

var goRelease = regexp.MustCompile(`^(~?)v?(1\.\d+)(?:(\.\d+)|\.[x*])?$|^v?(1\.\d+)(?:\.0-)?(rc|beta)\.?(\d+)$`)

// newestGo returns the newest toolchain that a version may stand for, or "" for an alias or an open range.
func newestGo(text string) string {
	switch match := goRelease.FindStringSubmatch(text); {
	case match == nil:
		return ""
	case match[4] != "":
		return "go" + match[4] + match[5] + match[6]
	case match[1] == "" && match[3] != "":
		return "go" + match[2] + match[3]
	default:
		return "go" + match[2] + ".999"
	}
}

// goFileAt returns the go.work or else the go.mod that applies at a place.
func (o *Observer) goFileAt(p place) (file, goFile) {
	work, flags := p.variable("GOWORK"), p.variable("GOFLAGS")
	if !p.inRepository() || !work.Known() || !flags.Known() || strings.Contains(flags.String(), "-modfile") {
		return file{}, goFile{}
	}
	var f file
	var found bool
	switch work.String() {
	case "off":
	case "", "auto":
		f, found = p.nearest("go.work")
	default:
		f, found = p.open(work.String())
	}
	if !found {
		f, found = p.nearest("go.mod")
	}
	if !found {
		return f, goFile{valid: true}
	}
	key := [2]string{f.path, f.text.String()}
	if _, parsed := o.goFiles[key]; !parsed {
		o.goFiles[key] = parseGoFile(f)
	}
	lines := o.goFiles[key]
	if edits, final := o.lookUp(slot{golang, goLine, path.Dir(f.path)}, p); edits != nil && path.Base(f.path) == "go.mod" {
		// A step that writes the file may have undone the edit.
		lines.language, lines.valid = edits[0].Runs, lines.valid && final && len(edits) == 1 && p.Stat(f.path).Tree != nil && o.goModWritten < edits[0].from.order
	}
	return f, lines
}
