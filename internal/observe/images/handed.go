package images

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var nodeImage = regex.Lazy(`(?:[\w.:\x1a-]+/)*\x1a?` + NodeRepository + `[:@][^\s"',;)\]]*`)

// nodeImagesIn finds the node images in any text.
func nodeImagesIn(text value.Text) []value.Text {
	if !strings.Contains(text.String(), NodeRepository) {
		return nil
	}
	var images []value.Text
	for _, match := range nodeImage().FindAllStringIndex(text.String(), 100) {
		image := text.Slice(match[0], match[1])
		// Without a matrix value, a bare "kindest/node:" is a prefix to build on.
		if last := text.String()[match[1]-1]; image.Key() != "" || !strings.ContainsRune(":@v.", rune(last)) {
			images = append(images, image)
		}
	}
	return images
}

// hand records the node images that an unreadable program or action is given.
func (o *Observer) hand(text value.Text, at *world.Site, builds bool) {
	for _, image := range nodeImagesIn(text) {
		if builds {
			o.mayBuildNode = at.At
		}
		o.pull(Pull{Ref: image, Route: Handed, At: at.At}, at)
	}
}

// fallBackOn keeps the node images in a pull's text, in case no cluster's image is worked out.
func (o *Observer) fallBackOn(p Pull, at *world.Site) {
	for _, p.Ref = range nodeImagesIn(p.Ref) {
		pulls, _ := o.pulled(p, at)
		o.fallbacks = append(o.fallbacks, pulls...)
	}
}

func (o *Observer) needsFallbacks() bool {
	return len(o.Clusters) == 0 || slices.ContainsFunc(o.Clusters, func(c Cluster) bool { return !c.Image.Known() })
}

func (o *Observer) useFallbacks() {
	if o.needsFallbacks() {
		for _, p := range o.fallbacks {
			p.MayBeBuilt = o.mayBuildNode
			o.Pulls = append(o.Pulls, p)
		}
	}
}

// mayNameNode reports whether a text is worth a search for node images, and charges for that search.
func (o *Observer) mayNameNode(text value.Text, at *world.Site) bool {
	cost, names := text.Len()/1024, strings.Contains(text.String(), NodeRepository)
	if names {
		cost += text.Len() / 8
	}
	return o.spend(cost, at) && names
}

func (o *Observer) handLines(text value.Text, route Route, at *world.Site) {
	if !o.mayNameNode(text, at) {
		return
	}
	for _, line := range text.Lines() {
		code, _, _ := line.Cut("#")
		o.fallBackOn(Pull{Ref: code, Route: route, At: at.At}, at)
	}
}
