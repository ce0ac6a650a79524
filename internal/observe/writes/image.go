package writes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// image is what went into an image.
type image struct{ platform, recipe string }

// tag is a name to push an image under.
type tag struct {
	name value.Text
	// shown stands in for a name that docker/metadata-action has yet to work out.
	shown string
	// occasion names the kind of run in which that action gives it.
	occasion string
	at       source.Span
}

const (
	engines world.Names = "docker podman nerdctl buildah"
	// recipeOptions of a build change the image, and otherOptions take a value too.
	recipeOptions world.Names = "-f --file --build-arg --build-context --target"
	otherOptions  world.Names = `-t --tag --platform -o --output --label --annotation --cache-from --cache-to
		--secret --ssh --progress --builder --network --add-host --allow --attest --iidfile --metadata-file --no-cache-filter
		--provenance --sbom --shm-size --ulimit -m --memory`
)

func (o *Observer) imageOf(platforms value.Text, recipe ...value.Text) image {
	return image{cmp.Or(platforms.String(), o.runner.Arch), value.Join(recipe, "\x00").String()}
}

func (o *Observer) imageAction(a *world.ActionUsed) {
	switch a.Name {
	case "docker/metadata-action":
		o.noteMetadata(a)
	case "docker/build-push-action":
		o.expectDockerfileOf(a)
		pushes := a.Input("push")
		switch outputs := a.Input("outputs"); {
		case !outputs.Known() || strings.Contains(outputs.String(), "push-by-digest=true"):
			return
		case pushingOutput().MatchString(outputs.String()):
			pushes = value.Plain("true")
		case pushes.Known() && !strings.EqualFold(pushes.String(), "true"):
			return
		}
		built := o.imageOf(a.Input("platforms"), a.Input("context"), a.Input("file"),
			a.Input("build-args"), a.Input("build-contexts"), a.Input("target"))
		for _, t := range o.tagsOf(a) {
			o.push(t, built, pushes, &a.Site)
		}
	}
}

var pushingOutput = regex.Lazy(`\b(type=registry|push=true)\b`)

func (o *Observer) tagsOf(a *world.ActionUsed) (tags []tag) {
	for _, name := range items(a.Input("tags")) {
		if step := tagsOfStep().FindStringSubmatch(name.Display()); step != nil {
			tags = append(tags, o.tagsPushed(step[1], a)...)
		} else {
			tags = append(tags, tag{name: name, at: placeIn(a, "tags", name)})
		}
	}
	return tags
}

func (o *Observer) imageCommand(c *world.Command) {
	if !engines.Has(c.Name()) {
		return
	}
	args := c.Args[1:]
	for len(args) > 0 && world.Names("image buildx builder").Has(args[0].String()) {
		args = args[1:]
	}
	if len(args) < 2 {
		return
	}
	given := world.ParseOptions(args[1:], recipeOptions+" "+otherOptions)
	switch verb := args[0].String(); {
	case verb == "build":
		o.build(c, given)
	case verb == "tag" && len(given.Operands) == 2:
		from, isBuilt := o.built[identityIn(given.Operands[0])]
		if !isBuilt {
			from = image{recipe: given.Operands[0].String()}
		}
		o.name(given.Operands[1], from, &c.Site)
	case verb == "push" && len(given.Operands) > 0:
		o.pushCommand(c, given)
	}
}

// otherTransport matches a destination of Podman's or Buildah's that is no registry.
var otherTransport = regex.Lazy(`^(dir|oci|sif|containers-storage|docker-daemon|\w+-archive):`)

// pushCommand follows the manuals of `docker image push` and `podman push`.
func (o *Observer) pushCommand(c *world.Command, given world.Options) {
	push := func(local, name value.Text) {
		if built, ok := o.built[identityIn(local)]; ok {
			o.push(tag{name: name, at: lineOf(c)}, built, value.Plain("true"), &c.Site)
		}
	}
	switch first, last := given.Operands[0], given.Operands[len(given.Operands)-1]; {
	case given.Has("-a --all-tags"):
		for _, name := range o.unpushed[identityIn(first)] {
			push(name, name)
		}
		delete(o.unpushed, identityIn(first))
	case len(given.Operands) == 1:
		push(first, first)
	// After any other option, the second word may be its value.
	case len(given.Operands) == 2 && given.Only("-q --quiet --tls-verify") && !otherTransport().MatchString(last.String()):
		push(first, last.Replace("docker://", value.Text{}, 1))
	}
}

func identityIn(name value.Text) string {
	identity, _ := name.Identity()
	return strings.TrimSuffix(identity, ":latest")
}

func (o *Observer) name(name value.Text, built image, at *world.Site) {
	if o.built == nil {
		o.built, o.unpushed = map[string]image{}, map[string][]value.Text{}
	}
	repository := identityIn(name)
	o.built[repository] = built
	if colon := strings.LastIndexByte(repository, ':'); colon > strings.LastIndexByte(repository, '/') {
		repository = repository[:colon]
	}
	if occasion, sure := o.occasion(at); sure && occasion == "" {
		o.unpushed[repository] = append(o.unpushed[repository], name)
	}
}

func (o *Observer) build(c *world.Command, given world.Options) {
	o.expectDockerfileIn(c, given)
	recipe := append(slices.Clone(given.Operands), value.Plain(c.Dir))
	var platforms, names []value.Text
	for _, option := range given.Given {
		switch {
		case recipeOptions.Has(option.Name) && option.Name == "--build-arg" && !strings.Contains(option.Value.String(), "="):
			inherited, _ := c.Getenv(option.Value.String())
			recipe = append(recipe, inherited)
		case recipeOptions.Has(option.Name):
			recipe = append(recipe, option.Value)
		case option.Name == "--platform":
			platforms = append(platforms, option.Value)
		case option.Name == "-t" || option.Name == "--tag":
			names = append(names, option.Value)
		}
	}
	built := o.imageOf(value.Join(platforms, ","), recipe...)
	output, _ := given.Get("-o --output")
	flag, pushes := given.Get("--push")
	pushes = pushes && (flag.Len() == 0 || flag.String() == "true") || pushingOutput().MatchString(output.String())
	for _, name := range names {
		o.name(name, built, &c.Site)
		if pushes && output.Known() && !strings.Contains(output.String(), "push-by-digest=true") {
			o.push(tag{name: name, at: lineOf(c)}, built, value.Plain("true"), &c.Site)
		}
	}
}

// ownRegistry matches a registry that each job may start for itself.
var ownRegistry = regex.Lazy(`^(localhost|[\d.]+|[^/]*(:[\d\x1a]+|` +
	`\.(local|localhost|localdomain|test|svc|internal|nip\.io|sslip\.io|localtest\.me)))/`)

// push notes a push that happens if a text is true.
func (o *Observer) push(t tag, built image, happens value.Text, at *world.Site) {
	occasion, sure := o.occasion(at)
	slot, shared := identityOf(t.name, happens)
	if sure && shared && !ownRegistry().MatchString(t.name.String()) {
		o.facts.Published = append(o.facts.Published, Publication{
			Name: cmp.Or(t.shown, t.name.Display()), Slot: slot + occasion + t.occasion,
			Platform: built.platform, Recipe: built.recipe, At: t.at, By: at.At.FirstLine(),
		})
	}
}
