package builds

import (
	"errors"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// reading is the work on one command or action.
type reading struct {
	*Reader
	*world.Site
	found Result
	// inputs are the command's arguments, or the action's inputs.
	inputs []value.Text
	work   int
}

// spend counts work, and reports whether to go on.
func (r *reading) spend(n int) bool {
	r.work += n
	return r.work <= limit.BuildWork.Max
}

func (r *reading) result() Result {
	if !r.spend(0) {
		past := Unread{What: "the files of this build", Reason: world.PastLimit, Limit: limit.BuildWork, Inputs: r.inputs}
		return Result{Built: append(r.found.Built, value.UnknownText()), Unread: []Unread{past}, Work: limit.BuildWork.Max}
	}
	r.found.Work = r.work
	return r.found
}

func (r *reading) skip(what string, why world.Reason) {
	// A file that is too large has its reason already.
	if !slices.ContainsFunc(r.found.Unread, func(u Unread) bool { return u.What == what && u.Limit != nil }) {
		r.found.Unread = append(r.found.Unread, Unread{What: what, Reason: why, Inputs: r.inputs})
	}
}

// pull records an image, once for all the platforms on which one line pulls it.
func (r *reading) pull(own Pull, on platform) {
	if own.At.File == nil {
		own.At = r.At
	}
	own.AnyPlatform = on.unknown
	if on.name != "" {
		own.Platforms = []Platform{{on.name, on.written}}
	}
	r.spend(len(r.found.Pulls) / 16)
	for i, p := range r.found.Pulls {
		sameUse := p.At == own.At && p.Ref.Same(own.Ref) && p.Role == own.Role
		if !sameUse || p.AnyPlatform != own.AnyPlatform || (p.Platforms == nil) != (own.Platforms == nil) {
			continue
		}
		affordable := r.spend(len(p.Platforms) / 16)
		if affordable && !slices.ContainsFunc(p.Platforms, func(other Platform) bool { return other.Name == on.name }) {
			r.found.Pulls[i].Platforms = append(p.Platforms, own.Platforms...)
		}
		return
	}
	r.found.Pulls = append(r.found.Pulls, own)
}

// option returns a variable that changes how a tool works. Code that cannot be
// read is presumed not to set one.
func (r *reading) option(env world.Env, name string) value.Text {
	if !env.Has(name) {
		return value.Text{}
	}
	text, _ := env.Get(name, r.Guard)
	return text
}

// input is a file to read, or standard input.
type input struct {
	// name is a noun phrase, such as "the Dockerfile ci/Dockerfile".
	name string
	text value.Text
}

// open returns a file. Its text is unknown where the file is not there.
func (r *reading) open(disk world.Disk, kind, path string) input {
	r.spend(100)
	name, file := "the "+kind+" "+world.Shown(path), disk.Stat(path, r.Guard)
	text := file.Content()
	if !text.Known() && file.Kind == world.Regular && file.Tree != nil && isTooLarge(file) {
		r.found.Unread = append(r.found.Unread, Unread{What: name, Reason: world.PastLimit, Limit: limit.FileSize})
	}
	return input{name, clean(text.Under(r.Guard))}
}

func isTooLarge(file world.File) bool {
	saved, err := file.Tree.Open(file.Name)
	return errors.Is(err, limit.FileSize) || err == nil && len(saved.Saved) > limit.FileSize.Max
}

// clean does to a text that a step wrote what source.NewFile does to a saved one.
func clean(text value.Text) value.Text {
	if strings.HasPrefix(text.String(), "\ufeff") {
		text = text.From(len("\ufeff"))
	}
	return text.Replace("\r\n", value.Plain("\n"), -1).Replace("\r", value.Plain("\n"), -1)
}

// firstPresent returns the path of the first name that is, or may be, in a folder.
func (r *reading) firstPresent(disk world.Disk, dir string, names ...string) (string, bool) {
	for _, name := range names {
		if path := world.Resolve(dir, name); !disk.Stat(path, r.Guard).Lacking() {
			return path, true
		}
	}
	return "", false
}

// parsedOnce parses a text, and remembers the result if it is a whole file that no step has changed.
func parsedOnce[T any](parsed *memo.Table[*source.File, T], text value.Text, parse func(value.Text) T) T {
	if file := text.UnchangedFile(); file != nil {
		return parsed.Get(file, func() T { return parse(text) })
	}
	return parse(text)
}

// isRemote reports whether a build context or a Compose file is an address.
func isRemote(place string) bool {
	return strings.Contains(place, "://") || strings.HasPrefix(place, "git@") || strings.HasPrefix(place, "github.com/")
}

// items splits a list, and drops the white space around its items and those that are empty.
func items(list value.Text, separator string) (all []value.Text) {
	for _, item := range list.Split(separator) {
		item = item.TrimSpace()
		if item.Len() > 0 {
			all = append(all, item)
		}
	}
	return all
}

func hasKey(t value.Text) bool { return t.Key() != "" }

func isUnknown(t value.Text) bool { return !t.Known() }
