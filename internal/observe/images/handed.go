package images

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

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

func (r *run) handLines(text value.Text, route Route, c *shell.Command) {
	if !strings.Contains(text.String(), NodeRepository) || !r.machine.Spend(text.Len()/16, c.At) {
		return
	}
	for _, line := range text.Lines() {
		code, _, _ := line.Cut("#")
		r.fallBackOn(code, route, c.At, c.Mode)
	}
}
