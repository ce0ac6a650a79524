package plan

import "strings"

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
