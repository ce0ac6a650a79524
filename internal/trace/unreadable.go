package trace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/shell"
	"github.com/matrixvet/matrixvet/internal/source"
	"github.com/matrixvet/matrixvet/internal/value"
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
	if extension := path.Ext(name); extension != ".yaml" && extension != ".yml" {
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
	r.openEnv = r.openEnv || strings.Contains(flat, "GITHUB_ENV")
	if strings.Contains(flat, "GITHUB_ENV") {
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

func (r *run) handLines(text value.Text, route Route, c *shell.Command) {
	if !strings.Contains(text.String(), NodeRepository) || !r.machine.Spend(text.Len()/16, c.At) {
		return
	}
	for _, line := range text.Lines() {
		code, _, _ := line.Cut("#")
		r.fallBackOn(code, route, c.At, c.Mode)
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

var nodeImage = regexp.MustCompile(`(?:[\w.:\x1a-]+/)*\x1a?` + NodeRepository + `[:@][^\s"',;)\]]*`)

// nodeImagesIn finds the node images in any text.
func nodeImagesIn(text value.Text) []value.Text {
	if !strings.Contains(text.String(), NodeRepository) {
		return nil
	}
	var images []value.Text
	for _, match := range nodeImage.FindAllStringIndex(text.String(), 100) {
		image := text.Slice(match[0], match[1])
		// Without a matrix value, a bare "kindest/node:" is a prefix to build on.
		if last := text.String()[match[1]-1]; image.Key() != "" || !strings.ContainsRune(":@v.", rune(last)) {
			images = append(images, image)
		}
	}
	return images
}

// hand records the node images that an unreadable program or action is given.
func (r *run) hand(text value.Text, at source.Span, mode shell.Mode, builds bool) {
	for _, image := range nodeImagesIn(text) {
		if builds {
			r.mayBuildNode = at
		}
		r.pull(Pull{Ref: image, Route: Handed, At: at, Mode: mode})
	}
}

// fallBackOn keeps the node images in a text, in case no cluster's image is worked out.
func (r *run) fallBackOn(text value.Text, route Route, at source.Span, mode shell.Mode) {
	for _, image := range nodeImagesIn(text) {
		if r.machine.Spend(20, at) {
			r.fallbacks = append(r.fallbacks, Pull{Ref: image, Route: route, At: at, Mode: mode, Loaded: r.loaded})
		}
	}
}

func (r *run) useFallbacks() {
	if len(r.Clusters) > 0 && !slices.ContainsFunc(r.Clusters, func(c Cluster) bool { return !c.Image.Known() }) {
		return
	}
	// Each has noted for itself whether images were loaded before it.
	r.loaded = false
	for _, p := range r.fallbacks {
		r.pull(p)
	}
}

// feed notes that a known tool gets a text; feedUnreadable, that one we cannot read does.
func (r *run) feed(tool string, text value.Text) { r.noteFeed(tool, text, false) }

func (r *run) feedUnreadable(tool string, text value.Text) {
	r.noteFeed(tool, text, !containsAny(tool, "setup-kubectl", "setup-helm", "setup-go"))
}

func (r *run) noteFeed(tool string, text value.Text, unreadable bool) {
	if !r.watching || text.Key() == "" {
		return
	}
	for part := range text.Parts() {
		feed := Feed{part.Key, tool, text.String(), unreadable}
		if part.Key != "" && r.Budget.Spend(1+len(r.Feeds)/16) && !slices.Contains(r.Feeds, feed) {
			r.Feeds = append(r.Feeds, feed)
		}
	}
}
