package builds

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
	"github.com/matrixvet/matrixvet/registry"
)

// build is one request to build a Dockerfile.
type build struct {
	file input
	// arguments holds the build arguments. It is open where one's name is unknown.
	arguments world.Env
	// names are those of the arguments, as they are written.
	names  []value.Text
	target value.Text
	// contexts are the NAME=PLACE pairs that stand in for stages and images.
	contexts, platforms []value.Text
	// choosers are the texts that picked the Dockerfile and the context.
	choosers []value.Text
	podman   bool
	// offline means that it pulls nothing.
	offline bool
	// optional means that it does not happen if its image is there already.
	optional bool
}

// pass adds a build argument: NAME=VALUE, or a NAME whose value is in the environment.
func (r *reading) pass(b *build, argument value.Text, env world.Env) {
	name, given, hasValue := argument.Cut("=")
	v := &world.Variable{Text: given}
	if !hasValue {
		v = env.Variable(name.String())
	}
	if name.Known() {
		b.arguments, b.names = b.arguments.With(name.String(), v), append(b.names, name)
	} else if r.spend(len(b.names)) {
		b.arguments = b.arguments.MadeUnknownButKeyed()
	}
}

// build follows a build on each of its platforms.
func (r *reading) build(b *build) {
	d := parsedOnce(&r.dockerfiles, b.file.text, parseDockerfile)
	if d.refused {
		r.skip(b.file.name, d.reason)
		return
	}
	frontend := r.option(b.arguments, "BUILDKIT_SYNTAX")
	if frontend.Len() > 0 && !usualFrontend().MatchString(frontend.String()) {
		r.skip(b.file.name, world.Unsupported)
		return
	}
	target := len(d.stages) - 1
	if b.target.Len() > 0 && (target > 0 || b.target.Known()) {
		target = d.stageNamed(b.target.String(), len(d.stages))
	}
	if target < 0 || slices.ContainsFunc(b.contexts, hasUnknownName) {
		r.skip("the stages of "+b.file.name, world.UnknownCode)
		return
	}
	platforms := b.platforms
	if platforms == nil {
		platforms = []value.Text{{}}
	}
	needed := make([]bool, len(d.stages))
	for _, written := range platforms {
		if !r.spend(len(d.stages) + b.file.text.Cost()/16) {
			return
		}
		w := walk{reading: r, build: b, dockerfile: d, platform: platformOf(written), seen: make([]bool, len(d.stages))}
		w.declare(target)
		w.visit(target, use{role: Base, picked: hasKey(b.target) || slices.ContainsFunc(b.choosers, hasKey)})
		for i, seen := range w.seen {
			needed[i] = needed[i] || seen
		}
	}
	r.findLost(b, d, needed)
}

func hasUnknownName(pair value.Text) bool {
	name, _, _ := pair.Cut("=")
	return !name.Known()
}

// stageNamed returns the last of the first n stages that has a name, or -1.
func (d *dockerfile) stageNamed(name string, n int) int {
	name = strings.ToLower(name)
	for i, s := range slices.Backward(d.stages[:n]) {
		if name != "" && s.name == name {
			return i
		}
	}
	return -1
}

// walk visits the stages that a build needs on one platform.
type walk struct {
	*reading
	build      *build
	dockerfile *dockerfile
	platform   platform
	// globals is what a FROM can see.
	globals substitution
	seen    []bool
}

var automaticArguments = strings.Fields(`BUILDPLATFORM BUILDOS BUILDOSVERSION BUILDARCH BUILDVARIANT
	TARGETPLATFORM TARGETOS TARGETOSVERSION TARGETARCH TARGETVARIANT TARGETSTAGE`)

func (w *walk) declare(target int) {
	env := w.withPlatform(w.withPlatform(world.Env{}, "BUILD", platform{}), "TARGET", w.platform)
	name := w.dockerfile.stages[target].name
	if name == "" {
		name = "default"
	}
	env = env.Set("TARGETSTAGE", value.Plain(name))
	for _, name := range automaticArguments {
		if w.build.arguments.Has(name) {
			env = env.With(name, w.build.arguments.Variable(name))
		}
	}
	w.globals = substitution{reading: w.reading, env: env, escape: w.dockerfile.escape}
	for _, arg := range w.dockerfile.globals {
		name := arg.name.String()
		v := w.globals.env.Variable(name)
		if arg.hasPreset {
			v = &world.Variable{Text: w.globals.apply(arg.preset)}
		}
		if given := w.build.arguments.Variable(name); given != nil && v != nil {
			v = &world.Variable{Text: given.Or(w.Guard, v.Text)}
		} else if given != nil {
			v = given
		}
		if v != nil {
			v = &world.Variable{Text: v.Text.Through("build argument", name, arg.name.At()), Missing: v.Missing}
		}
		w.globals.env = w.globals.env.With(name, v)
	}
}

// use is how a build came to a stage or an image.
type use struct {
	at     source.Span
	on     platform
	role   Role
	picked bool
}

func (w *walk) visit(i int, u use) {
	if w.seen[i] || !w.spend(1+len(w.seen)/32) {
		return
	}
	w.seen[i] = true
	s := w.dockerfile.stages[i]
	u.at, u.on = s.from.At(), w.platform
	if s.platform.Len() > 0 {
		u.on = platformOf(w.globals.apply(s.platform))
	}
	if s.name != "" && w.replaced(s.name, u) {
		return
	}
	base := w.globals.apply(s.base)
	if earlier := w.dockerfile.stageNamed(base.String(), i); earlier >= 0 {
		w.visit(earlier, use{role: u.role, picked: u.picked || hasKey(base)})
	} else if _, err := registry.ParseReference(base.String()); err == nil || !w.globals.blank {
		// Where a blank spoils the name, the fault is in the arguments and not in an image.
		w.image(base, u)
	}
	for _, from := range s.sources {
		w.source(from, use{from.At(), w.platform, Supply, u.picked})
	}
}

// source follows what a stage copies or mounts from.
func (w *walk) source(from value.Text, u use) {
	if !w.spend(1 + len(w.seen)/32) {
		return
	}
	index, err := strconv.Atoi(from.String())
	if err != nil {
		index = w.dockerfile.stageNamed(from.String(), len(w.seen))
	}
	switch {
	case index >= 0 && index < len(w.seen):
		w.visit(index, u)
	case err != nil && !strings.Contains(from.String(), "$"):
		w.image(from, u)
	}
}

func (w *walk) image(ref value.Text, u use) {
	if flat := ref.String(); flat != "scratch" && flat != "" && !w.replaced(flat, u) {
		w.fetch(ref, u)
	}
}

// replaced reports whether a named context stands in for a stage or an image.
func (w *walk) replaced(name string, u use) bool {
	for _, pair := range slices.Backward(w.build.contexts) {
		w.spend(1)
		if own, place, _ := pair.Cut("="); shortName(own.String()) == shortName(name) {
			if scheme, ref, _ := place.Cut("://"); scheme.String() == "docker-image" && ref.String() != "scratch" {
				w.fetch(ref, u)
			}
			return true
		}
	}
	return false
}

func (w *walk) fetch(ref value.Text, u use) {
	// A build that may not happen is presumed to, where the job gives it a matrix value.
	wanted := !w.build.optional || hasKey(ref) || hasKey(u.on.written)
	if wanted && !w.build.offline && isAsWritten(ref, w.build.podman) {
		w.pull(Pull{Ref: ref, At: u.at, Role: u.role, Picked: u.picked}, u.on)
	}
}

// isAsWritten reports whether an engine looks for an image where Docker would.
func isAsWritten(ref value.Text, podman bool) bool {
	return !podman || !podmanDecides().MatchString(ref.String())
}

// podmanDecides matches what Podman does not ask Docker Hub for: its own store, a
// file, and the short names that its shortnames.conf sends to their makers' registries.
var podmanDecides = regex.Lazy(`^(localhost/|docker://|` +
	`(containers-storage|dir|docker-archive|docker-daemon|oci|oci-archive):|` +
	`(ubi|rhel|fedora|centos|opensuse|suse|sle1|sles|bci|leap|kali-|tw-|tumbleweed|` +
	`oraclelinux|amazonlinux|podman|buildah|skopeo|hello)[\w-]*([/:@]|$))`)

// shortName drops what Docker adds to an image's name.
func shortName(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "docker.io/"), "library/"), ":latest")
}
