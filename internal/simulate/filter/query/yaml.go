package query

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// oddlyTyped finds what one reader of YAML takes for a number or a date, and another may not.
var oddlyTyped = regex.Lazy(`^[-+]?(?:\.?\d[\d_:]*(?:\.[\d_]*)?(?:[eE][-+]?\d+)?$|` +
	`0[xXoObB][\da-fA-F_]+$|\.(?i:inf|nan)$)|^\d{4}-\d\d?-\d\d?(?:$|[Tt ])`)

// ReadYAML reads a known text that holds one document.
func (s *Session) ReadYAML(text value.Text) *Data {
	if !text.Known() || !s.spend(64+text.Len()) || laterDocument(text.String()) {
		return s.lose()
	}
	file := source.NewFile("", "", text.String())
	parsed, err := source.Parse(file)
	if err != nil && err.Limit != nil {
		s.Exceeded(err.Limit)
	}
	if err != nil || len(file.Text) != text.Len() || parsed.Root == nil || !s.spend(4*parsed.Root.Weight()) {
		return s.lose()
	}
	return yamlNode(parsed.Root, text)
}

var laterDocument = regex.Rare(`(?ms)^[^#\s].*\n---`)

func yamlNode(n *source.Node, document value.Text) *Data {
	if n.IsScalar() {
		return yamlScalar(n, document)
	}
	d := Array(nil)
	if n.Kind == source.Mapping {
		d.kind = value.Object
	}
	for _, item := range n.Items {
		d.items = append(d.items, yamlNode(item, document))
	}
	for _, pair := range n.Pairs {
		key := yamlScalar(pair.Key, document)
		// Releases of yq differ on which value a merged key has.
		if key.flat() == "<<" {
			return unknown(document)
		}
		d.keys, d.items = append(d.keys, key), append(d.items, yamlNode(pair.Value, document))
	}
	return d
}

func yamlScalar(n *source.Node, document value.Text) *Data {
	var text value.Builder
	n.Runs(func(run string, at source.Span) {
		written := document.Slice(at.Start, at.End)
		if run != at.Text() {
			written = value.Written(run, written.At())
		}
		text.Add(written)
	})
	d := String(text.Text())
	switch written := n.Span.Text(); {
	case n.Style == source.Block || n.Style == source.Quoted || strings.Contains(written, "\n"):
	case n.Kind == source.Null:
		d.kind = value.Null
	case n.Kind == source.Bool:
		d.kind = value.Bool
	case n.Kind == source.Number && plainNumber().MatchString(written):
		d.kind = value.Number
	case n.Kind == source.Number || oddlyTyped().MatchString(written):
		d.kind = value.Unknown
	}
	return d
}
