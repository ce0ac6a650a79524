package images

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// buildWords in a command or an action's name suggest that it makes an image.
var buildWords = []string{"build", "bake", "image", "docker", "jib", "publish", "compose", "earthly", "goreleaser", "kaniko", "skaffold", "nix", "bazel"}

// unreadableProgram notes what a program that we cannot follow is given.
func (r *run) unreadableProgram(c *shell.Command) shell.Status {
	r.lost = true
	c.PrintUnknown()
	name := c.Name()
	if strings.Contains(name, value.Hole) {
		name = "a program"
	}
	builds := strings.Contains(name, "build")
	for _, arg := range c.Args[:min(len(c.Args), 12)] {
		flat := arg.String()
		// Compilers build too, but no images.
		if containsAny(flat, buildWords...) && !slices.Contains([]string{"go", "cargo", "cmake"}, name) || name == "ko" {
			r.mayBuild = c.At
		}
		builds = builds || flat == "build" || strings.Contains(flat, "node-image") && flat[0] != '-'
	}
	if name == "go" && c.Arg(1) == "run" {
		name += " run " + c.Arg(2)
	}
	for _, arg := range c.Args[1:] {
		r.feedUnreadable(name, arg)
		r.noteKindDownload(arg, c)
		r.hand(arg, c.At, c.Mode, builds)
		r.handFile(arg, c)
		if builds && c.Name() != "go" && IsKubernetesVersion(arg.Key(), arg.String()) {
			r.mayBuildNode = c.At
		}
	}
	r.inferFromTemplates(c)
	if c.Stdin.Known() {
		r.handLines(c.Stdin, Handed, c)
	}
	if r.watching && (!r.found || r.wanted == everything) {
		r.searchEnv(name, c)
	}
	return shell.Presumed
}

// handFile looks into a config file that a program is given, which it may also rewrite.
func (r *run) handFile(arg value.Text, c *shell.Command) {
	name := arg.String()[strings.IndexByte(arg.String(), '=')+1:]
	if !source.IsYAMLName(name) {
		return
	}
	content, written := r.disk.get(c.Path(name))
	if !written && (c.Name() == "ctlptl" || strings.Contains(name, "kind")) {
		content, _ = r.Read(c.Path(name))
	}
	if editors[c.Name()] {
		content = value.UnknownText(c.Args...)
		r.Write(c.Path(name), content, false, shell.Mode{})
	}
	r.handLines(content, Handed, c)
}

var editors = map[string]bool{"perl": true, "python": true, "python3": true, "ruby": true, "node": true, "ed": true, "dasel": true, "sponge": true}

var assignedName = regexp.MustCompile(`["'](\w+=)`)

// Unreadable implements shell.Host.
func (r *run) Unreadable(script value.Text, c *shell.Command) {
	r.lost = true
	flat := script.String()
	if strings.Contains(flat, "GITHUB_ENV") {
		r.openEnv = true
		for _, match := range assignedName.FindAllStringSubmatch(flat, 100) {
			r.Write(envFile, value.Plain(match[1]+value.Hole+"\n"), true, shell.Mode{})
		}
	}
	r.loaded = r.loaded || strings.Contains(flat, "docker load")
	r.feedUnreadable("a script", script)
	if containsAny(flat, buildWords...) {
		r.mayBuild = c.At
	}
	if strings.Contains(flat, "node-image") {
		r.mayBuildNode = c.At
	}
	r.handLines(script, Inferred, c)
	if r.watching && len(c.Args) > 0 {
		r.searchEnv("a script", c)
	}
}

// searchEnv looks for versions and node images in a program's environment.
func (r *run) searchEnv(program string, c *shell.Command) {
	names := c.Env.Names()
	if !r.machine.Spend(len(names), c.At) {
		return
	}
	slices.Sort(names)
	versions := map[string]value.Text{}
	language := languageOf(c)
	for _, name := range slices.Compact(names) {
		text, _ := c.Env.Lookup(name)
		r.feedUnreadable(program, text)
		// A default that a makefile exports to everything is no sign of use.
		at := text.At()
		if text.Key() != "" || r.def.Node.Span.Contains(at) || language != nil && at.File == r.def.Node.Span.File {
			r.fallBackOn(text, Handed, c.At, c.Mode)
		}
		if IsKubernetesVersion(name, text.String()) || IsKubernetesVersion(text.Key(), text.String()) {
			versions[name] = text
		}
	}
	if language != nil && len(versions) > 0 {
		r.infer(language, versions, c)
	}
}
