package writes

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// expectProgram looks for the file that an interpreter is told to run.
func (o *Observer) expectProgram(c *world.Command) {
	language := knowledge.OfProgram(c.Name())
	isInterpreter := language != nil && knowledge.WithoutVersion(c.Name()) == language.ID
	if isInterpreter && slices.Contains(language.Extensions, path.Ext(c.Arg(1))) && !strings.HasPrefix(c.Arg(1), "-") {
		o.expectFile(&c.Site, "script", c.Dir, c.Args[1])
	}
	o.expectRequirements(c)
	if c.Name() == "bundle" && world.Names("install exec").Has(c.Arg(1)) {
		o.expectGemfile(&c.Site, c.Dir)
	}
}

// expectRequirements looks for the files that `pip install` is told to read.
func (o *Observer) expectRequirements(c *world.Command) {
	isPip := func(arg value.Text) bool { return world.Names("pip pip3").Has(arg.String()) }
	at := slices.IndexFunc(c.Args[:min(3, len(c.Args))], isPip)
	if at < 0 || c.Arg(at+1) != "install" {
		return
	}
	const files = "-r --requirement -c --constraint"
	for _, file := range world.ParseOptions(c.Args[at+2:], files).All(files) {
		if !strings.Contains(file.String(), ":") {
			o.expectFile(&c.Site, "file", c.Dir, file)
		}
	}
}

// expectGemfileOf follows detectGemfiles in ruby/setup-ruby's bundler.js, which fails where
// BUNDLE_GEMFILE names no file.
func (o *Observer) expectGemfileOf(a *world.ActionUsed) {
	if a.Name != "ruby/setup-ruby" {
		return
	}
	// A job that may fail is still meant to get as far as its tests.
	site := a.Site
	site.Tolerated = a.Tolerated && (a.Step.Caller != nil || a.Step.If != nil || a.Step.Node.Get("continue-on-error") != nil)
	o.expectGemfile(&site, world.Resolve(world.Workspace, a.Input("working-directory").String()))
}

func (o *Observer) expectGemfile(at *world.Site, dir string) {
	if file, _ := at.Getenv("BUNDLE_GEMFILE"); file.Len() > 0 {
		o.expectFile(at, "file", dir, file)
	}
}

func (o *Observer) expectFile(at *world.Site, kind, dir string, name value.Text) {
	if o.makers > 0 || name.Key() == "" {
		return
	}
	if f := at.Stat(world.Resolve(dir, name.String())); f.Lacking() && !f.Presumed {
		o.pathMissed(&world.PathMissed{Site: *at, Kind: kind, Path: name, Dir: dir})
	}
}

// gitContext matches a context that the builder fetches itself, as it does by default.
var gitContext = regex.Lazy(`^(\{\{\s*defaultContext\s*\}\}:?|$)`)

func (o *Observer) expectDockerfileOf(a *world.ActionUsed) {
	context, file := a.Input("context").TrimSpace(), a.Input("file").TrimSpace()
	git := gitContext().FindStringIndex(context.String())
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
