package images

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var (
	dockerProgram = program{dockerModel, (*Observer).docker}
	// A registry tool, such as crane, either looks an image up or makes one.
	registryProgram = program{asking, func(o *Observer, c *world.Command) {
		o.probe(c)
		o.probed = o.probed || slices.Contains([]string{"ls", "list-tags", "tag"}, c.Arg(1))
	}}
)

func asking(m *world.Machine, c *world.Command) world.Status {
	models.Reader(m, c)
	return world.Undecided
}

func dockerModel(m *world.Machine, c *world.Command) world.Status {
	switch _, verb, _ := dockerVerb(c); {
	case verb == "inspect" || verb == "imagetools" && c.Arg(3) == "inspect":
		return asking(m, c)
	case verb == "run" || verb == "exec" || verb == "cp":
		return models.Opaque(m, c)
	}
	return models.Reader(m, c)
}

// dockerVerb splits a command such as `docker --context x image pull y`.
func dockerVerb(c *world.Command) (group, verb string, rest []value.Text) {
	rest = world.ParseLeadingOptions(c.Args[1:], "-c -H -l --config --context --host --log-level --namespace -n --storage-driver --root").Operands
	if len(rest) > 1 && world.Names("image container buildx builder manifest").Has(rest[0].String()) {
		group, rest = rest[0].String(), rest[1:]
	}
	if len(rest) == 0 {
		return group, "", nil
	}
	return group, rest[0].String(), rest[1:]
}

// docker follows docker and the programs that copy its command line.
func (o *Observer) docker(c *world.Command) {
	switch group, verb, rest := dockerVerb(c); {
	case verb == "inspect" && group == "manifest", verb == "imagetools" && c.Arg(3) == "inspect":
		o.probe(c)
	case verb == "build" || verb == "bud" || verb == "imagetools":
		o.dockerBuild(c, rest)
	case verb == "tag" || verb == "push" || verb == "commit" || verb == "import":
		o.built(c.Args[len(c.Args)-1], &c.Site)
	case verb == "create" && group == "manifest" && len(rest) > 0:
		o.built(rest[0], &c.Site)
	case verb == "pull" || (verb == "run" || verb == "create") && group != "buildx":
		o.dockerRun(c, rest, verb == "pull")
	case verb == "load":
		o.loaded = true
	case verb == "compose":
		o.compose(c)
	case verb == "bake":
		o.MayBuild = c.At
	case verb == "login":
		o.dockerLogin(rest)
	}
}

func (o *Observer) dockerBuild(c *world.Command, args []value.Text) {
	for i, arg := range args {
		if tag, ok := option(args[i:min(i+2, len(args))], "-t", "--tag"); ok {
			o.built(tag, &c.Site)
		}
		o.feed("docker build", arg)
		if strings.Contains(arg.String(), "name=") {
			o.MayBuild = c.At
		}
	}
	if hasUnknownOptions(c.Args) {
		o.MayBuild = c.At
	}
}

// The options of run, create and pull. After any other, we cannot tell which
// argument is the image.
var (
	dockerSwitches = strings.Fields(`--rm --detach --interactive --tty --privileged --init --read-only --publish-all --quiet
		--all-tags --no-healthcheck --oom-kill-disable --sig-proxy --disable-content-trust --use-api-socket --replace`)
	dockerValued = strings.Fields(`--add-host --cap-add --cap-drop --cgroupns --cidfile --cpus --cpuset-cpus --device --dns --entrypoint --env
		--env-file --expose --gpus --group-add --health-cmd --health-interval --health-retries --health-start-period --health-timeout
		--hostname --ip --ipc --label --link --log-driver --log-opt --memory --memory-swap --mount --name --net --network --network-alias
		--pid --platform --publish --pull --restart --runtime --security-opt --shm-size --stop-signal --stop-timeout --sysctl --tmpfs
		--ulimit --user --userns --uts --volume --volumes-from --workdir`)
)

// dockerImage returns the index of the image among the arguments, or -1.
func dockerImage(args []value.Text) int {
	for i := 0; i < len(args); i++ {
		switch arg := args[i].String(); {
		case !strings.HasPrefix(arg, "-"):
			return i
		case slices.Contains(dockerValued, arg):
			i++
		case slices.Contains(dockerSwitches, arg), strings.HasPrefix(arg, "--") && strings.Contains(arg, "="):
		default:
			letters := strings.TrimLeft(arg[1:], "ditPq")
			if letters != "" && !strings.Contains("evpuwhlmac", letters[:1]) {
				return -1
			}
			if len(letters) == 1 {
				i++
			}
		}
	}
	return -1
}

func (o *Observer) dockerRun(c *world.Command, args []value.Text, onlyPull bool) {
	i := dockerImage(args)
	for j, arg := range args {
		if j != i {
			o.feed("docker run", arg)
		}
	}
	if i < 0 || !args[i].Known() {
		for _, arg := range args {
			o.hand(arg, &c.Site, false)
		}
		return
	}
	image := args[i]
	o.Emulates = o.Emulates || containsAny(image.String(), "qemu", "binfmt")
	// An option's value that expanded to nothing has shifted the arguments.
	shifted := !onlyPull && !strings.Contains(image.String(), ":") && image.Key() == "" || strings.HasPrefix(image.String(), "/") && image.Key() == ""
	if policy, _ := option(args[:i], "--pull"); policy.String() == "never" || shifted {
		return
	}
	_, chosen := option(args[:i], "--platform")
	preset := c.Env.Has("DOCKER_DEFAULT_PLATFORM")
	site := c.Site
	// The failure of `docker run` is most often that of the program inside.
	site.Handled = site.Handled && onlyPull
	o.pull(Pull{Ref: image, Route: Pulled, At: c.At, AnyPlatform: chosen || preset}, &site)
}

func (o *Observer) dockerLogin(args []value.Text) {
	host := ""
	for i := 0; i < len(args); i++ {
		if arg := args[i].String(); slices.Contains([]string{"-u", "-p", "--username", "--password"}, arg) {
			i++
		} else if !strings.HasPrefix(arg, "-") {
			host = arg
		}
	}
	o.login(host)
}

// probe notes that the job asks for itself whether an image exists, and so is
// ready for a miss.
func (o *Observer) probe(c *world.Command) {
	for _, arg := range c.Args[1:] {
		if flat := arg.String(); strings.ContainsAny(flat, ":/") && !strings.HasPrefix(flat, "-") {
			o.built(arg.Replace("docker://", value.Text{}, 1).Replace("docker-daemon:", value.Text{}, 1).Replace("containers-storage:", value.Text{}, 1), &c.Site)
		}
	}
}
