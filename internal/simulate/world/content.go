package world

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// content is the text of a file that the job has written. Most such files, as logs
// are, are never read, so it is put together only when it is asked for.
type content struct {
	// text is the whole, or else what is appended to before.
	text   value.Text
	before *content
	// join gives the text of a file that the ways of a branch have left differently.
	join func() value.Text
	// cost is at least that of the whole text.
	cost int
}

func whole(text value.Text) *content { return &content{text: text, cost: text.Cost()} }

func (c *content) with(more value.Text) *content {
	return &content{text: more, before: c, cost: c.cost + 1 + more.Cost()}
}

func (c *content) get() value.Text {
	if c.join != nil {
		c.text, c.join = c.join(), nil
	}
	if c.before != nil {
		pieces, first := []value.Text{c.text}, c.before
		for ; first.before != nil; first = first.before {
			pieces = append(pieces, first.text)
		}
		pieces = append(pieces, first.get())
		slices.Reverse(pieces)
		c.text, c.before = value.Concat(pieces...), nil
	}
	return c.text
}
