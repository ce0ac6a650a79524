package world

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

// Event is one thing that a job does, such as a *JobStarted, *StepStarted, *ActionUsed,
// *Command, *FileChanged, *Compared, *PathMissed or *NotFollowed. An observer may keep an
// event, and must not change it, unless it is an *Offer.
type Event interface{ Where() *Site }

// Site is where an event happens, and in what state. For a command or an action,
// that is the state before it runs.
type Site struct {
	// Step is nil for what the job does before its first step.
	Step *Step
	At   source.Span
	Mode
	Guard *value.Guard
	Env   Env
	Disk  Disk
}

// Where implements Event.
func (s *Site) Where() *Site { return s }

// Getenv returns a variable, and whether it may be set.
func (s *Site) Getenv(name string) (value.Text, bool) {
	text, set := s.Env.Get(name, s.Guard)
	return text, set != value.No
}

// Given returns what the job gives to a variable. Code that cannot be read is presumed not to set one.
func (s *Site) Given(name string) value.Text {
	if !s.Env.Has(name) {
		return value.Text{}
	}
	text, _ := s.Getenv(name)
	return text
}

// Stat returns what is at an absolute path.
func (s *Site) Stat(name string) File { return s.Disk.Stat(name, s.Guard) }

// Mode is what a failure leads to, and what led here.
type Mode struct {
	// Tolerated means that a failure is let pass, or that this runs only after one.
	Tolerated bool
	// Handled means that the script does something else after a failure.
	Handled bool
	Stack   *Frame
}

// Frame is one call on the way to an event: an action, script, function or target.
type Frame struct {
	Kind, Name string
	At         source.Span
	// Args are those of a script.
	Args   []value.Text
	Caller *Frame
}

// Step is a step of the job, or of a composite action, that runs or may run.
type Step struct {
	*workflow.Step
	// Caller is the step that uses the composite action, if this is one of an action's.
	Caller *Step
	// Condition is the unknown that decides whether it runs. It is empty where the step
	// surely runs if the job gets to it.
	Condition value.Text
	// Guard is the one that it starts under. An event with another is in a branch inside the step.
	Guard *value.Guard
	// AfterFailure means that it runs whenever an earlier step has failed, and only then.
	AfterFailure bool
	// Aside means that it runs only with other inputs than the workflow's defaults.
	Aside bool
}

// JobStarted is the first event of a job that is not skipped.
type JobStarted struct {
	Site
	Job            *workflow.Job
	Matrix, Inputs value.Value
	Labels         []value.Text
	Runner         runner.Machine
	Containers     []Container
	// Notes are the job's `# matrixvet: image` comments, with their expressions evaluated.
	Notes []Note
	// Aside means that the job runs only with other inputs than the workflow's defaults.
	Aside bool
}

// StepStarted is the first event of a step that runs or may run.
type StepStarted struct{ Site }

// Container is the job's container, or a service.
type Container struct {
	// Key is where `container` or the service's name is written, and At where the image is.
	Key, At        source.Span
	Service        bool
	Image, Options value.Text
	Credentials    bool
}

// Note is a comment's text.
type Note struct {
	At   source.Span
	Text value.Text
}

// Knowledge is how much is known of a program or an action.
type Knowledge uint8

// The kinds of knowledge.
const (
	// Opaque has no model, and cannot be read.
	Opaque Knowledge = iota
	// Modelled is in the table of models.
	Modelled
	// Followed is a shell script or composite action; its own events come next.
	Followed
)

// ActionUsed is a `uses` step, or a job's call of a workflow that cannot be read.
type ActionUsed struct {
	Site
	Uses
	Knowledge Knowledge
	// With holds the inputs as they are given. It is null for none, and may be unknown.
	With value.Value
	// Metadata is the root of the action's action.yml, or nil where that was not read.
	Metadata *source.Node
}

// Uses is a `uses` value, taken apart.
type Uses struct {
	// Name is all before the @ in lower case, such as "actions/cache/save" or "./tools".
	Name                         string
	Owner, Repository, Path, Ref string
	// Comment is the version in a comment after it, such as "v5.5.0", or "".
	Comment string
}

// Input returns an input's text. It is empty for one that is not given.
func (a *ActionUsed) Input(name string) value.Text {
	if a.With.Kind == value.Unknown {
		return a.With.Text
	}
	return a.With.Get(name).Text
}

// Command is one run of a program. A program that starts others, such as sudo or
// make, has an event, and so has each of those.
type Command struct {
	Site
	Args           []value.Text
	Dir            string
	Stdin          value.Text
	Stdout, Stderr Stream
	Knowledge      Knowledge
}

// Name returns the program's name without its folder.
func (c *Command) Name() string {
	name := c.Args[0].String()
	return name[strings.LastIndexByte(name, '/')+1:]
}

// OnPath reports whether the program is looked for in PATH, and not named by a path.
func (c *Command) OnPath() bool { return !strings.Contains(c.Arg(0), "/") && c.Args[0].Known() }

// Arg returns an argument's flat string, or "" past the last.
func (c *Command) Arg(i int) string {
	if i < len(c.Args) {
		return c.Args[i].String()
	}
	return ""
}

// With returns a copy of the command with other arguments.
func (c *Command) With(args []value.Text) *Command {
	changed := *c
	changed.Args = args
	return &changed
}

// Path makes a file name absolute.
func (c *Command) Path(name string) string { return Resolve(c.Dir, name) }

// Change is what happened to a path.
type Change uint8

// The changes.
const (
	Written Change = iota
	Removed
	// Copied and Moved have the other path in From.
	Copied
	Moved
	// Replaced means that anything at or below the path may have changed.
	Replaced
)

// FileChanged is a change to a path, which may be partly unknown. Its Disk shows the change.
type FileChanged struct {
	Site
	Change     Change
	Path, From string
	// Content is what is written or appended.
	Content value.Text
}
