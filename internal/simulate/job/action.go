package job

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Tools that pin an action to a commit note its version as "# v5.5.0", "# tag=v5" or "# name@v5".
var versionComment = regex.Lazy(`^["']?\s+#(?:.*?[\s=@])??(v?\d+(?:\.\d+){0,2})(?:$|[\s,;)])`)

// namesOwnRepository reports whether a `uses` is $/PATH. That is a path in the repository of the
// file that holds it, whatever is checked out (ResolveSelfRepositoryReferences in actions/runner).
func namesOwnRepository(uses *source.Node) bool {
	return strings.HasPrefix(strings.TrimSpace(uses.Text), "$/")
}

// usesOf takes a `uses` value apart. It spells $/PATH as ./PATH, since neither is a published action.
func usesOf(n *source.Node) world.Uses {
	written := strings.TrimSpace(n.Text)
	if namesOwnRepository(n) {
		written = "./" + strings.TrimLeft(written, "$/")
	}
	name, ref, _ := strings.Cut(written, "@")
	uses := world.Uses{Name: strings.ToLower(name), Ref: ref}
	if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "docker://") {
		uses.Path, uses.Ref = written, ""
		return uses
	}
	uses.Name = strings.TrimSuffix(uses.Name, "/")
	uses.Owner, name, _ = strings.Cut(strings.TrimSuffix(name, "/"), "/")
	uses.Repository, uses.Path, _ = strings.Cut(name, "/")
	if rest, _, _ := strings.Cut(n.Span.File.Text[n.Span.End:], "\n"); strings.Contains(rest, "#") {
		if match := versionComment().FindStringSubmatch(rest); match != nil {
			uses.Comment = match[1]
		}
	}
	return uses
}

func (r *run) use(uses, with *source.Node, f *frame, site world.Site) *world.ActionUsed {
	a := &world.ActionUsed{Site: site, Uses: usesOf(uses), With: r.eval(with, f)}
	a.At = uses.Span
	if a.With.Kind == value.Object {
		a.With = mapInputs(a.With, func(input value.Field) value.Text { return through(input, "input", with) })
	}
	return a
}

func mapInputs(with value.Value, change func(value.Field) value.Text) value.Value {
	changed := *with.Collection
	changed.Fields = make([]value.Field, len(with.Fields))
	for i, input := range with.Fields {
		changed.Fields[i] = input
		changed.Fields[i].Value.Text = change(input)
		if input.Value.Kind == value.Unknown && changed.Fields[i].Value.Text.Known() {
			changed.Fields[i].Value.Kind = value.String
		}
	}
	with.Collection = &changed
	return with
}

func inputTexts(with value.Value) (texts []value.Text) {
	with.Leaves(func(v value.Value) { texts = append(texts, v.Text) })
	return texts
}

// action follows a `uses` step.
func (r *run) action(f *frame, site world.Site) world.Status {
	a := r.use(r.Step.Uses, r.Step.With, f, site)
	model, modelled := r.Models.Action(a.Name)
	if modelled {
		a.Knowledge = world.Modelled
		return r.modelled(a, model)
	}
	dir, gap := r.readAction(a)
	if strings.EqualFold(a.Metadata.Get("runs").Get("using").String(), "composite") {
		if mode, ok := r.Enter(&a.Site, "action", r.Step.Uses.Text, nil); ok {
			a.Knowledge = world.Followed
			r.Emit(a)
			return r.composite(a, dir, f, mode)
		}
	}
	r.Emit(a)
	if gap != nil {
		r.Skip(gap)
	}
	// A bundle in dist holds its libraries too, so the names in it say nothing.
	main := a.Metadata.Get("runs").Get("main").String()
	if main != "" && strings.HasPrefix(a.Name, "./") && !strings.Contains(main, "dist/") {
		code, _ := r.Read(world.Resolve(dir, main), &a.Site)
		r.RanCode(world.Workspace, nil, code.String(), &a.Site)
	}
	return model(r.Machine, a)
}

// modelled runs an action once for each alternative of its inputs.
func (r *run) modelled(a *world.ActionUsed, model world.Action) world.Status {
	ways := value.Ways(r.Guard, inputTexts(a.With)...)
	if ways == nil || a.With.Kind != value.Object || !r.Spend(len(a.With.Fields), &a.Site) {
		r.Emit(a)
		return model(r.Machine, a)
	}
	return r.Fork(ways, &a.Site, func(int) world.Status {
		own := *a
		own.With = mapInputs(a.With, func(input value.Field) value.Text { return input.Value.Text.Under(r.Guard) })
		return r.modelled(&own, model)
	})
}

// readAction sets an action's metadata, and returns its folder. Where that cannot
// be read, it says why.
func (r *run) readAction(a *world.ActionUsed) (dir string, gap *world.NotFollowed) {
	home, published := r.remote(a.Uses)
	if namesOwnRepository(r.Step.Uses) {
		home, published = r.homes[r.Step.Uses.Span.File]
	}
	switch {
	case published:
		dir, gap = r.downloadAction(a, home, home.folder())
		if a.Metadata != nil {
			r.borrow(home)
		}
	case namesOwnRepository(r.Step.Uses):
		dir, gap = r.downloadAction(a, r.Files, ownActionsFolder)
	case strings.HasPrefix(a.Name, "./"):
		dir = world.Resolve(world.Workspace, a.Path)
		gap = r.readMetadata(a, func(name string) (*source.File, error) { return r.openOnDisk(dir+"/"+name, &a.Site) })
	}
	return dir, gap
}

// downloadAction reads an action that the runner fetches by itself, and puts its repository in a folder.
func (r *run) downloadAction(a *world.ActionUsed, files world.Tree, folder string) (dir string, gap *world.NotFollowed) {
	dir = path.Join(folder, a.Path)
	gap = r.readMetadata(a, func(name string) (*source.File, error) { return files.Open(path.Join(a.Path, name)) })
	if a.Metadata != nil {
		r.Mount(folder, files, false, &a.Site)
		r.MakeFolder(dir, &a.Site)
	}
	return dir, gap
}

func (r *run) readMetadata(a *world.ActionUsed, open func(name string) (*source.File, error)) *world.NotFollowed {
	file, err := open("action.yml")
	if errors.Is(err, fs.ErrNotExist) {
		file, err = open("action.yaml")
	}
	doc, gap := r.parse("the action "+r.Step.Uses.Text, "runs", a, file, err)
	if doc != nil {
		a.Metadata = doc.Root
	}
	return gap
}

var errUnknown = errors.New("its content is not known")

// openOnDisk returns a file that a checkout has brought, and the job has left as it was.
func (r *run) openOnDisk(name string, at *world.Site) (*source.File, error) {
	switch text, f := r.Read(name, at); {
	case f.Lacking():
		return nil, fs.ErrNotExist
	case f.Tree == nil || !text.Known():
		return nil, errUnknown
	default:
		return f.Tree.Open(f.Name)
	}
}

// parse reads the file of an action or a reusable workflow, or says why it cannot. A file
// with no mapping under the key is something else, such as a page that asks to log in.
func (r *run) parse(what, key string, a *world.ActionUsed, file *source.File, err error) (*source.Document, *world.NotFollowed) {
	gap := &world.NotFollowed{Site: a.Site, What: what, Reason: world.UnknownCode, Action: a}
	var needs *world.NeedsError
	switch {
	case errors.As(err, &needs):
		gap.Reason, gap.Needs, gap.Err = world.Remote, needs.URL, needs.Err
	case err == nil:
		doc, broken := r.Files.Repo.Parse(file)
		if broken == nil && doc.Root.Get(key).Is(source.Mapping) {
			return doc, nil
		}
		gap.Reason = world.Unparsed
	}
	gap.Inputs = inputTexts(a.With)
	return nil, gap
}
