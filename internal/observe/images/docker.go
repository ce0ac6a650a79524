package images

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// docker follows docker and the programs that copy its command line.
func (r *run) docker(c *shell.Command) shell.Status {
	c.PrintUnknown()
	args := c.Args[1:]
	group := ""
	if len(args) > 1 && slices.Contains([]string{"image", "container", "buildx", "builder", "manifest"}, args[0].String()) {
		group, args = args[0].String(), args[1:]
	}
	if len(args) == 0 {
		return shell.Presumed
	}
	switch verb, rest := args[0].String(), args[1:]; {
	case verb == "inspect" && group == "manifest", verb == "imagetools" && c.Arg(3) == "inspect":
		r.probe(c)
		return shell.Undecided
	case verb == "inspect":
		return shell.Undecided
	case verb == "build" || verb == "bud" || verb == "imagetools":
		r.dockerBuild(c, rest)
	case verb == "tag" || verb == "push" || verb == "commit" || verb == "import":
		r.built(args[len(args)-1], c.At)
	case verb == "create" && group == "manifest" && len(rest) > 0:
		r.built(rest[0], c.At)
	case verb == "pull" || (verb == "run" || verb == "create") && group != "buildx":
		r.dockerRun(c, rest, verb == "pull")
	case verb == "load":
		r.loaded = true
	case verb == "bake" || verb == "compose":
		r.mayBuild = c.At
	case verb == "login":
		r.dockerLogin(rest)
	}
	return shell.Presumed
}

func (r *run) dockerBuild(c *shell.Command, args []value.Text) {
	for i, arg := range args {
		if tag, ok := option(args[i:min(i+2, len(args))], "-t", "--tag"); ok {
			r.built(tag, c.At)
		}
		r.feed("docker build", arg)
		if strings.Contains(arg.String(), "name=") {
			r.mayBuild = c.At
		}
	}
	if hasUnknownOptions(c.Args) {
		r.mayBuild = c.At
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

func (r *run) dockerRun(c *shell.Command, args []value.Text, onlyPull bool) {
	r.ranImage = true
	i := dockerImage(args)
	for j, arg := range args {
		if j != i {
			r.feed("docker run", arg)
		}
	}
	if i < 0 || !args[i].Known() {
		for _, arg := range args {
			r.hand(arg, c.At, c.Mode, false)
		}
		return
	}
	image := args[i]
	r.emulates = r.emulates || containsAny(image.String(), "qemu", "binfmt")
	// An option's value that expanded to nothing has shifted the arguments.
	shifted := !onlyPull && !strings.Contains(image.String(), ":") && image.Key() == "" || strings.HasPrefix(image.String(), "/") && image.Key() == ""
	if policy, _ := option(args[:i], "--pull"); policy.String() == "never" || shifted {
		return
	}
	_, chosen := option(args[:i], "--platform")
	_, preset := c.Env.Lookup("DOCKER_DEFAULT_PLATFORM")
	mode := c.Mode
	// The failure of `docker run` is most often that of the program inside.
	mode.Handled = mode.Handled && onlyPull
	r.pull(Pull{Ref: image, Route: Pulled, At: c.At, Mode: mode, AnyPlatform: chosen || preset})
}

func (r *run) dockerLogin(args []value.Text) {
	host := ""
	for i := 0; i < len(args); i++ {
		if arg := args[i].String(); slices.Contains([]string{"-u", "-p", "--username", "--password"}, arg) {
			i++
		} else if !strings.HasPrefix(arg, "-") {
			host = arg
		}
	}
	r.login(host)
}

// probe notes that the job asks for itself whether an image exists, and so is
// ready for a miss.
func (r *run) probe(c *shell.Command) {
	for _, arg := range c.Args[1:] {
		if flat := arg.String(); strings.ContainsAny(flat, ":/") && !strings.HasPrefix(flat, "-") {
			r.built(arg.Replace("docker://", value.Text{}, 1).Replace("docker-daemon:", value.Text{}, 1).Replace("containers-storage:", value.Text{}, 1), c.At)
		}
	}
}

// registryTool follows crane and its like, which either look an image up or make one.
func (r *run) registryTool(c *shell.Command) shell.Status {
	c.PrintUnknown()
	r.probe(c)
	r.probed = r.probed || slices.Contains([]string{"ls", "list-tags", "tag"}, c.Arg(1))
	return shell.Undecided
}
