package images

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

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
