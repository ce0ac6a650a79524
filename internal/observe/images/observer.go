// Package images observes which images a job pulls and builds. Each route that a
// value can take to an image has a file here.
package images

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/builds"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Library holds what has been read of one repository. It is safe for concurrent use.
type Library struct {
	Repo   *repo.Repo
	builds builds.Reader
	code   memo.Table[codeFolder, folderCode]
}

// Observer reads one job's events.
type Observer struct {
	*Library
	Result
	otherUses
	budget *limit.Budget
	job    *workflow.Job
	// needsOtherInputs means that the job runs only with other inputs than the workflow's defaults.
	needsOtherInputs bool
	// watching means that a Kubernetes version or node image is about, so it matters
	// which programs get the matrix values.
	watching bool
	// ranUnreadable means that a program could not be followed.
	ranUnreadable bool
	// loaded means that images were loaded from a file; probed, that the job asks
	// a registry itself before it goes on.
	loaded, probed bool
	// mayBuildNode is MayBuild for kind's node images.
	mayBuildNode source.Span
	// fallbacks count as pulls only if no cluster's image is worked out.
	fallbacks []Pull
	unknown   []unknownPull
	// handing lists the scripts that were given a node image, and unread the programs
	// whose environment is searched in the end.
	handing     []*world.Command
	unread      []unreadCommand
	loads       []load
	kindVersion value.Text
}

// Observer returns an observer for one job, whose work is charged to a budget.
func (l *Library) Observer(budget *limit.Budget) *Observer {
	return &Observer{Library: l, budget: budget}
}

// Observe takes the next event.
func (o *Observer) Observe(e world.Event) {
	o.noteShaping(e)
	switch e := e.(type) {
	case *world.JobStarted:
		o.started(e)
	case *world.ActionUsed:
		o.throughFiles(e)
		o.action(e)
	case *world.Command:
		o.throughFiles(e)
		o.command(e)
	case *world.NotFollowed:
		o.notFollowed(e)
	}
}

// Facts returns what the job does, after its last event.
func (o *Observer) Facts() Result {
	o.dropRivals()
	o.searchEnvironments()
	o.useFallbacks()
	o.markLoads()
	o.markOtherUses()
	o.reportUnknown()
	return o.Result
}

func (o *Observer) started(e *world.JobStarted) {
	o.job, o.needsOtherInputs = e.Job, e.Aside
	for _, given := range []value.Value{e.Matrix, e.Inputs} {
		given.Leaves(func(v value.Value) { o.watch(v.Text.Key(), v.Text) })
	}
	for _, c := range e.Containers {
		if c.Image.Empty() == value.No && !c.Image.Assumed() {
			o.Containers = append(o.Containers, c.Key)
		}
		_, namesPlatform := world.FindOption(c.Options.Fields(), "--platform")
		o.pull(Pull{
			Ref: c.Image, Route: Declared, At: c.At, AnyPlatform: namesPlatform || !c.Options.Known(),
			Authenticated: c.Credentials || takesJobToken(c.Image),
		}, &e.Site)
	}
	for _, note := range e.Notes {
		// A job that lacks the key is not one that the comment speaks of.
		if !note.Text.Has(isAbsent) {
			o.pull(Pull{Ref: note.Text, Route: Commented, At: note.At}, &e.Site)
		}
	}
}

// takesJobToken reports whether the runner pulls a container or a service with the job's token
// (actions/runner, ContainerOperationProvider.cs).
func takesJobToken(image value.Text) bool {
	host, _, _ := strings.Cut(strings.ToLower(image.String()), "/")
	return host == "ghcr.io" || host == "containers.pkg.github.com"
}

func isAbsent(o *value.Origin) bool { return o.Absent }

// program is one that has to do with images.
type program struct {
	model   world.Program
	observe func(*Observer, *world.Command)
}

var programs = map[string]program{
	"kind": {models.Reader, (*Observer).kind}, "k3d": {models.Reader, (*Observer).k3d},
	"docker": dockerProgram, "podman": dockerProgram, "nerdctl": dockerProgram, "buildah": dockerProgram,
	"docker-compose": {models.Reader, (*Observer).compose}, "podman-compose": {models.Reader, (*Observer).compose},
	"crane": registryProgram, "skopeo": registryProgram, "regctl": registryProgram, "oras": registryProgram,
}

// Models returns the models that this observer brings.
func Models() models.Set {
	set := models.Set{Programs: map[string]world.Program{}, Actions: map[string]world.Action{}}
	for name, p := range programs {
		set.Programs[name] = p.model
	}
	for name := range actions {
		set.Actions[name] = models.Inert
	}
	return set
}

// clients may use a version in their arguments, but start no cluster.
const clients world.Names = "apt apt-get brew curl gh helm kubectl kustomize pip pip3 wget"

func (o *Observer) command(c *world.Command) {
	name := c.Name()
	p, known := programs[name]
	switch {
	// A script that stands in for a program, such as a bin/kind that installs kind
	// first, is better understood as that program.
	case known && !insideScript(c.Stack, name):
		p.observe(o, c)
	case known:
	case c.Knowledge == world.Followed || name == "bash" || name == "sh":
		if slices.ContainsFunc(c.Args[1:], func(arg value.Text) bool { return nodeImagesIn(arg) != nil }) {
			o.handing = append(o.handing, c)
		}
	case c.Knowledge == world.Modelled && clients.Has(name):
		o.client(c)
	case c.Knowledge == world.Modelled && models.IsPlumbing(name):
	default:
		if inner := clusterCommand(c); inner != nil {
			programs[inner.Name()].observe(o, inner)
		} else {
			o.unreadableProgram(c)
		}
	}
}

func insideScript(f *world.Frame, name string) bool {
	for ; f != nil; f = f.Caller {
		if f.Kind == "script" && path.Base(f.Name) == name {
			return true
		}
	}
	return false
}

func (o *Observer) client(c *world.Command) {
	downloads := c.Name() == "curl" || c.Name() == "wget"
	for _, arg := range c.Args[1:] {
		o.feed(c.Name(), arg)
		if downloads {
			o.noteKindDownload(arg, &c.Site)
			o.probed = o.probed || arg.Key() != "" && containsAny(arg.String(), "hub.docker.com", "/manifests/", "/tags/")
		}
	}
}

// spend charges for work, and reports whether to go on.
func (o *Observer) spend(n int, at *world.Site) bool {
	ok := o.budget.Spend(n)
	if !ok && !slices.ContainsFunc(o.Unread, func(gap *world.NotFollowed) bool { return gap.Limit == o.budget.Limit() }) {
		gap := &world.NotFollowed{Site: *at, What: "the code here", Reason: world.PastLimit, Limit: o.budget.Limit()}
		o.Unread = append(o.Unread, gap)
	}
	if !ok {
		o.MayBuild, o.mayBuildNode = at.At, at.At
	}
	return ok
}

func containsAny(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
}
