package writes

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// asset is a file that is to be added to a release.
type asset struct {
	file, name value.Text
	dir        string
	// release names the repository and the tag.
	release []value.Text
	// optional means that the file is passed over if it is not there, and is one of several.
	optional bool
	at       source.Span
}

// releaseAction reads the inputs that the action.yml of each action declares.
func (o *Observer) releaseAction(a *world.ActionUsed) {
	one := func(file, name string, release ...value.Text) {
		given := asset{
			file: a.Input(file), name: a.Input(name), dir: world.Workspace, release: release,
			at: placeIn(a, name, value.Text{}),
		}
		if given.name.Len() == 0 {
			given.at = placeIn(a, file, value.Text{})
		}
		o.upload(given, &a.Site)
	}
	several := func(list, strict, dir string, release ...value.Text) {
		files := items(a.Input(list))
		for _, file := range files {
			optional := len(files) > 1 && a.Input(strict).String() != "true"
			given := asset{file: file, dir: world.Resolve(world.Workspace, dir), release: release, optional: optional}
			given.at = placeIn(a, list, file)
			o.upload(given, &a.Site)
		}
	}
	switch a.Name {
	case "softprops/action-gh-release":
		several("files", "fail_on_unmatched_files", a.Input("working_directory").String(), a.Input("repository"), a.Input("tag_name"))
	case "ncipollo/release-action":
		several("artifacts", "artifactErrorsFailBuild", "", a.Input("owner"), a.Input("repo"), a.Input("tag"))
	case "actions/upload-release-asset":
		one("asset_path", "asset_name", a.Input("upload_url"))
	case "svenstaro/upload-release-action":
		if a.Input("file_glob").String() != "true" {
			one("file", "asset_name", a.Input("repo_name"), a.Input("tag"), a.Input("release_id"))
		}
	}
}

func (o *Observer) releaseCommand(c *world.Command) {
	if c.Name() != "gh" || c.Arg(1) != "release" || c.Arg(2) != "upload" {
		return
	}
	given := world.ParseOptions(c.Args[3:], "-R --repo")
	repository, named := given.Get("-R --repo")
	if !named && c.Env.Has("GH_REPO") {
		repository, _ = c.Getenv("GH_REPO")
	}
	for i := 1; i < len(given.Operands); i++ {
		// What follows a # is a label, and leaves the name as it is.
		file, _, _ := given.Operands[i].Cut("#")
		o.upload(asset{file: file, dir: c.Dir, release: []value.Text{repository, given.Operands[0]}, at: lineOf(c)}, &c.Site)
	}
}

func (o *Observer) upload(a asset, at *world.Site) {
	if a.name.Len() == 0 {
		a.name = a.file.From(strings.LastIndexAny(a.file.String(), `/\`) + 1)
	}
	path := world.Resolve(a.dir, a.file.String())
	file := at.Stat(path)
	occasion, sure := o.occasion(at)
	slot, shared := identityOf(append(a.release, a.name)...)
	isPattern := strings.ContainsAny(a.name.String(), "*?[{!")
	if !sure || !shared || a.name.Len() == 0 || isPattern || a.optional && file.Kind != world.Regular {
		return
	}
	p := Publication{Asset: true, Name: a.name.Display(), Slot: slot + occasion, At: a.at, By: at.At.FirstLine()}
	if content := file.Content(); content.Known() {
		p.Recipe = content.String()
	} else if file.Tree != nil && file.Kind == world.Regular {
		p.Recipe = file.Name
	} else {
		p.Platform, p.Recipe = o.runner.OS+o.runner.Arch, path+strings.Join(o.steered, "\x00")
	}
	o.facts.Published = append(o.facts.Published, p)
}

// A few values tell jobs apart as well as all do.
const enoughSteering = 32

// noteSteering keeps the matrix values that may have decided what a command builds.
func (o *Observer) noteSteering(c *world.Command) {
	if len(o.steered) >= enoughSteering || world.Names("echo printf gh").Has(c.Name()) {
		return
	}
	note := func(text value.Text) {
		if text.Key() != "" && len(o.steered) < enoughSteering && !slices.Contains(o.steered, text.String()) {
			o.steered = append(o.steered, text.String())
		}
	}
	for _, arg := range c.Args {
		note(arg)
	}
	for _, name := range []string{"GOOS", "GOARCH", "GOARM", "CARGO_BUILD_TARGET"} {
		if v := c.Env.Keyed(name); v != nil {
			note(v.Text)
		}
	}
}
