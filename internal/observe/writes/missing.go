package writes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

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
		makes = e.Knowledge != world.Followed && !checkout && !installers.Has(e.Name)
		if makes && choreActions.Has(e.Name) {
			makes, o.choresDone = false, true
		}
	case *world.NotFollowed:
		makes = e.Reason != world.Remote
	case *world.FileChanged:
		makes = e.Change != world.Replaced && !strings.HasPrefix(e.Path, world.TempDir)
	}
	o.running = 0
	if makes {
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
	if !sure || doubtful || !hasSources(&e.Site) || !e.Path.Known() || strings.ContainsAny(e.Path.String(), `\*?`) {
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

// hasSources reports whether more than the workflows is here to look at.
func hasSources(at *world.Site) bool {
	return slices.ContainsFunc(at.Disk.Pristine().List(world.Workspace, at.Guard), func(name string) bool { return name[0] != '.' })
}

// firstLacking returns the offsets of the first name in the path that is not there.
func firstLacking(e *world.PathMissed) (start, end int) {
	flat := e.Path.String()
	for name := range strings.SplitSeq(flat, "/") {
		end = start + len(name)
		if name != "" && e.Stat(world.Resolve(e.Dir, flat[:end])).Lacking() {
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
