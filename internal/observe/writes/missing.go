package writes

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// installer matches the actions that set up a tool or a login, and put nothing in the workspace for a later step.
var installer = regexp.MustCompile(`^(actions/(setup-\w+|cache(/\w+)?)|docker/(login|metadata|setup-\w+)-action|dtolnay/rust-toolchain|astral-sh/setup-uv|` +
	`pnpm/action-setup|hashicorp/setup-terraform|azure/setup-\w+|aws-actions/(configure-aws-credentials|amazon-ecr-login)|step-security/harden-runner)$`)

// countMaker refines the simulator, for which every action and program may create any path.
func (o *Observer) countMaker(event world.Event) {
	makes := false
	switch e := event.(type) {
	case *world.Command:
		makes = e.Knowledge != world.Followed && !world.Names("echo printf true ls cat").Has(e.Name()) && (e.Name() != "docker" || e.Arg(1) != "login")
		if makes && isChore(e) {
			makes, o.choresDone = false, true
		}
	case *world.ActionUsed:
		checkout := e.Name == "actions/checkout" && e.Input("clean").Len() == 0
		makes = e.Knowledge != world.Followed && !checkout && !installer.MatchString(e.Name)
		if makes && choreAction.MatchString(strings.ToLower(e.Name)) {
			makes, o.choresDone = false, true
		}
	case *world.NotFollowed:
		makes = e.Reason != world.Remote
	case *world.FileChanged:
		makes = e.Change != world.Replaced && !strings.HasPrefix(e.Path, world.TempDir)
	}
	if o.running = 0; makes {
		o.makers, o.running = o.makers+1, 1
	}
}

func (o *Observer) pathMissed(e *world.PathMissed) {
	// A program that is not there cannot have made itself.
	unmade := e.Kind != "target" && (o.makers == 0 || o.makers == o.running && e.Kind == "script")
	if !e.Sure && !unmade || e.Tolerated || e.Handled || o.missed {
		return
	}
	_, sure := o.occasion(&e.Site)
	o.missed = sure
	doubtful := e.Path.Has(func(origin *value.Origin) bool { return origin.Absent || origin.Assumed })
	if !sure || doubtful || !e.Path.Known() || strings.ContainsAny(e.Path.String(), `\*?`) {
		return
	}
	missing := &Missing{Kind: e.Kind, Path: e.Path, At: e.At.FirstLine(), AfterChores: o.choresDone && e.Kind != "target"}
	start, end := 0, e.Path.Len()
	if e.Kind != "target" {
		start, end = firstLacking(e)
	}
	// The fault is the matrix's only if one of its values is in the first name that is not there.
	for part := range e.Path.Parts() {
		if part.Key == "" || part.End <= start || part.Start >= end {
			continue
		}
		missing.Entry, missing.Written = e.Path.String()[part.Start:part.End], part.At
		if e.Kind != "target" && !o.findOthers(missing, e, part, start, end) {
			return
		}
		o.facts.Missing = missing
	}
}

// firstLacking returns the offsets of the first name in the path that is not there.
func firstLacking(e *world.PathMissed) (start, end int) {
	flat := e.Path.String()
	for name := range strings.SplitSeq(flat, "/") {
		if end = start + len(name); name != "" && e.Stat(world.Resolve(e.Dir, flat[:end])).Lacking() {
			break
		}
		start = end + 1
	}
	// A file that is lacking in the folder of a matrix value is that value's fault too.
	if start > 0 && start <= len(flat) && e.Path.From(start).Key() == "" {
		return 0, end
	}
	return min(start, end), end
}

// findOthers lists the values that would work in place of a part of the path. It reports
// false where the runner ignores case and one of them is the value itself.
func (o *Observer) findOthers(missing *Missing, e *world.PathMissed, part value.Part, start, end int) bool {
	flat := e.Path.String()
	from := strings.LastIndexByte(flat[:min(part.End, end)], '/') + 1
	if start > from {
		from = start
	}
	to := from + strings.IndexByte(flat[from:]+"/", '/')
	before, after := flat[from:max(from, part.Start)], flat[min(part.End, to):to]
	for _, name := range e.Disk.List(world.Resolve(e.Dir, flat[:from]), e.Guard) {
		if o.runner.OS != runner.Linux && name != flat[from:to] && strings.EqualFold(name, flat[from:to]) {
			return false
		}
		middle, starts := strings.CutPrefix(name, before)
		middle, ends := strings.CutSuffix(middle, after)
		found := e.Stat(world.Resolve(e.Dir, flat[:from]+name+flat[to:])).Kind
		if starts && ends && middle != "" && name[0] != '.' && found == cmp.Or(map[string]world.Kind{"folder": world.Folder}[e.Kind], world.Regular) {
			missing.Others = append(missing.Others, flat[min(part.Start, from):from]+middle+flat[to:max(to, part.End)])
		}
	}
	return true
}

var codeEndings = map[string]string{"python": ".py", "python3": ".py", "node": ".js", "ruby": ".rb"}

// expectProgram looks for the file that an interpreter is told to run.
func (o *Observer) expectProgram(c *world.Command) {
	ending := codeEndings[c.Name()]
	if ending == "" || path.Ext(c.Arg(1)) != ending || strings.HasPrefix(c.Arg(1), "-") || o.makers > 0 {
		return
	}
	if f := c.Stat(c.Path(c.Arg(1))); f.Lacking() && !f.Presumed {
		o.pathMissed(&world.PathMissed{Site: c.Site, Kind: "script", Path: c.Args[1], Dir: c.Dir})
	}
}

// gitContext matches a context that the builder fetches itself, as it does by default.
var gitContext = regexp.MustCompile(`^(\{\{\s*defaultContext\s*\}\}:?|$)`)

func (o *Observer) expectDockerfileOf(a *world.ActionUsed) {
	context, file := a.Input("context").TrimSpace(), a.Input("file").TrimSpace()
	git := gitContext.FindStringIndex(context.String())
	switch {
	// Version 1 had other inputs.
	case a.Input("repository").Len() > 0 || a.Before(2):
	case git == nil:
		o.expectDockerfile(a.Site, world.Workspace, context, file)
	case !path.IsAbs(file.String()):
		if folder := context.From(git[1]); file.Len() > 0 && folder.Len() > 0 {
			file = value.Join([]value.Text{folder, file}, "/")
		}
		o.expectCommitted(a.Site, context.From(git[1]), file)
	}
}

func (o *Observer) expectCommitted(at world.Site, context, file value.Text) {
	at.Disk = at.Disk.Pristine()
	o.expect(at, world.Workspace, context, file, true)
}

func (o *Observer) expectDockerfileIn(c *world.Command, given world.Options) {
	// Podman also looks for the file in the context, and under another name.
	if file, _ := given.Get("-f --file"); c.Name() == "docker" && len(given.Operands) == 1 {
		o.expectDockerfile(c.Site, c.Dir, given.Operands[0], file)
	}
}

func (o *Observer) expectDockerfile(at world.Site, dir string, context, file value.Text) {
	if flat := context.String(); context.Known() && flat != "-" && file.String() != "-" && !strings.ContainsAny(flat+file.String(), ":@") && !strings.HasPrefix(flat, "github.com/") {
		o.expect(at, dir, context, file, false)
	}
}

// expect looks for a build's folder and its Dockerfile. Where they are committed, no step can have made them.
func (o *Observer) expect(at world.Site, dir string, context, file value.Text, committed bool) {
	lacks := func(name string) bool {
		f := at.Stat(world.Resolve(dir, name))
		return f.Lacking() && (committed || !f.Presumed && (f.Kind == world.Absent || o.makers == 0))
	}
	names := []string{file.String()}
	if file.Len() == 0 {
		file = value.Concat(context.Trim("/"), value.Plain("/Dockerfile"))
		names = []string{path.Join(context.String(), "Dockerfile"), path.Join(context.String(), "dockerfile")}
		if path.IsAbs(context.String()) {
			file = value.Concat(value.Plain("/"), file)
		}
	}
	switch {
	case context.Len() > 0 && lacks(context.String()):
		o.pathMissed(&world.PathMissed{Site: at, Kind: "folder", Path: context, Dir: dir, Sure: true})
	case !slices.ContainsFunc(names, func(name string) bool { return !lacks(name) }):
		o.pathMissed(&world.PathMissed{Site: at, Kind: "Dockerfile", Path: file, Dir: dir, Sure: true})
	}
}
