package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func (c *chain) run(sh *shell) {
	outer := sh.site.Mode
	for i, p := range c.pipelines {
		if !sh.Spend(len(c.pipelines)/16, &sh.site) {
			break
		}
		rescued := slices.Contains(c.operators[i:], "||")
		sh.site.Tolerated, sh.site.Handled = outer.Tolerated || rescued, outer.Handled || rescued
		switch {
		case sh.ended:
		case i == 0:
			sh.pipeline(p)
		case c.operators[i-1] == "&&":
			sh.afterSuccess(p)
		default:
			sh.afterFailure(p)
		}
	}
	sh.site.Mode = outer
}

// afterSuccess runs what follows &&. An earlier failure skips it, and so stays in $LASTEXITCODE.
func (sh *shell) afterSuccess(p pipeline) {
	earlier := sh.unchecked
	sh.unchecked = nil
	switch sh.lastStage {
	case world.Failed:
	case world.Undecided:
		sh.branch(&value.Condition{At: sh.site.At}, func() { sh.pipeline(p) }, func() {})
		sh.lastStage = world.Undecided
	default:
		sh.pipeline(p)
	}
	sh.unchecked = slices.Concat(earlier, sh.unchecked)
}

// afterFailure runs what follows ||.
func (sh *shell) afterFailure(p pipeline) {
	sh.readStatus()
	switch sh.lastStage {
	case world.Succeeded:
	case world.Failed:
		sh.pipeline(p)
	default:
		sh.site.Tolerated = true
		sh.branch(&value.Condition{At: sh.site.At}, func() {}, func() { sh.pipeline(p) })
		sh.lastStage = world.Presumed
	}
}

// readStatus notes that the script has looked at how the last program ended.
func (sh *shell) readStatus() {
	sh.statusReads++
	sh.unchecked = nil
}

// captured returns what run prints.
func (sh *shell) captured(run func()) value.Text {
	outer := sh.stdout
	sh.stdout = world.Stream{Captured: true}
	printed := sh.Capture(&sh.site, run)
	sh.stdout = outer
	return printed
}

func (sh *shell) pipeline(stages pipeline) {
	input := value.UnknownText()
	for _, s := range stages[:len(stages)-1] {
		input = sh.captured(func() { sh.stage(s, input) })
	}
	sh.stage(stages[len(stages)-1], input)
	if !sh.stdout.Read() {
		sh.misreads = nil
	}
}

func (sh *shell) stage(s stage, input value.Text) {
	sh.site.At = sh.placeOf(s.text)
	sh.lastStage = world.Succeeded
	act := func() {
		if s.printed != nil {
			sh.print(textsOf(sh.evaluate(s.printed))...)
		} else {
			sh.call(s, input)
		}
	}
	i := slices.IndexFunc(s.redirects, func(r redirect) bool { return r.stream == "1" || r.stream == "*" })
	if i < 0 || s.redirects[i].target == nil {
		act()
		return
	}
	printed := sh.captured(act)
	sh.write(s.redirects[i].target, printed, s.redirects[i].appends)
}

// write sends text to the file that a word names.
func (sh *shell) write(target expression, content value.Text, appends bool) {
	name := textOf(sh.evaluate(target))
	switch {
	case name.Len() == 0:
		sh.reportLostWrite(target, content)
		return
	case appends:
		sh.Append(sh.path(name), content, sh.here())
	default:
		sh.Write(sh.path(name), content, sh.here())
	}
	sh.reportMisreads()
}

var drive = regex.Lazy(`^[A-Za-z]:`)

func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func (sh *shell) path(name value.Text) string {
	flat := withSlashes(name.String())
	if drive().MatchString(flat) || strings.HasPrefix(flat, "~") {
		// It may lead into the workspace, whose real place is not known.
		flat = value.Hole + "/" + path.Base(flat)
	}
	return world.Resolve(sh.dir, flat)
}

func (sh *shell) command(args []value.Text) *world.Command {
	return &world.Command{Site: *sh.here(), Args: args, Dir: sh.dir, Stdin: value.UnknownText(), Stdout: sh.stdout}
}

func (sh *shell) call(s stage, input value.Text) {
	name := textOf(sh.evaluate(s.words[0]))
	lower := strings.ToLower(name.String())
	switch cmdlet := sh.cmdletNamed(lower); {
	case s.sourced || sh.functions.Get(lower) != nil || setsAny().MatchString(lower):
		sh.skip("a statement for PowerShell", value.Concat(s.text, value.Plain("\n"), input))
		sh.lastStage = world.Presumed
	case lower == "exit" || lower == "throw":
		// After && or || these are no keywords, and no command has their name.
		sh.status, sh.ended = world.Failed, true
	case cmdlet != "":
		sh.cmdlet(cmdlet, s.words[1:], input)
	case name.Len() > 0:
		sh.reportBashSetting(s.text)
		sh.program(name, s, input)
	}
}

// windowsPath is an argument that can only be a path with backslashes.
var windowsPath = regex.Lazy(`^[\w./` + value.Hole + `-]+(\\+[\w .*/` + value.Hole + `-]+)+\\?$`)

// arguments returns what a program gets for some words.
func (sh *shell) arguments(words []expression) (args []value.Text) {
	for _, word := range words {
		earlier := len(sh.misreads)
		for _, arg := range textsOf(sh.evaluate(word)) {
			sh.reportUnexpanded(word, arg)
			if sh.Runner.OS == runner.Windows && windowsPath().MatchString(arg.String()) {
				arg = arg.Mapped(withSlashes)
			}
			// Windows PowerShell leaves out an empty argument.
			if arg.Len() > 0 || !sh.Legacy {
				args = append(args, arg)
			}
		}
		if len(sh.misreads) > earlier && len(args) > 0 && namesReport(args) {
			sh.misreads = sh.misreads[:earlier]
		}
	}
	sh.reportMisreads()
	return args
}

func (sh *shell) program(name value.Text, s stage, input value.Text) {
	name = name.Mapped(withSlashes)
	if bare, cut := strings.CutSuffix(name.String(), ".exe"); cut && !strings.Contains(bare, "/") {
		name = name.Slice(0, len(bare))
	}
	if drive().MatchString(name.String()) {
		name = value.Concat(value.Plain("/"), name)
	}
	c := sh.command(append([]value.Text{name}, sh.arguments(s.words[1:])...))
	c.Stdin = input
	sh.status = sh.execute(c)
	sh.lastStage = sh.status
	if strings.EqualFold(path.Ext(name.String()), ".ps1") || strings.EqualFold(c.Name(), "activate") {
		// A script runs in this very shell, and may fail it by throwing.
		sh.readStatus()
		sh.env.Open = true
		return
	}
	sh.replaceStatus(s)
}

// execute runs a command once for each alternative of its arguments.
func (sh *shell) execute(c *world.Command) world.Status {
	ways := value.Ways(sh.Guard, c.Args...)
	if ways == nil {
		return sh.Exec(c)
	}
	return sh.Fork(ways, &c.Site, func(int) world.Status {
		args := make([]value.Text, len(c.Args))
		for i, arg := range c.Args {
			args[i] = arg.Under(sh.Guard)
		}
		return sh.Exec(c.With(args))
	})
}

// replaceStatus notes that a program has overwritten $LASTEXITCODE.
func (sh *shell) replaceStatus(s stage) {
	for _, earlier := range sh.unchecked {
		sh.Emit(&world.FailureLost{Site: *sh.here(), Command: earlier, Cause: world.PowerShellGoesOn})
	}
	sh.unchecked = nil
	strict := sh.variables.Get("psnativecommanduseerroractionpreference")
	switch {
	case strict != nil && truthOf(*strict) != value.No && !sh.Legacy:
		sh.ended = sh.status == world.Failed && truthOf(*strict) == value.Yes
	// The script may judge output that it keeps. Windows PowerShell throws at redirected errors.
	case sh.stdout.Read() || sh.Legacy && s.redirects != nil:
	default:
		sh.unchecked = append(sh.unchecked, sh.site.At)
	}
}
