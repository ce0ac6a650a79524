package images

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// feed notes that a known tool gets a text; feedUnreadable, that one we cannot read does.
func (o *Observer) feed(tool string, text value.Text) { o.noteFeed(tool, text, false) }

func (o *Observer) feedUnreadable(tool string, text value.Text) {
	o.noteFeed(tool, text, !slices.Contains(knowledge.ClientInstallers, tool))
}

func (o *Observer) noteFeed(tool string, text value.Text, unreadable bool) {
	if !o.watching || text.Key() == "" {
		return
	}
	for part := range text.Parts() {
		feed := Feed{part.Key, tool, text.String(), unreadable}
		if part.Key != "" && o.budget.Spend(1+len(o.Feeds)/16) && !slices.Contains(o.Feeds, feed) {
			o.Feeds = append(o.Feeds, feed)
		}
	}
}
