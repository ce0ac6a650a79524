package images

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func mayBuildImage(text string) bool { return knowledge.HasWord(text, knowledge.ImageBuilderWords...) }

func namesBuild(name string) bool { return knowledge.HasWord(name, "build", "builder") }

// unreadableProgram notes what a program that we cannot follow is given.
func (o *Observer) unreadableProgram(c *world.Command) {
	o.noteUnreadable(&c.Site)
	name := c.Name()
	if strings.Contains(name, value.Hole) {
		name = "a program"
	}
	builds := namesBuild(name)
	compiles := slices.Contains(knowledge.Compilers, name)
	for _, arg := range c.Args[:min(len(c.Args), 12)] {
		flat := arg.String()
		if !compiles && mayBuildImage(flat) {
			o.MayBuild = c.At
		}
		builds = builds || flat == "build" || strings.Contains(flat, "node-image") && flat[0] != '-'
	}
	if name == "go" && c.Arg(1) == "run" {
		name += " run " + c.Arg(2)
	}
	for _, arg := range c.Args[1:] {
		o.feedUnreadable(name, arg)
		o.noteKindDownload(arg, &c.Site)
		o.hand(arg, &c.Site, builds)
		o.handFile(arg, c)
		if builds && c.Name() != "go" && IsKubernetesVersion(arg.Key(), arg.String()) {
			o.mayBuildNode = c.At
		}
	}
	o.inferFromTemplates(c)
	if c.Stdin.Known() {
		o.handLines(c.Stdin, Handed, &c.Site)
	}
	o.unread = append(o.unread, unreadCommand{c, name, o.loaded})
}

// lose notes that something could not be followed. A script above it may hand an
// argument on that way.
func (o *Observer) noteUnreadable(at *world.Site) {
	o.ranUnreadable = true
	o.handing = slices.DeleteFunc(o.handing, func(c *world.Command) bool {
		for f := at.Stack; f != nil; f = f.Caller {
			if f.At == c.At {
				for _, arg := range c.Args[1:] {
					o.fallBackOn(Pull{Ref: arg, Route: Handed, At: c.At}, &c.Site)
				}
				return true
			}
		}
		return c.Step != at.Step
	})
}

// handFile looks into a config file that a program is given.
func (o *Observer) handFile(arg value.Text, c *world.Command) {
	name := arg.String()[strings.IndexByte(arg.String(), '=')+1:]
	if !source.IsYAMLName(name) || !o.spend(50, &c.Site) {
		return
	}
	if editors.Has(c.Name()) {
		return
	}
	// Most of a repository's own YAML files are no config of a cluster.
	if f := c.Stat(c.Path(name)); f.Tree == nil || c.Name() == "ctlptl" || knowledge.HasWord(name, "kind", "kindconfig") {
		o.handLines(f.Content(), Handed, &c.Site)
	}
}

// editors are given a config in order to change it.
const editors world.Names = "perl python python3 ruby node ed dasel sponge"

// notFollowed judges code that has no events by the words in it.
func (o *Observer) notFollowed(gap *world.NotFollowed) {
	if gap.Action != nil || gap.Reason == world.LargeText {
		return
	}
	o.noteUnreadable(&gap.Site)
	if gap.Reason == world.PastLimit {
		// The part that was not followed may do anything.
		o.MayBuild, o.mayBuildNode = gap.At, gap.At
	}
	if gap.Command == nil || len(gap.Inputs) == 0 {
		return
	}
	script := gap.Inputs[0]
	if flat := script.String(); o.spend(len(flat)/16, &gap.Site) {
		o.loaded = o.loaded || strings.Contains(flat, "docker load")
		o.feedUnreadable("a script", script)
		if mayBuildImage(flat) {
			o.MayBuild = gap.At
		}
		if strings.Contains(flat, "node-image") {
			o.mayBuildNode = gap.At
		}
		o.handLines(script, Inferred, &gap.Site)
	}
	if n := len(o.unread); n == 0 || o.unread[n-1].Command != gap.Command {
		o.unreadableProgram(gap.Command)
	}
}
