package images

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/builds"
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
	switch _, verb, _ := builds.Subcommand(c.Args[1:]); {
	case verb == "inspect" || verb == "imagetools" && c.Arg(3) == "inspect":
		return asking(m, c)
	case verb == "run" || verb == "exec" || verb == "cp":
		return models.Opaque(m, c)
	}
	return models.Reader(m, c)
}

// docker follows docker and the programs that copy its command line.
func (o *Observer) docker(c *world.Command) {
	switch group, verb, rest := builds.Subcommand(c.Args[1:]); {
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
	for _, tag := range (world.Syntax{Valued: "-t,--tag", WholeWords: true}).Parse(args).All("-t") {
		o.built(tag, &c.Site)
	}
	for _, arg := range args {
		o.feed("docker build", arg)
		if strings.Contains(arg.String(), "name=") {
			o.MayBuild = c.At
		}
	}
	if hasUnknownOptions(c.Args) {
		o.MayBuild = c.At
	}
}

// runSyntax has the options of run, create and pull. After any other, we cannot tell which argument is the image.
var runSyntax = world.Syntax{
	Leading: true, ShortEquals: true,
	Switches: `-d -i -t -P -q --rm --detach --interactive --tty --privileged --init --read-only --publish-all --quiet
		--all-tags --no-healthcheck --oom-kill-disable --sig-proxy --disable-content-trust --use-api-socket --replace`,
	Valued: `-a -c -e -h -l -m -p -u -v -w --add-host --cap-add --cap-drop --cgroupns --cidfile --cpus --cpuset-cpus
		--device --dns --entrypoint --env --env-file --expose --gpus --group-add --health-cmd --health-interval
		--health-retries --health-start-period --health-timeout --hostname --ip --ipc --label --link --log-driver --log-opt
		--memory --memory-swap --mount --name --net --network --network-alias --pid --platform --publish --pull --restart
		--runtime --security-opt --shm-size --stop-signal --stop-timeout --sysctl --tmpfs --ulimit --user --userns --uts
		--volume --volumes-from --workdir`,
}

// mayTakeNextWord reports whether an option of docker run is new to us, and has no value attached.
func mayTakeNextWord(option world.Option) bool {
	return option.Value.Len() == 0 && !runSyntax.Switches.Has(option.Name) && !runSyntax.Valued.Has(option.Name)
}

func (o *Observer) dockerRun(c *world.Command, args []value.Text, onlyPull bool) {
	options := runSyntax.Parse(args)
	i := len(args) - len(options.Operands)
	if len(options.Operands) == 0 || slices.ContainsFunc(options.Given, mayTakeNextWord) {
		i = -1
	}
	for j, arg := range args {
		if j != i {
			o.feed("docker run", arg)
		}
	}
	if i < 0 || !args[i].Known() {
		for _, arg := range args {
			o.hand(arg, &c.Site, false)
		}
		unknown := value.UnknownText(options.Operands...)
		if i >= 0 {
			unknown = args[i]
		}
		o.noteUnknown(Pull{Route: Pulled, At: c.At}, unknown, &c.Site)
		return
	}
	image := args[i]
	o.Emulates = o.Emulates || knowledge.HasWord(image.String(), knowledge.Emulators...)
	// An option's value that expanded to nothing has shifted the arguments.
	unlikeImage := !onlyPull && !strings.Contains(image.String(), ":") || strings.HasPrefix(image.String(), "/")
	if options.Last("--pull").String() == "never" || unlikeImage && image.Key() == "" {
		return
	}
	anyPlatform := options.Has("--platform") || c.Env.Has("DOCKER_DEFAULT_PLATFORM")
	site := c.Site
	// The failure of `docker run` is most often that of the program inside.
	site.Handled = site.Handled && onlyPull
	o.pull(Pull{Ref: image, Route: Pulled, At: c.At, AnyPlatform: anyPlatform}, &site)
}

func (o *Observer) dockerLogin(args []value.Text) {
	host := ""
	if operands := world.ParseOptions(args, "-u -p --username --password").Operands; len(operands) > 0 {
		host = operands[len(operands)-1].String()
	}
	o.login(host)
}

// probe notes that the job asks for itself whether an image exists, and so is
// ready for a miss.
func (o *Observer) probe(c *world.Command) {
	for _, arg := range c.Args[1:] {
		if flat := arg.String(); strings.ContainsAny(flat, ":/") && !strings.HasPrefix(flat, "-") {
			for _, transport := range []string{"docker://", "docker-daemon:", "containers-storage:"} {
				arg = arg.Replace(transport, value.Text{}, 1)
			}
			o.built(arg, &c.Site)
		}
	}
}
