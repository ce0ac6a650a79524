package images

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/makefile"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/textutil"
)

// programs says how each program that matters is followed.
var programs map[string]func(*run, *shell.Command) shell.Status

func init() {
	programs = map[string]func(*run, *shell.Command) shell.Status{
		"kind": (*run).kind, "k3d": (*run).k3d, "make": (*run).make, "gmake": (*run).make,
		"docker": (*run).docker, "podman": (*run).docker, "nerdctl": (*run).docker, "buildah": (*run).docker,
		"crane": (*run).registryTool, "skopeo": (*run).registryTool, "regctl": (*run).registryTool, "oras": (*run).registryTool,
		"curl": (*run).download, "wget": (*run).download, "git": (*run).git, "mktemp": (*run).mktemp,
	}
	for name := range shells {
		programs[name] = (*run).interpreter
	}
	for name := range wrappers {
		programs[name] = (*run).unwrap
	}
	for name := range strings.FieldsSeq(bystanders) {
		programs[name] = func(_ *run, c *shell.Command) shell.Status {
			c.PrintUnknown()
			return shell.Presumed
		}
	}
	for name := range strings.FieldsSeq(questions) {
		programs[name] = func(_ *run, c *shell.Command) shell.Status {
			c.PrintUnknown()
			return shell.Undecided
		}
	}
	for name := range strings.FieldsSeq(clients) {
		programs[name] = (*run).client
	}
}

const (
	// bystanders do nothing with a version or an image that they are given.
	bystanders = `base64 chmod chown date df du expr find free gunzip gzip id install kill ln ls mkdir nproc ps rm rmdir
		seq sha256sum sha512sum shasum sleep sort sysctl systemctl tar touch uname uniq unzip wait wc whoami zip`
	// questions are run for their exit code.
	questions = "cmp diff egrep hash nc pgrep type which"
	// clients may use a version in their arguments, but start no cluster.
	clients = "apt apt-get brew gh helm kubectl kustomize pip pip3"
)

// Exec implements shell.Host.
func (r *run) Exec(c *shell.Command) shell.Status {
	defer r.machine.Ascend()
	if len(c.Args) == 0 || !r.machine.Descend(c.At) {
		return shell.Presumed
	}
	if strings.Contains(c.Arg(0), "/") {
		if status, ok := r.scriptFile(c, false); ok {
			return status
		}
	}
	if program := programs[c.Name()]; program != nil {
		return program(r, c)
	}
	if status, ok := textutil.Run(&r.machine, c); ok {
		return status
	}
	if inner := clusterCommand(c); inner != nil {
		return programs[inner.Name()](r, inner)
	}
	return r.unreadableProgram(c)
}

// clusterCommand recognises kind or k3d behind another name, as in `go tool kind`
// or `$KIND create cluster`.
func clusterCommand(c *shell.Command) *shell.Command {
	for i := range min(len(c.Args), 8) {
		name, _, _ := strings.Cut(c.Arg(i)[strings.LastIndexByte(c.Arg(i), '/')+1:], "@")
		verb := c.Arg(i+1) + " " + c.Arg(i+2)
		for tool, verbs := range clusterVerbs {
			if (strings.HasPrefix(name, tool) || strings.Contains(name, value.Hole)) && slices.Contains(verbs, verb) || name == tool && c.Name() == "go" && i > 1 && c.Arg(1) != "install" && c.Arg(1) != "get" {
				return c.With(append([]value.Text{value.Plain(value.Hole + "/" + tool)}, c.Args[i+1:]...))
			}
		}
	}
	return nil
}

var clusterVerbs = map[string][]string{
	"kind": {"create cluster", "build node-image", "load docker-image", "get clusters", "get kubeconfig", "delete cluster", "export logs"},
	"k3d":  {"cluster create"},
}

func (r *run) make(c *shell.Command) shell.Status {
	if !makefile.Run(&r.machine, &r.makefiles, c) {
		return r.unreadableProgram(c)
	}
	return shell.Presumed
}

func (r *run) client(c *shell.Command) shell.Status {
	for _, arg := range c.Args[1:] {
		r.feed(c.Name(), arg)
	}
	c.PrintUnknown()
	return shell.Presumed
}

func (r *run) download(c *shell.Command) shell.Status {
	for i, arg := range c.Args[1:] {
		r.noteKindDownload(arg, c)
		r.probed = r.probed || arg.Key() != "" && containsAny(arg.String(), "hub.docker.com", "/manifests/", "/tags/")
		if flag := arg.String(); (flag == "--output" || len(flag) > 1 && flag[0] == '-' && flag[1] != '-' && strings.HasSuffix(strings.ToLower(flag), "o")) && i+2 < len(c.Args) {
			r.Write(c.Path(c.Arg(i+2)), value.UnknownText(), false, shell.Mode{})
		}
	}
	return r.client(c)
}

func (r *run) git(c *shell.Command) shell.Status {
	if root := r.checkoutOf(c.Dir); c.Arg(1) == "rev-parse" && c.Arg(2) == "--show-toplevel" && root.own {
		c.Println(value.Plain(root.dir))
	} else {
		c.PrintUnknown()
	}
	return shell.Presumed
}

func (r *run) mktemp(c *shell.Command) shell.Status {
	// Each place in a script gets a name of its own.
	c.Println(value.Plain(tempDir + "/tmp." + strconv.Itoa(c.At.Start)))
	return shell.Presumed
}

// option returns the value of the last of the named options, as --name=value or
// --name value.
func option(args []value.Text, names ...string) (given value.Text, found bool) {
	for i, arg := range args {
		name, _, inline := strings.Cut(arg.String(), "=")
		switch {
		case !slices.Contains(names, name):
		case inline:
			given, found = arg.From(len(name)+1), true
		case i+1 < len(args):
			given, found = args[i+1], true
		}
	}
	return given, found
}
