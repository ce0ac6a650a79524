package work

import (
	"hash/maphash"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

var seed = maphash.MakeSeed()

// digest sums up a row of texts.
type digest uint64

// Join returns the digest of one piece of work followed by another.
func Join(first, second uint64) uint64 { return maphash.Comparable(seed, [2]uint64{first, second}) }

func (d *digest) add(texts ...string) {
	for _, text := range texts {
		*d = digest(Join(uint64(*d), maphash.String(seed, text)))
	}
}

// addText adds a text. An unknown in it stands for its name and for the matrix value that it depends on.
func (d *digest) addText(text value.Text, valueOf func(key string) string) {
	d.add(text.String())
	if text.Known() {
		return
	}
	for part := range text.Parts() {
		d.add(part.Identity)
		if part.Key != "" {
			d.add(valueOf(part.Key))
		}
		if part.Choice == nil {
			continue
		}
		for _, alternative := range text.Slice(part.Start, part.End).Alternatives(nil) {
			d.add(alternative.Text.String())
		}
	}
}
