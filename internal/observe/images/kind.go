package images

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// NodeRepository holds kind's node images.
const NodeRepository = "kindest/node"

func (r *run) kind(c *shell.Command) shell.Status {
	c.PrintUnknown()
	has := func(first, second string) bool {
		i := slices.IndexFunc(c.Args, func(arg value.Text) bool { return arg.String() == first })
		return i > 0 && strings.HasPrefix(c.Arg(i+1), second)
	}
	image, _ := option(c.Args, "--image")
	// A kind at a path of its own is not the one that the job installed.
	onPath := c.Arg(0) == "kind"
	switch {
	case has("create", "cluster"):
		if image.Len() == 0 && hasUnknownOptions(c.Args) {
			image = value.UnknownText()
		}
		cluster := Cluster{At: c.At}
		if onPath {
			cluster.Kind = r.kindVersion
		}
		r.startCluster(cluster, image, r.config(c, "--config"), c.Mode)
	case has("build", "node-image"):
		if image.Len() == 0 {
			image = value.Plain(NodeRepository + ":latest")
		}
		if r.built(image, c.At); !image.Known() || hasUnknownOptions(c.Args) {
			r.mayBuildNode = c.At
		}
		for _, arg := range c.Args {
			r.feed("kind build", arg)
		}
	case has("load", "") && onPath && !c.Tolerated:
		r.loads = append(r.loads, load{r.kindVersion.String(), c.At})
	}
	return shell.Presumed
}

// load is one `kind load`, by a version of kind.
type load struct {
	kind string
	at   source.Span
}

func (r *run) markLoads() {
	for i, cluster := range r.Clusters {
		if j := slices.IndexFunc(r.loads, func(l load) bool { return l.kind == cluster.Kind.String() }); j >= 0 {
			r.Clusters[i].Load = r.loads[j].at
		}
	}
}

// hasUnknownOptions reports whether an unknown stands where an option could.
func hasUnknownOptions(args []value.Text) bool {
	for i := 1; i < len(args); i++ {
		previous := args[i-1].String()
		if strings.HasPrefix(args[i].String(), value.Hole) && (!strings.HasPrefix(previous, "-") || strings.Contains(previous, "=") || previous == "--retain") {
			return true
		}
	}
	return false
}

// config returns the content of the config file that an option names.
func (r *run) config(c *shell.Command, options ...string) value.Text {
	name, _ := option(c.Args, options...)
	if name.String() == "-" || name.String() == "/dev/stdin" {
		return c.Stdin
	}
	return r.configFile(c.Dir, name)
}

func (r *run) configFile(dir string, name value.Text) value.Text {
	if name.Len() == 0 {
		return value.Text{}
	}
	if content, ok := r.Read(shell.Resolve(dir, name.String())); ok {
		return content
	}
	return value.UnknownText(name)
}

// startCluster records a cluster. An image given directly beats those in the config.
func (r *run) startCluster(cluster Cluster, image, config value.Text, mode shell.Mode) {
	images := []value.Text{image}
	if image.Len() == 0 {
		if found := r.configImages(config); found != nil {
			images = found
		} else if image.Has(func(o *value.Origin) bool { return o.Absent && o.Key == "" }) && r.lost {
			images[0] = value.UnknownText()
		}
	}
	for _, image := range images {
		if cluster.Image = image; image.Len() > 0 && !readable(image) {
			cluster.Image = value.UnknownText(image)
			r.lost = true
		}
		r.Clusters = append(r.Clusters, cluster)
		r.found = r.found || cluster.Image.Known()
		r.pull(Pull{Ref: image, Route: Node, At: cluster.At, Mode: mode})
	}
}

// A config is searched line by line, not parsed, since parts of it may be unknown.
var imageKey = regexp.MustCompile(`(?:^|[\s{,])["']?image["']?:[ \t]*(?:&\S+[ \t]+)?(?:"([^"]*)"|'([^']*)'|([^#,]*))`)

// configImages returns the images in a kind or k3d config, with an unknown for
// lines that may name others.
func (r *run) configImages(config value.Text) []value.Text {
	if !r.machine.Spend(config.Len()/16, r.def.Key.Span) {
		return []value.Text{value.UnknownText()}
	}
	var images []value.Text
	open := false
	for _, line := range config.Lines() {
		line, _, _ = line.TrimSpace().Cut("#")
		open = open || strings.HasPrefix(line.String(), value.Hole)
		if match := imageKey.FindStringSubmatchIndex(line.String()); match != nil {
			image := line.Slice(max(match[2], match[4], match[6]), max(match[3], match[5], match[7]))
			if strings.HasPrefix(line.String(), "{") || strings.HasPrefix(line.String(), "- {") {
				image = image.Trim("}] ")
			}
			images = append(images, image.TrimSpace())
		} else if open {
			images = append(images, nodeImagesIn(line)...)
		}
	}
	if open && images == nil {
		return []value.Text{value.UnknownText(config)}
	}
	return images
}

var kindRelease = regexp.MustCompile(`(?:kind\.sigs\.k8s\.io/dl/|kubernetes-sigs/kind/releases/download/|sigs\.k8s\.io/kind(?:/cmd/kind)?@)([^/]+)`)

// noteKindDownload picks kind's version out of a URL or a module path.
func (r *run) noteKindDownload(arg value.Text, c *shell.Command) {
	if !strings.Contains(arg.String(), "sigs") {
		return
	}
	if match := kindRelease.FindStringSubmatchIndex(arg.String()); match != nil {
		r.installKind(arg.Slice(match[2], match[3]), c.Mode)
	}
}

// installKind notes which kind later commands use. With two in a job, the search
// path decides, which we cannot see.
func (r *run) installKind(version value.Text, mode shell.Mode) {
	if mode.Maybe && mode.Stack != nil || r.kindVersion.Len() > 0 && r.kindVersion.String() != version.String() {
		version = value.UnknownText()
	}
	r.kindVersion = version
}
