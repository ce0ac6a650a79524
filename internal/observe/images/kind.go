package images

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// NodeRepository holds kind's node images.
const NodeRepository = "kindest/node"

func (o *Observer) kind(c *world.Command) {
	has := func(first, second string) bool {
		i := slices.IndexFunc(c.Args, func(arg value.Text) bool { return arg.String() == first })
		return i > 0 && strings.HasPrefix(c.Arg(i+1), second)
	}
	image, _ := world.FindOption(c.Args, "--image")
	// A kind at a path of its own is not the one that the job installed.
	onPath := c.Arg(0) == "kind"
	switch {
	case has("create", "cluster"):
		if image.Len() == 0 && hasUnknownOptions(c.Args) {
			image = value.UnknownText()
		}
		cluster := Cluster{At: c.At}
		if onPath {
			cluster.Kind = o.kindVersion
		}
		o.startCluster(cluster, image, config(c, "--config"), &c.Site)
	case has("build", "node-image"):
		if image.Len() == 0 {
			image = value.Plain(NodeRepository + ":latest")
		}
		o.built(image, &c.Site)
		if !image.Known() || hasUnknownOptions(c.Args) {
			o.mayBuildNode = c.At
		}
		for _, arg := range c.Args {
			o.feed("kind build", arg)
		}
	case has("load", "") && onPath && !c.Tolerated:
		o.loads = append(o.loads, load{o.kindVersion.String(), c.At})
	}
}

// load is one `kind load`, by a version of kind.
type load struct {
	kind string
	at   source.Span
}

func (o *Observer) markLoads() {
	for i, cluster := range o.Clusters {
		if j := slices.IndexFunc(o.loads, func(l load) bool { return l.kind == cluster.Kind.String() }); j >= 0 {
			o.Clusters[i].Load = o.loads[j].at
		}
	}
}

// hasUnknownOptions reports whether an unknown stands where an option could.
func hasUnknownOptions(args []value.Text) bool {
	for i := 1; i < len(args); i++ {
		previous := args[i-1].String()
		mayBeValue := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && previous != "--retain"
		if strings.HasPrefix(args[i].String(), value.Hole) && !mayBeValue {
			return true
		}
	}
	return false
}

// config returns the content of the config file that an option names.
func config(c *world.Command, options world.Names) value.Text {
	name, _ := world.FindOption(c.Args, options)
	if name.String() == "-" || name.String() == "/dev/stdin" {
		return c.Stdin
	}
	return configFile(&c.Site, c.Dir, name)
}

func configFile(at *world.Site, dir string, name value.Text) value.Text {
	if name.Len() == 0 {
		return value.Text{}
	}
	content := at.Stat(world.Resolve(dir, name.String())).Content().Under(at.Guard)
	if content.String() == value.Hole && !content.HasChoice() {
		return value.UnknownText(name, content)
	}
	return content
}

// startCluster records a cluster. An image given directly beats those in the config.
func (o *Observer) startCluster(cluster Cluster, image, config value.Text, at *world.Site) {
	if ways := value.Ways(at.Guard, config); ways != nil && image.Len() == 0 {
		for _, way := range ways {
			own := *at
			own.Guard = way
			o.startCluster(cluster, image, config.Under(way), &own)
		}
		return
	}
	images := []value.Text{image}
	if image.Len() == 0 {
		if found := o.configImages(config, at); found != nil {
			images = found
		} else if o.ranUnreadable && image.Has(func(own *value.Origin) bool { return own.Absent && own.Key == "" }) {
			images[0] = value.UnknownText()
		}
	}
	for _, image := range images {
		cluster.Image = image
		if image.Len() > 0 && !readable(image) || isGuess(image, at.Guard) {
			cluster.Image = value.UnknownText(image)
			o.noteUnreadable(at)
		}
		o.Clusters = append(o.Clusters, cluster)
		o.pull(Pull{Ref: image, Route: Node, At: cluster.At}, at)
	}
}

// A config is searched line by line, not parsed, since parts of it may be unknown.
var imageKey = regex.Lazy(`(?:^|[\s{,])["']?image["']?:[ \t]*(?:&\S+[ \t]+)?(?:"([^"]*)"|'([^']*)'|([^#,]*))`)

// configImages returns the images in a kind or k3d config, with an unknown for
// lines that may name others.
func (o *Observer) configImages(config value.Text, at *world.Site) []value.Text {
	if !o.spend(config.Len()/16, at) {
		return []value.Text{value.UnknownText()}
	}
	var images []value.Text
	open := false
	for _, line := range config.Lines() {
		line, _, _ = line.TrimSpace().Cut("#")
		open = open || strings.HasPrefix(line.String(), value.Hole)
		if match := imageKey().FindStringSubmatchIndex(line.String()); match != nil {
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

var kindRelease = regex.Lazy(`(?:kind\.sigs\.k8s\.io/dl/|kubernetes-sigs/kind/releases/download/|` +
	`sigs\.k8s\.io/kind(?:/cmd/kind)?@)([^/]+)`)

// noteKindDownload picks kind's version out of a URL or a module path.
func (o *Observer) noteKindDownload(arg value.Text, at *world.Site) {
	if !strings.Contains(arg.String(), "sigs") {
		return
	}
	if match := kindRelease().FindStringSubmatchIndex(arg.String()); match != nil {
		o.installKind(arg.Slice(match[2], match[3]), at)
	}
}

// installKind notes which kind later commands use. With two in a job, the search
// path decides, which we cannot see.
func (o *Observer) installKind(version value.Text, at *world.Site) {
	if at.Guard != nil && at.Stack != nil || o.kindVersion.Len() > 0 && o.kindVersion.String() != version.String() {
		version = value.UnknownText()
	}
	o.kindVersion = version
}
