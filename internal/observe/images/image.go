package images

import (
	"strings"

	"github.com/matrixvet/matrixvet/registry"
)

// Image is a pull that is to be checked.
type Image struct {
	Pull
	// Reference is valid where Invalid is nil.
	Reference registry.Reference
	Invalid   error
	// Ignored means that it is listed but not checked: the job may have loaded it
	// from a file, or the user's config says so.
	Ignored bool
}

// Of reads a pull's reference.
func Of(p Pull) Image {
	image := Image{Pull: p, Ignored: p.Loaded}
	image.Reference, image.Invalid = registry.ParseReference(p.Ref.String())
	return image
}

// IsNode reports whether the image is one of kind's own node images.
func (i *Image) IsNode() bool { return i.Reference.Name() == NodeRepository }

// UnsetKey returns the matrix key that the image needs and its leg lacks, or "".
func (i *Image) UnsetKey() string {
	for part := range i.Ref.Parts() {
		if part.Absent && part.Key != "" {
			return part.Key
		}
	}
	return ""
}

// TagRange returns the offsets of the tag in Ref. They are equal where it has none.
func (i *Image) TagRange() (start, end int) {
	name, _, _ := strings.Cut(i.Ref.String(), "@")
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		return colon + 1, len(name)
	}
	return len(name), len(name)
}

// DigestRange returns the offsets of the digest in Ref.
func (i *Image) DigestRange() (start, end int) {
	return i.Ref.Len() - len(i.Reference.Digest), i.Ref.Len()
}
