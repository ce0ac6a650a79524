package builds

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// The options that take a value: those before the verb, and those of a build.
const (
	engineValued world.Names = `-c -H -l -n --builder --config --context --host --log-level --tlscacert
		--tlscert --tlskey --namespace --address --cgroup-manager --connection --root --runroot --runtime
		--storage-driver --storage-opt --url`
	buildValued world.Names = `-c -f -m -o -t -v --add-host --allow --annotation --arch --attest --authfile
		--build-arg --build-arg-file --build-context --builder --cache-from --cache-to --cache-ttl --call
		--cap-add --cap-drop --cert-dir --cgroup-parent --cpu-period --cpu-quota --cpu-shares --cpuset-cpus
		--cpuset-mems --creds --device --dns --env --file --format --from --ignorefile --iidfile --isolation
		--jobs --label --logfile --manifest --memory --memory-swap --metadata-file --network --no-cache-filter
		--os --output --platform --progress --provenance --retry --retry-delay --runtime --sbom --secret
		--security-opt --shm-size --source-date-epoch --ssh --storage-driver --tag --target --timestamp --ulimit
		--unsetenv --userns --variant --volume`
)

// The value of an option that is new to us shows as an operand too many, so such a build is not followed.
var buildSyntax = world.Syntax{Valued: buildValued, ShortEquals: true}

// commandReader returns what follows a command, or nil for one that is no build.
func commandReader(c *world.Command) func(*reading) {
	program := strings.TrimSuffix(c.Name(), ".exe")
	var verb string
	var args []value.Text
	switch program {
	case "docker-compose", "podman-compose":
		verb, args = "compose", c.Args[1:]
	case "docker", "podman", "buildah", "nerdctl", "docker-buildx":
		_, verb, args = Subcommand(c.Args[1:])
	default:
		return nil
	}
	podman := program == "buildah" || strings.HasPrefix(program, "podman")
	switch verb {
	case "build", "b", "bud", "build-using-dockerfile":
		return func(r *reading) {
			r.inputs = c.Args[1:]
			r.buildCommand(c, buildSyntax.Parse(args), podman)
		}
	case "compose":
		return func(r *reading) {
			r.inputs = c.Args[1:]
			r.composeCommand(c, args, podman)
		}
	}
	return nil
}

// Subcommand splits the arguments of a command such as `docker --context x image pull y`.
func Subcommand(args []value.Text) (group, verb string, rest []value.Text) {
	for {
		args = world.ParseLeadingOptions(args, engineValued).Operands
		if len(args) == 0 {
			return group, "", nil
		}
		word := args[0].String()
		if !world.Names("image container buildx builder manifest").Has(word) {
			return group, word, args[1:]
		}
		group, args = word, args[1:]
	}
}

func (r *reading) buildCommand(c *world.Command, a world.Options, podman bool) {
	if podman && a.Operands == nil {
		a.Operands = []value.Text{value.Plain(".")}
	}
	b := &build{podman: podman}
	switch {
	case a.On("-h --help"):
		return
	case a.Unclear() || len(a.Operands) != 1:
		r.skip("a build whose options are not all known", world.UnknownCode)
		return
	}
	followed := r.takeOptions(b, a)
	if !followed {
		return
	}
	context, file := a.Operands[0], a.Last("-f --file")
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
func (r *reading) takeOptions(b *build, a world.Options) bool {
	if a.On("--check") || !slices.Contains([]string{"", "build"}, a.Last("--call").String()) {
		return false
	}
	if b.podman && (len(a.All("-f --file")) > 1 || a.Has("--from --build-arg-file")) {
		r.skip("a build with --from, --build-arg-file or several Containerfiles", world.Unsupported)
		return false
	}
	for _, given := range a.All("--build-arg") {
		r.pass(b, given, r.Env)
	}
	b.contexts = append(b.contexts, a.All("--build-context")...)
	if target := a.Last("--target"); target.Len() > 0 {
		b.target = target
	}
	b.offline = a.On("--pull-never") || a.Last("--pull").String() == "never"
	for _, list := range a.All("--platform") {
		b.platforms = append(b.platforms, items(list, ",")...)
	}
	switch arch := a.Last("--arch"); {
	case a.Has("--all-platforms --os --variant"):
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
