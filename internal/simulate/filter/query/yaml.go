package query

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// oddlyTyped finds what one reader of YAML takes for a number or a date, and another may not.
var oddlyTyped = regex.Lazy(`^[-+]?(?:\.?\d[\d_:]*(?:\.[\d_]*)?(?:[eE][-+]?\d+)?$|` +
	`0[xXoObB][\da-fA-F_]+$|\.(?i:inf|nan)$)|^\d{4}-\d\d?-\d\d?(?:$|[Tt ])`)

// ReadYAML reads a known text that holds one document.
func (s *Session) ReadYAML(text value.Text, documents *Documents) *Data {
	if !text.Known() || !s.spend(64+text.Len()) {
		return s.lose()
	}
	read := documents.read(text)
	if read.past != nil {
		s.Exceeded(read.past)
	}
	if read.root == nil || !s.spend(4*read.weight) {
		return s.lose()
	}
	return read.root
}

// Documents reads each YAML file of a repository once. It is safe for concurrent use, and its zero value is ready.
type Documents struct {
	files memo.Table[*source.File, document]
}

// document has no root where the text is not one valid document.
type document struct {
	root   *Data
	weight int
	past   *limit.Limit
}

func (d *Documents) read(text value.Text) document {
	file := text.UnchangedFile()
	if file == nil {
		return readDocument(text)
	}
	return d.files.Get(file, func() document { return readDocument(text) })
}

func readDocument(text value.Text) document {
	if laterDocument(text.String()) {
		return document{}
	}
	file := source.NewFile("", "", text.String())
	parsed, err := source.Parse(file)
	switch {
	case err != nil:
		return document{past: err.Limit}
	case len(file.Text) != text.Len() || parsed.Root == nil:
		return document{}
	}
	return document{root: yamlNode(parsed.Root, text), weight: parsed.Root.Weight()}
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
