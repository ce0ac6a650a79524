package tools

import (
	goversion "go/version"
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const (
	// firstLocalSetupGo is the release of setup-go from which it exports GOTOOLCHAIN=local.
	firstLocalSetupGo = 6
	firstSwitchingGo  = "go1.21"
	// maybeLocal names GOTOOLCHAIN after a setup-go whose release is not known.
	maybeLocal = "setup-go.GOTOOLCHAIN"
)

// setupGo follows src/main.ts of actions/setup-go 7.0.0.
func setupGo(m *world.Machine, a *world.ActionUsed) {
	switch before := (place{Site: &a.Site}).variable("GOTOOLCHAIN").String(); {
	case majorOf(a) >= firstLocalSetupGo || a.Ref == "main":
		m.Export("GOTOOLCHAIN", value.Written("local", a.At))
	case majorOf(a) > 0 || before == "local":
	case before == "" || before == "auto":
		m.Export("GOTOOLCHAIN", value.Shared(maybeLocal).Text)
	default:
		m.Export("GOTOOLCHAIN", value.UnknownText())
	}
}

// goFile holds the two lines of go.mod or go.work that choose a toolchain.
type goFile struct {
	language, toolchain value.Text
	valid               bool
}

// goLines holds where those lines are in a file's text. One that it lacks is empty.
type goLines struct {
	language, toolchain modfile.Line
	valid               bool
}

func findGoLines(text string) (found goLines) {
	// The lax parser accepts go.work, and the directives of a later Go.
	parsed, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if err != nil {
		return found
	}
	for _, statement := range parsed.Syntax.Stmt {
		switch line, ok := statement.(*modfile.Line); {
		case !ok || len(line.Token) != 2:
		case line.Token[0] == "go":
			found.language = *line
		case line.Token[0] == "toolchain":
			found.toolchain = *line
		}
	}
	found.valid = true
	return found
}

func (o *Observer) parseGoFile(f file) goFile {
	if !f.text.Known() {
		return goFile{}
	}
	lines := o.goFiles.Get(f.text.String(), func() goLines { return findGoLines(f.text.String()) })
	if !lines.valid {
		o.noteInvalid(f)
	}
	lastWord := func(line modfile.Line) value.Text {
		if words := f.text.Slice(line.Start.Byte, line.End.Byte).Fields(); len(words) > 0 {
			return words[len(words)-1]
		}
		return value.Text{}
	}
	return goFile{lastWord(lines.language), lastWord(lines.toolchain), lines.valid}
}

// goVersionForSetup follows src/installer.ts of actions/setup-go 7.0.0.
func (o *Observer) goVersionForSetup(f file, a *world.ActionUsed) value.Text {
	parsed := o.parseGoFile(f)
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

var setsGoLine = regex.Rare(`^mod edit -go[= ]1\.\d+(\.\d+)?$`)

var changesGoLines = regex.Rare(`^(mod (edit|tidy) (.* )?--?(go|toolchain)\b|mod init|work (init|use|edit)|` +
	`get (.* )?(go|toolchain)@|env -[wu] .*GO(TOOLCHAIN|WORK|FLAGS|111MODULE))`)

func (o *Observer) goCommand(args arguments, p place) {
	if dir, moved := args.option("-C"); moved {
		p = p.in(dir.String())
	}
	args = args.afterOptions("-C")
	switch verb := args.at(0); {
	case setsGoLine(args.String()) && p.inRepository() && p.Stat(p.dir+"/go.mod").Kind == world.Regular:
		line, _ := args.option("-go")
		o.set(slot{golang, goLine, p.dir}, p.Site, written(GoLine, line, "go.mod")...)
	case changesGoLines(args.String()) || among(verb, "mod work") && args.at(1) == "edit" && !args.known():
		o.set(slot{golang, pinned, world.Workspace}, p.Site, unseen...)
	case among(verb, "run install") && strings.Contains(args.from(1).operands("").at(0), "@"):
		// Another module's program is built, and may then start any tool.
		if verb == "run" {
			o.otherProgram(programOfPackage(args.from(1).operands("").at(0)), args, p)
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

var majorSuffix = regex.Lazy(`(/v\d+)?(@.*)?$`)

func programOfPackage(name string) string { return path.Base(majorSuffix().ReplaceAllString(name, "")) }

// goVersion follows the go command's choice of a toolchain.
// Source: toolchain/select.go and cfg/cfg.go of src/cmd/go/internal in Go 1.26.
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
	mayBeLocal := strings.Contains(identity, maybeLocal) || mode.Len() == 0 && o.job.InContainer
	if mayBeLocal || mode.Len() == 0 {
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
	lifted := switches && named && goversion.Compare(lines.toolchain.String(), newest) > 0 &&
		goversion.Compare(lines.toolchain.String(), "go"+lines.language.String()) >= 0
	switch {
	case tooOld && (mayBeLocal || !switches):
		needs := lines.language
		refusal := Decision{Cause: GoLine, Needs: needs.String(), Fails: value.Yes, Source: f.name(), At: needs.At()}
		if mayBeLocal && switches {
			refusal.Fails = value.Maybe
		}
		return outcome{Decision: refusal, refused: asWritten(local.Runs)}
	case lifted && mayBeLocal:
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

var goRelease = regex.Lazy(`^(~?)v?(1\.\d+)(?:(\.\d+)|\.[x*])?$|^v?(1\.\d+)(?:\.0-)?(rc|beta)\.?(\d+)$`)

// newestGo returns the newest toolchain that a version may stand for, or "" for an alias or an open range.
func newestGo(text string) string {
	switch match := goRelease().FindStringSubmatch(text); {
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
	lines := o.parseGoFile(f)
	edits, final := o.lookUp(slot{golang, goLine, path.Dir(f.path)}, p)
	if edits != nil && path.Base(f.path) == "go.mod" {
		// A step that writes the file may have undone the edit.
		untouched := p.Stat(f.path).Tree != nil && o.goModWritten < edits[0].from.order
		lines.language, lines.valid = edits[0].Runs, lines.valid && final && len(edits) == 1 && untouched
	}
	return f, lines
}
