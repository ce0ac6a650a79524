package images

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// actions says what the actions that have to do with images do with their inputs. Each
// follows that action's action.yml and source.
var actions = map[string]func(*Observer, *world.ActionUsed){
	"helm/kind-action":            helmKindAction.use,
	"engineerd/setup-kind":        engineerdSetupKind.use,
	"container-tools/kind-action": containerToolsKindAction.use,

	"addnab/docker-run-action":     (*Observer).runAction,
	"docker/build-push-action":     (*Observer).buildPush,
	"docker/metadata-action":       (*Observer).metadata,
	"redhat-actions/buildah-build": (*Observer).buildah,
	"docker/login-action":          (*Observer).loginAction,
	"redhat-actions/podman-login":  (*Observer).loginAction,

	"docker/setup-qemu-action":                   func(o *Observer, _ *world.ActionUsed) { o.Emulates = true },
	"scribemd/docker-cache":                      func(o *Observer, _ *world.ActionUsed) { o.loaded = true },
	"ishworkh/container-image-artifact-download": func(o *Observer, _ *world.ActionUsed) { o.loaded = true },
}

const dockerScheme = "docker://"

func (o *Observer) action(a *world.ActionUsed) {
	if image := a.Metadata.Get("runs").Get("image"); strings.HasPrefix(image.String(), dockerScheme) && a.Owner == "" {
		o.pull(Pull{Ref: value.OfScalar(image).From(len(dockerScheme)), Route: Declared, At: a.At}, &a.Site)
	}
	switch use := actions[a.Name]; {
	case strings.HasPrefix(a.Name, dockerScheme):
		if a.Guard == nil && !a.Tolerated {
			o.Containers = append(o.Containers, a.At)
		}
		ref := value.OfScalar(a.Step.Uses).TrimSpace().From(len(dockerScheme))
		o.pull(Pull{Ref: ref, Route: Declared, At: a.At}, &a.Site)
	case use != nil:
		use(o, a)
	case a.Knowledge != world.Followed && !models.IsPlumbingAction(a.Name):
		o.unreadableAction(a)
	}
}

// runAction follows addnab/docker-run-action, which pastes its options before the image.
func (o *Observer) runAction(a *world.ActionUsed) {
	if a.Input("username").Empty() != value.Yes {
		o.login(a.Input("registry").String())
	}
	options := a.Input("options").Fields()
	if policy, _ := world.FindOption(options, "--pull"); policy.String() != "never" {
		_, chosen := world.FindOption(options, "--platform")
		anyPlatform := chosen || hasUnknownOptions(append([]value.Text{{}}, options...))
		o.pull(Pull{Ref: a.Input("image").TrimSpace(), Route: Pulled, At: a.At, AnyPlatform: anyPlatform}, &a.Site)
	}
}

func listed(list value.Text) []value.Text { return list.Replace(",", value.Plain(" "), -1).Fields() }

func (o *Observer) buildPush(a *world.ActionUsed) {
	for _, name := range listed(a.Input("tags")) {
		o.built(name, &a.Site)
	}
	if a.Input("outputs").Empty() != value.Yes {
		o.MayBuild = a.At
	}
}

// metadata follows docker/metadata-action, whose images get tags that we don't work out.
// An entry is a name, or attributes such as name=x,enable=true.
func (o *Observer) metadata(a *world.ActionUsed) {
	for _, field := range listed(a.Input("images")) {
		key, name, isAttribute := field.Cut("=")
		if !isAttribute {
			name = field
		} else if !strings.EqualFold(key.String(), "name") {
			continue
		}
		if !name.Known() {
			o.built(name, &a.Site)
		}
		o.built(value.Concat(name.Mapped(strings.ToLower), value.Plain(":"), value.UnknownText()), &a.Site)
	}
}

// buildah follows redhat-actions/buildah-build, whose tags are whole names if they have a colon.
func (o *Observer) buildah(a *world.ActionUsed) {
	tags := a.Input("tags").Fields()
	if len(tags) == 0 {
		tags = []value.Text{value.Plain("latest")}
	}
	for _, tag := range tags {
		whole := strings.Index(tag.String(), ":") > 0
		if whole || !tag.Known() {
			o.built(tag.Mapped(strings.ToLower), &a.Site)
		}
		if !whole {
			o.built(value.Concat(a.Input("image"), value.Plain(":"), tag).Mapped(strings.ToLower), &a.Site)
		}
	}
}

// loginAction also reads registry-auth, a YAML list in which an entry with no registry is for Docker Hub.
func (o *Observer) loginAction(a *world.ActionUsed) {
	list := a.Input("registry-auth")
	if list.Len() == 0 {
		o.login(a.Input("registry").String())
		return
	}
	entries, named := 0, 0
	for _, line := range list.Lines() {
		flat := line.TrimSpace().String()
		if strings.HasPrefix(flat, "-") {
			entries++
		}
		if _, host, found := strings.Cut(flat, "registry:"); found {
			host, _, _ = strings.Cut(host, ",")
			o.login(strings.Trim(host, ` "'}`))
			named++
		} else if strings.HasPrefix(strings.TrimLeft(flat, "- "), value.Hole) || strings.HasPrefix(flat, "[") {
			o.login(value.Hole)
		}
	}
	if entries > named {
		o.login("")
	}
}

func (o *Observer) unreadableAction(a *world.ActionUsed) {
	o.ranUnreadable = o.ranUnreadable || a.Owner != "actions"
	base := a.Name[strings.IndexByte(a.Name, '/')+1:]
	if mayBuildImage(base) && !knowledge.HasWord(base, "setup") {
		o.MayBuild = a.At
	}
	if knowledge.HasWord(base, "login") {
		o.login(value.Hole)
	}
	if a.With.Kind != value.Object {
		return
	}
	for _, input := range a.With.Fields {
		if text := input.Value.Text; !knowledge.HasWord(input.Key, knowledge.LabelWords...) {
			o.feedUnreadable(a.Name, text)
			o.hand(text, &a.Site, namesBuild(base))
		}
	}
}
