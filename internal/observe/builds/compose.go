package builds

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// The options that take a value: those before the verb, and those of the verbs that pull or build.
const (
	composeValued world.Names = `-f -p --ansi --env-file --file --insecure-registry --parallel --profile
		--progress --project-directory --project-name --workdir`
	verbValued world.Names = `--attach --build-arg --builder --cap-add --cap-drop --entrypoint --env
		--env-from-file --exit-code-from --label --memory --name --no-attach --policy --progress --provenance
		--publish --sbom --scale --ssh --timeout --user --volume --wait-timeout --workdir`
)

// ownValued holds those verbs, each with the options that take a value only after it.
var ownValued = map[string]world.Names{
	"up": "--pull -t", "run": "--pull -e -l -p -u -v -w", "create": "--pull", "pull": "", "build": "-m",
}

// request is a Compose command that pulls or builds.
type request struct {
	*project
	world.Options
	verb   string
	podman bool
	// choosers are the texts that picked the files and the services.
	choosers []value.Text
}

func (r *reading) composeCommand(c *world.Command, args []value.Text, podman bool) {
	global := world.Syntax{Valued: composeValued, ShortEquals: true, Leading: true}.Parse(args)
	if len(global.Operands) == 0 {
		return
	}
	verb := global.Operands[0].String()
	valued, pulls := ownValued[verb]
	if !pulls && global.Operands[0].Known() {
		return
	}
	syntax := world.Syntax{Valued: verbValued + " " + valued, ShortEquals: true, Leading: verb == "run"}
	own := syntax.Parse(global.Operands[1:])
	if verb == "run" {
		own.Operands = own.Operands[:min(1, len(own.Operands))]
	}
	switch {
	case global.On("--dry-run -h --help") || own.On("--dry-run -h --help --print --check"):
	case !pulls || global.Unclear() || own.Unclear() || slices.ContainsFunc(own.Operands, isUnknown):
		r.skip("a Compose command whose options are not all known", world.UnknownCode)
	case verb != "run" || len(own.Operands) > 0:
		p := r.loadProject(c, global)
		if p.refused {
			return
		}
		variables := []value.Text{r.option(p.env, "COMPOSE_FILE"), r.option(p.env, "COMPOSE_PROFILES")}
		choosers := slices.Concat(own.Operands, global.All("-f --file --profile"), variables)
		q := &request{project: p, Options: own, verb: verb, podman: podman, choosers: choosers}
		q.follow(global.All("--profile"))
	}
}

func (q *request) follow(profiles []value.Text) {
	// Compose lets the pull fail of an image that any service can build.
	buildable := map[string]bool{}
	for _, name := range q.names {
		if service := q.services[name]; service.get("build") != nil {
			buildable[shortName(service.text("image").String())] = true
		}
	}
	for _, name := range q.selected(profiles) {
		service := q.services[name]
		image := service.get("image").top()
		switch ref := image.text(); {
		case service.get("build") != nil:
			q.buildService(name, service)
		case ref.Len() > 0 && !buildable[shortName(ref.String())] && q.pulls(service) && isAsWritten(ref, q.podman):
			pull := Pull{Ref: ref, At: image.written().At(), Picked: slices.ContainsFunc(q.choosers, hasKey)}
			q.pull(pull, platformOf(q.platform(service)))
		}
	}
}

// selected returns the services that the command surely works on.
func (q *request) selected(profiles []value.Text) (names []string) {
	if profiles == nil {
		profiles = items(q.option(q.env, "COMPOSE_PROFILES"), ",")
	}
	for _, name := range q.Operands {
		names = append(names, name.String())
		profiles = append(profiles, q.services[name.String()].get("profiles").texts()...)
		if q.services[name.String()] == nil {
			q.skip("the Compose service "+name.String(), world.UnknownCode)
			return nil
		}
	}
	active := map[string]bool{}
	for _, profile := range profiles {
		active[profile.String()] = profile.Known()
		if !profile.Known() {
			q.skip("the services of a Compose profile that is not known", world.UnknownCode)
		}
	}
	enabled := func(name string) bool {
		own := q.services[name].get("profiles").texts()
		isActive := func(profile value.Text) bool { return active[profile.String()] }
		return q.services[name] != nil && (own == nil || active["*"] || slices.ContainsFunc(own, isActive))
	}
	if names == nil {
		names = slices.DeleteFunc(slices.Clone(q.names), func(name string) bool { return !enabled(name) })
	}
	withNeeds := q.On("--include-deps --with-dependencies") || q.verb != "pull" && q.verb != "build" && !q.On("--no-deps")
	for i := 0; i < len(names) && withNeeds; i++ {
		for _, other := range needs(q.services[names[i]]) {
			if q.spend(1+len(names)/32) && !slices.Contains(names, other) && enabled(other) {
				names = append(names, other)
			}
		}
	}
	return names
}

// needs returns the names of the services that are started before a service.
func needs(service layers) (names []string) {
	for _, pair := range service.get("depends_on").pairs() {
		name, _, _ := strings.Cut(pair.String(), "=")
		names = append(names, name)
	}
	for _, link := range append(service.get("links").texts(), service.get("volumes_from").texts()...) {
		name, _, _ := strings.Cut(link.String(), ":")
		names = append(names, name)
	}
	for _, key := range []string{"network_mode", "ipc", "pid"} {
		if name, shared := strings.CutPrefix(service.text(key).String(), "service:"); shared {
			names = append(names, name)
		}
	}
	return names
}

// policy returns when a service's image is pulled.
func (q *request) policy(service layers) string {
	if given := q.Last("--pull --policy"); given.Len() > 0 && q.verb != "build" && given.String() != "policy" {
		return given.String()
	}
	return service.text("pull_policy").String()
}

// pulls reports whether the command needs a service's image from a registry.
func (q *request) pulls(service layers) bool {
	policy := q.policy(service)
	return q.verb != "build" && !q.On("--ignore-pull-failures") && service.get("provider") == nil &&
		policy != "never" && policy != "build" && !strings.Contains(policy, value.Hole)
}

func (q *request) platform(service layers) value.Text {
	if own := service.text("platform"); own.Len() > 0 {
		return own
	}
	return q.option(q.env, "DOCKER_DEFAULT_PLATFORM")
}

func (q *request) buildService(name string, service layers) {
	if q.verb == "pull" || q.On("--no-build") {
		return
	}
	section, image := service.get("build"), service.text("image")
	q.found.Built = append(q.found.Built, section.get("tags").texts()...)
	if image.Len() > 0 {
		q.found.Built = append(q.found.Built, image)
	} else {
		// The name starts with the project's, and older releases join the two with an underscore.
		for _, joint := range []string{"-", "_"} {
			q.found.Built = append(q.found.Built, value.Concat(value.UnknownText(), value.Plain(joint+name)))
		}
	}
	b := &build{podman: q.podman, target: section.text("target"), contexts: section.get("additional_contexts").pairs()}
	b.optional = q.verb != "build" && !q.On("--build") && q.policy(service) != "build"
	if b.optional {
		// The matrix value may pick an image that is ready.
		b.choosers = []value.Text{image}
	}
	b.choosers = append(b.choosers, q.choosers...)
	for _, argument := range append(section.get("args").pairs(), q.All("--build-arg")...) {
		q.pass(b, argument, section.top().in.env)
	}
	b.platforms = section.get("platforms").texts()
	if own := q.platform(service); own.Len() > 0 && (q.verb != "build" || b.platforms == nil) {
		b.platforms = []value.Text{own}
	} else if q.verb != "build" && len(b.platforms) > 1 {
		b.platforms = nil
	}
	if q.locate(b, name, section) {
		q.build(b)
	}
}

// locate finds the Dockerfile of a build section, and reports whether it is in the repository.
func (q *request) locate(b *build, service string, section layers) bool {
	context, dir := value.Plain("."), section[0].in.dir
	for _, l := range section {
		if !l.IsScalar() {
			l = layers{l}.get("context").top()
		}
		if l.Node != nil {
			context, dir = l.text(), l.in.dir
		}
	}
	file, inline := section.text("dockerfile"), section.text("dockerfile_inline")
	b.choosers, dir = append(b.choosers, context, file), world.Resolve(dir, context.String())
	switch {
	case inline.Len() > 0:
		b.file = input{"the Dockerfile of the Compose service " + service, inline}
	case isRemote(context.String()):
		q.skip("a Dockerfile from outside the repository", world.Remote)
		return false
	case file.Len() == 0:
		b.file = q.defaultDockerfile(q.Disk, dir, q.podman)
	default:
		b.file = q.open(q.Disk, "Dockerfile", world.Resolve(dir, file.String()))
	}
	return true
}
