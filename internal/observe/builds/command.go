package builds

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var (
	engineGrammar = grammar{strings.Fields("-D --debug --debug-full --tls --tlsverify -r --remote --syslog --insecure-registry"), true}
	buildGrammar  = grammar{switches: strings.Fields(`-D -q -h --help --check --compress --debug --disable-content-trust --force-rm --load
		--no-cache --pull --push --quiet --rm --squash --stream --all-platforms --compat-volumes --disable-compression --http-proxy
		--identity-label --inherit-labels --layers --no-hostname --no-hosts --omit-history --pull-always --pull-never
		--rewrite-timestamp --skip-unused-stages --squash-all --stdin --tls-verify`)}
)

// commandReader returns what follows a command, or nil for one that is no build.
func commandReader(c *world.Command) func(*reading) {
	program := strings.TrimSuffix(c.Name(), ".exe")
	var verb string
	var args []value.Text
	switch program {
	case "docker-compose", "podman-compose":
		verb, args = "compose", c.Args[1:]
	case "docker", "podman", "buildah", "nerdctl", "docker-buildx":
		verb, args = subcommand(c.Args[1:])
	default:
		return nil
	}
	podman := program == "buildah" || strings.HasPrefix(program, "podman")
	switch verb {
	case "build", "b", "bud", "build-using-dockerfile":
		return func(r *reading) { r.inputs = c.Args[1:]; r.buildCommand(c, buildGrammar.parse(args), podman) }
	case "compose":
		return func(r *reading) { r.inputs = c.Args[1:]; r.composeCommand(c, args, podman) }
	}
	return nil
}

// subcommand returns the verb of a command such as `docker -D buildx build`, and what follows it.
func subcommand(args []value.Text) (string, []value.Text) {
	for {
		if args = engineGrammar.parse(args).operands; len(args) == 0 {
			return "", nil
		}
		if verb := args[0].String(); !slices.Contains([]string{"image", "buildx", "builder"}, verb) {
			return verb, args[1:]
		}
		args = args[1:]
	}
}

func (r *reading) buildCommand(c *world.Command, a arguments, podman bool) {
	if podman && a.operands == nil {
		a.operands = []value.Text{value.Plain(".")}
	}
	b := &build{podman: podman}
	switch {
	case a.on("-h", "--help"):
		return
	case a.unclear || len(a.operands) != 1:
		r.skip("a build whose options are not all known", world.UnknownCode)
		return
	case !r.takeOptions(b, a):
		return
	}
	context, file := a.operands[0], a.last("-f", "--file")
	b.choosers = []value.Text{context, file}
	switch {
	case file.String() == "-" || context.String() == "-" && file.Len() == 0:
		b.file = input{"the Dockerfile on standard input", clean(c.Stdin.Under(r.Guard))}
	case context.String() == "-" || isRemote(context.String()) || isRemote(file.String()):
		r.skip("a Dockerfile from outside the repository", world.Remote)
		return
	case file.Len() == 0:
		b.file = r.defaultDockerfile(r.Disk, c.Path(context.String()), podman)
	case podman:
		b.file = r.containerfile(c.Dir, c.Path(context.String()), file.String())
	default:
		b.file = r.open(r.Disk, "Dockerfile", c.Path(file.String()))
	}
	r.build(b)
}

// takeOptions reads the options that do not say where the files are. It reports whether the build is to be followed.
func (r *reading) takeOptions(b *build, a arguments) bool {
	if a.on("--check") || !slices.Contains([]string{"", "build"}, a.last("--call").String()) {
		return false
	}
	if b.podman && (len(a.all("-f", "--file")) > 1 || a.all("--from", "--build-arg-file") != nil) {
		r.skip("a build with --from, --build-arg-file or several Containerfiles", world.Unsupported)
		return false
	}
	for _, given := range a.all("--build-arg") {
		b.pass(given, r.Env)
	}
	b.contexts = append(b.contexts, a.all("--build-context")...)
	if target := a.last("--target"); target.Len() > 0 {
		b.target = target
	}
	b.offline = a.on("--pull-never") || a.last("--pull").String() == "never"
	for _, list := range a.all("--platform") {
		b.platforms = append(b.platforms, items(list, ",")...)
	}
	switch arch := a.last("--arch"); {
	case a.all("--all-platforms", "--os", "--variant") != nil:
		b.platforms = []value.Text{value.UnknownText()}
	case arch.Len() > 0:
		b.platforms = []value.Text{arch}
	case b.platforms == nil && !b.podman:
		b.platforms = items(r.option(r.Env, "DOCKER_DEFAULT_PLATFORM"), ",")
	}
	return true
}

func (r *reading) defaultDockerfile(disk world.Disk, context string, podman bool) input {
	names := []string{"Dockerfile", "dockerfile"}
	if podman {
		names = []string{"Containerfile", "Dockerfile"}
	}
	path, found := r.firstPresent(disk, context, names...)
	if !found {
		path = world.Resolve(context, "Dockerfile")
	}
	return r.open(disk, "Dockerfile", path)
}

// containerfile opens a file that is named to Podman or Buildah, which also look in the context.
func (r *reading) containerfile(dir, context, name string) input {
	path := world.Resolve(dir, name)
	if r.Stat(path).Lacking() {
		path = world.Resolve(context, name)
	}
	file := r.open(r.Disk, "Dockerfile", path)
	// Such a file goes through the C preprocessor first.
	if strings.HasSuffix(name, ".in") {
		file.text = value.UnknownText(file.text)
	}
	return file
}
