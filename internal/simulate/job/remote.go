package job

import (
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Remote holds the answers for the files of other repositories, by address. The
// simulator asks for a file that is not here with a world.NotFollowed event.
type Remote map[string]Fetched

// Fetched is one answer. Err is fs.ErrNotExist where the host has no such file.
type Fetched struct {
	Content string
	Err     error
}

// Borrowed is a use of another repository.
type Borrowed struct {
	// Address is how the addresses of its files start.
	Address string
	// At is the nearest `uses` on the way there that is in a file of the user's, if the job has one.
	At source.Span
}

func (r *run) borrow(files remoteFiles) {
	step := r.Step
	for step.Uses.Span.File.URL != "" && step.Caller != nil {
		step = step.Caller
	}
	if use := (Borrowed{files.address(""), step.Uses.Span}); !slices.Contains(r.outcome.Borrowed, use) {
		r.outcome.Borrowed = append(r.outcome.Borrowed, use)
	}
}

// remoteFiles is another repository at one revision.
type remoteFiles struct {
	*Simulator
	owner, repository, ref string
}

const rawHost = "https://raw.githubusercontent.com/"

// The runner puts each action's repository below actionsFolder. The checked one's name is not known.
const (
	actionsFolder    = world.Home + "/work/_actions/"
	ownActionsFolder = actionsFolder + "_own"
)

var plainName = regex.Lazy(`^[\w-][\w.-]*$|^\.[\w-][\w.-]*$`)

// remote returns the repository that a `uses` names. It fails for a name that could
// lead elsewhere on the host.
func (s *Simulator) remote(uses world.Uses) (remoteFiles, bool) {
	plainRepository := plainName().MatchString(uses.Owner) && plainName().MatchString(uses.Repository)
	plainRef := fs.ValidPath(uses.Ref) && uses.Ref != "." && !strings.Contains(uses.Ref, "${{")
	plainPath := uses.Path == "" || fs.ValidPath(uses.Path)
	return remoteFiles{s, uses.Owner, uses.Repository, uses.Ref}, plainRepository && plainRef && plainPath
}

func (r remoteFiles) address(name string) string {
	segments := slices.Concat([]string{r.owner, r.repository}, strings.Split(r.ref, "/"), strings.Split(name, "/"))
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	return rawHost + strings.Join(segments, "/")
}

// folder is where the runner puts the repository.
func (r remoteFiles) folder() string {
	return actionsFolder + r.owner + "/" + r.repository + "/" + r.ref
}

// Kind implements world.Tree. The host answers for a folder as for a missing file.
func (r remoteFiles) Kind(name string) world.Kind {
	if answer, asked := r.Remote[r.address(name)]; asked && answer.Err == nil {
		return world.Regular
	}
	return world.Unknown
}

// Open implements world.Tree.
func (r remoteFiles) Open(name string) (*source.File, error) {
	address := r.address(name)
	answer, asked := r.Remote[address]
	switch {
	case !fs.ValidPath(name) || name == ".":
		return nil, fs.ErrNotExist
	case !asked:
		return nil, &world.NeedsError{URL: address}
	case answer.Err != nil:
		return nil, &world.NeedsError{Err: answer.Err}
	}
	if r.fetched[address] == nil {
		shown := r.owner + "/" + r.repository + "/" + name + "@" + r.ref
		file := source.NewFile(shown, shown, answer.Content)
		file.URL = address
		if r.fetched == nil {
			r.fetched, r.homes = map[string]*source.File{}, map[*source.File]remoteFiles{}
		}
		r.fetched[address], r.homes[file] = file, r
	}
	return r.fetched[address], nil
}

// List implements world.Tree. The host lists no folders.
func (remoteFiles) List(string) []string { return nil }
