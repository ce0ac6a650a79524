package builds

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// actionReader returns what follows an action, or nil for one that is no build.
func actionReader(a *world.ActionUsed) func(*reading) {
	var follow func(*reading, *world.ActionUsed)
	switch a.Name {
	case "docker/build-push-action":
		follow = (*reading).buildPush
	case "redhat-actions/buildah-build":
		follow = (*reading).buildahBuild
	default:
		return nil
	}
	return func(r *reading) {
		a.With.Leaves(func(v value.Value) { r.inputs = append(r.inputs, v.Text) })
		follow(r, a)
	}
}

func (r *reading) input(a *world.ActionUsed, name string) value.Text {
	return a.Input(name).Under(r.Guard).TrimSpace()
}

var gitContext = regex.Lazy(`^(\{\{\s*defaultContext\s*\}\}(:|$)|$)`)

func (r *reading) buildPush(a *world.ActionUsed) {
	if a.Before(2) || a.Input("repository").Len() > 0 {
		r.skip("the Dockerfile of version 1 of docker/build-push-action", world.Unsupported)
		return
	}
	var given world.Options
	addOption(&given, "--build-arg", records(r.input(a, "build-args"))...)
	addOption(&given, "--build-context", records(r.input(a, "build-contexts"))...)
	addOption(&given, "--platform", records(r.input(a, "platforms"))...)
	addOption(&given, "--target", r.input(a, "target"))
	addOption(&given, "--call", r.input(a, "call"))
	context, file := r.input(a, "context"), r.input(a, "file")
	b := &build{choosers: []value.Text{context, file}}
	if !r.takeOptions(b, given) {
		return
	}
	disk, dir, fileDir := r.Disk, world.Resolve(world.Workspace, context.String()), world.Workspace
	// By default the builder fetches the commit itself, and sees nothing that a step has changed.
	if git := gitContext().FindStringIndex(context.String()); git != nil && !strings.HasPrefix(file.String(), "/") {
		dir = world.Resolve(world.Workspace, "./"+context.String()[git[1]:])
		disk, fileDir = disk.Pristine(), dir
	}
	switch {
	case isRemote(context.String()):
		r.skip("a Dockerfile from outside the repository", world.Remote)
		return
	case file.Len() == 0:
		b.file = r.defaultDockerfile(disk, dir, false)
	default:
		b.file = r.open(disk, "Dockerfile", world.Resolve(fileDir, file.String()))
	}
	r.build(b)
}

// addOption passes an action's input on as the action does.
func addOption(options *world.Options, name string, values ...value.Text) {
	for _, v := range values {
		options.Given = append(options.Given, world.Option{Name: name, Value: v})
	}
}

// records splits one of that action's lists. An item is a line, or several in double quotes.
func records(list value.Text) (all []value.Text) {
	for list.Len() > 0 {
		item, rest, _ := list.Cut("\n")
		if quoted := quotedRecord().FindStringSubmatchIndex(list.String()); quoted != nil {
			item = list.Slice(quoted[2], quoted[3]).Replace(`""`, value.Plain(`"`), -1)
			rest = list.From(quoted[1])
		}
		list, item = rest, item.TrimSpace()
		if item.Len() > 0 {
			all = append(all, item)
		}
	}
	return all
}

var quotedRecord = regex.Lazy(`^"((?:[^"]|"")*)"(?:\n|$)`)

func (r *reading) buildahBuild(a *world.ActionUsed) {
	either := func(name, older, separator string) []value.Text {
		if list := items(r.input(a, name), separator); list != nil {
			return list
		}
		return items(r.input(a, older), separator)
	}
	files := either("containerfiles", "dockerfiles", "\n")
	if files == nil {
		return
	}
	given := buildSyntax.Parse(r.input(a, "extra-args").Fields())
	if given.Unclear() || given.Operands != nil {
		r.skip("a build whose options are not all known", world.UnknownCode)
		return
	}
	addOption(&given, "--file", files...)
	context := r.input(a, "context")
	b := &build{podman: true, choosers: []value.Text{context, files[0]}}
	b.platforms = append(either("platforms", "platform", ","), either("archs", "arch", ",")...)
	for _, argument := range items(r.input(a, "build-args"), "\n") {
		r.pass(b, argument, r.Env)
	}
	if r.takeOptions(b, given) {
		b.file = r.containerfile(world.Workspace, world.Resolve(world.Workspace, context.String()), files[0].String())
		r.build(b)
	}
}
