package observe

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/reach"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// FollowAll turns the shortcuts off, for the test that compares results with and without them.
var FollowAll atomic.Bool

// interest declines a script or a run of make where nothing from its step to the end of the job can
// lead to a new fact. As no later step is of interest either, the files that it would write do not matter.
// An observer that learns a new program must have it here, by way of its models or a knowledge table.
type interest struct {
	library *reaches
	// suspectsFailure reports whether a test seems to have lost its failure, which any later command may disprove.
	suspectsFailure func() bool
	job             *world.JobStarted
	// hasValues means that the job is given matrix values; feedsOthers, that a later job may use what it builds.
	hasValues, feedsOthers bool
	// equipped means that an action, an image or a version manager may have brought a language.
	equipped bool
	// changedCode means that the job's scripts and makefiles may not be the repository's.
	changedCode bool
	// tested and ranUnreadable tell of what has surely run since the job was last equipped.
	tested, ranUnreadable bool
	// handed holds the matrix values in the environment of programs that cannot be read, and built
	// the keys of those that a makefile has put on such a program's command line.
	handed  map[setting]bool
	built   map[string]bool
	lastEnv world.Env
}

type setting struct{ variable, text string }

// reaches holds what the rest of a job can reach from each step. It is safe for concurrent use.
type reaches struct {
	words reach.Library
	steps memo.Table[[2]*source.Node, *rest]
}

// rest is a step and those after it.
type rest struct {
	// Reach is nil where they are of interest in any state of the job.
	*reach.Reach
	// The flags say that they have a word of such a kind.
	runsLanguage, usesValues, mayBuildImage bool
	// nearProject means that a language's files are in sight, so that its version may be known without a setup.
	nearProject bool
}

// observe takes the next event.
func (i *interest) observe(event world.Event) {
	if i.changedCode {
		return
	}
	switch e := event.(type) {
	case *world.JobStarted:
		i.start(e)
	case *world.ActionUsed:
		i.changedCode = e.Input("repository").Len() > 0
		if e.Knowledge != world.Followed && !knowledge.IsRecordingAction(e.Name) {
			i.equip()
		}
	case *world.FileChanged:
		i.changedCode = world.IsScript(e.Path, e.Content.String()) || world.IsScript(e.From, "")
		if e.Path == world.PathFile {
			i.equip()
		}
	case *world.Command:
		i.command(e)
	case *world.Offer:
		e.Declined = !FollowAll.Load() && i.isNeedless(e)
	}
}

func (i *interest) start(e *world.JobStarted) {
	i.job, i.handed, i.built = e, map[setting]bool{}, map[string]bool{}
	i.equipped = slices.ContainsFunc(e.Containers, func(c world.Container) bool { return !c.Service })
	i.given(func(text value.Text) {
		i.hasValues = i.hasValues || text.Key() != ""
		i.equipped = i.equipped || knowledge.Named(text.Key()) != nil
	})
	needsThis := func(other *workflow.Job) bool {
		return slices.ContainsFunc(other.Needs, func(id string) bool { return strings.EqualFold(id, e.Job.ID) })
	}
	own := e.Job.Workflow
	i.feedsOthers = slices.ContainsFunc(own.Jobs, needsThis) || strings.Contains(own.Root.Span.File.Text, "workflow_call")
}

// given visits the job's matrix values and inputs.
func (i *interest) given(visit func(value.Text)) {
	for _, all := range []value.Value{i.job.Matrix, i.job.Inputs} {
		all.Leaves(func(v value.Value) { visit(v.Text) })
	}
}

func (i *interest) equip() { i.equipped, i.tested, i.ranUnreadable = true, false, false }

func (i *interest) command(c *world.Command) {
	if versionManagers.Has(c.Name()) {
		i.equip()
	}
	isSure := c.Step != nil && c.Guard == c.Step.Guard && c.Step.Condition.Len() == 0 &&
		!c.Step.AfterFailure && !c.Step.Aside
	if isSure && !i.tested && c.Stack == nil {
		i.tested = work.IsTest(c).Tests == value.Yes
	}
	if c.Knowledge != world.Opaque || models.IsPlumbing(c.Name()) {
		return
	}
	i.ranUnreadable = i.ranUnreadable || isSure
	if !i.hasValues {
		return
	}
	c.Env.KeyedChanges(i.lastEnv, func(name string) {
		if text, _ := c.Getenv(name); text.Key() != "" {
			i.handed[setting{name, text.String()}] = true
		}
	})
	i.lastEnv = c.Env
	if c.Stack != nil && c.Stack.Kind == "make" {
		for _, arg := range c.Args {
			i.built[arg.Key()] = true
		}
	}
}

func (i *interest) isNeedless(offer *world.Offer) bool {
	if !i.isPlainCall(offer.Command) {
		return false
	}
	// Until these are known, the smallest script may change what is said of the job.
	isOpen := !i.tested || !i.ranUnreadable
	if isOpen && (i.hasValues || i.equipped || len(i.job.Job.Needs) > 0) {
		return false
	}
	r := i.library.from(i.job.Job, offer.Step.Step, offer.Disk.Pristine().Stat(world.Workspace, nil).Tree)
	switch {
	case r.Reach == nil, !r.Holds(offer.File), isOpen && r.nearProject:
		return false
	case r.runsLanguage && (i.equipped || r.nearProject), r.usesValues && i.hasValues, r.mayBuildImage && i.feedsOthers:
		return false
	}
	return i.isGivenNothingNew(r, offer.Command)
}

// isPlainCall reports whether a command stands in one of the job's own steps, and nothing reads its output or its status.
func (i *interest) isPlainCall(c *world.Command) bool {
	return i.job != nil && i.job.Runner.OS != runner.Windows && !i.suspectsFailure() &&
		c.Step != nil && c.Step.Caller == nil &&
		!c.Stdout.Read() && !c.Stderr.Read() && !c.Handled && c.Stdin.Key() == ""
}

// isGivenNothingNew reports whether a command's arguments, folder and variables, and the job's
// values, lead to no further code and hold no matrix value whose way is yet to be seen.
func (i *interest) isGivenNothingNew(r *rest, c *world.Command) bool {
	isOld := r.Covers(strings.TrimPrefix(c.Dir, world.Workspace), matters)
	for _, arg := range c.Args[1:] {
		isOld = isOld && arg.Key() == "" && r.Covers(strings.TrimPrefix(arg.String(), world.Workspace), matters)
	}
	i.given(func(text value.Text) { isOld = isOld && r.Covers(text.String(), matters) })
	c.Env.Changes(world.RunnerEnv, func(name string) {
		if !isOld || world.IsHidden(name) {
			return
		}
		text, _ := c.Getenv(name)
		isRead := r.Names(name) || name == "PATH" || name == "BASH_ENV"
		isOld = !strings.Contains(text.String(), images.NodeRepository) &&
			(!isRead || r.Covers(strings.ReplaceAll(text.String(), world.Workspace, ""), matters)) &&
			(text.Key() == "" || i.isSettled(r, name, text))
	})
	return isOld
}

// isSettled reports whether a variable with a matrix value can get to no new kind of place.
func (i *interest) isSettled(r *rest, variable string, text value.Text) bool {
	isNumber := text.Has(func(o *value.Origin) bool { return o.Number })
	return i.handed[setting{variable, text.String()}] && !r.SteersBy(variable) &&
		(!r.Assigns(variable) || i.built[text.Key()]) &&
		(!r.Names(variable) || !isNumber && !images.IsKubernetesVersion(text.Key(), text.String()))
}

// from returns the rest of a job from one of its steps on.
func (l *reaches) from(job *workflow.Job, step *workflow.Step, repository world.Tree) *rest {
	return l.steps.Get([2]*source.Node{job.Node, step.Node}, func() *rest {
		texts, readable := textsFrom(job, step)
		if !readable || repository == nil {
			return &rest{}
		}
		all := l.words.Of(repository, texts, alwaysMatters)
		if all == nil || all.AnyUnchecked(mayTest) {
			return &rest{}
		}
		hasProject := func(l *knowledge.Language) bool {
			return slices.ContainsFunc(l.ProjectFiles, all.Sees) || slices.ContainsFunc(l.VersionFiles, all.Sees)
		}
		return &rest{
			Reach: all, runsLanguage: all.Any(runsLanguage), usesValues: all.Any(usesValue),
			mayBuildImage: all.Any(buildsImage),
			nearProject:   slices.ContainsFunc(knowledge.Languages, hasProject),
		}
	})
}

// textsFrom returns the scripts, variables and folders of a step and the later ones. It fails at an action
// that may read what an earlier step has left, and at a step whose code is not all in sight.
func textsFrom(job *workflow.Job, first *workflow.Step) (texts []string, readable bool) {
	add := func(n *source.Node) { texts = append(texts, n.Text) }
	for _, owner := range []*source.Node{job.Workflow.Root, job.Node} {
		owner.Get("defaults").Scalars(add)
		if !stopsOnFailure(owner.Get("defaults").Get("run")) {
			return nil, false
		}
	}
	at := slices.IndexFunc(job.Steps, func(step *workflow.Step) bool { return step.Node == first.Node })
	for _, step := range job.Steps[max(at, 0):] {
		action, _ := step.Action()
		if step.Uses != nil && !knowledge.IsRecordingAction(action) || !stopsOnFailure(step.Node) {
			return nil, false
		}
		for _, n := range []*source.Node{step.Run, step.Env, step.Node.Get("working-directory")} {
			n.Scalars(add)
		}
	}
	usesOutput := slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, ".outputs.") })
	return texts, at >= 0 && !usesOutput
}

// stopsOnFailure reports whether the shell that a step or its defaults name runs with -e.
func stopsOnFailure(n *source.Node) bool {
	return n.Get("shell") == nil || world.Names("bash sh").Has(n.Get("shell").String())
}

const (
	// runnerWords hand something to later steps and jobs, or publish it.
	runnerWords world.Names = "GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH set-output gh"
	// clusterWords lead to a node image, which is checked even where no matrix value picks it.
	clusterWords world.Names = "kind kindest k3d"
	// otherShells may lose a command's failure.
	otherShells world.Names = "pwsh powershell"
	// versionManagers install or choose a version of their own.
	versionManagers world.Names = `rustup mise asdf volta uv uvx nvm fnm pyenv conda mamba micromamba rbenv rvm sdk
		poetry hatch pdm tox nox setup-envtest`
	// valueReaders may lose a matrix value that they get from the environment.
	valueReaders world.Names = "cmake cargo pip pip3 bundle pipx npm yarn pnpm bun composer"
)

var imagePrograms = sync.OnceValue(func() map[string]world.Program { return images.Models().Programs })

var wordsThatMatter = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{reach.Expression: true}
	for _, names := range []world.Names{clusterWords, runnerWords, otherShells, versionManagers} {
		for word := range strings.FieldsSeq(string(names)) {
			words[word] = true
		}
	}
	return words
})

func alwaysMatters(word string) bool { return wordsThatMatter()[word] }

// usesValue reports whether a program may pick an image by a matrix value, or lose one that is in its environment.
func usesValue(word string) bool { return imagePrograms()[word] != nil || valueReaders.Has(word) }

func buildsImage(word string) bool {
	return imagePrograms()[word] != nil || knowledge.HasWord(word, knowledge.ImageBuilderWords...)
}

// mayTest reports whether a command with such a word may be a test, or lead to one.
func mayTest(word string) bool {
	return word == reach.Repeated || knowledge.NamesTest(word) || knowledge.IsTestProgram(word) || runsLanguage(word) ||
		strings.HasSuffix(word, ".sh") || strings.HasSuffix(word, ".bash") || word == "MAKE" || knowledge.IsTaskRunner(word)
}

func runsLanguage(word string) bool { return knowledge.OfProgram(word) != nil }

func matters(word string) bool {
	return alwaysMatters(word) || runsLanguage(word) || usesValue(word)
}
