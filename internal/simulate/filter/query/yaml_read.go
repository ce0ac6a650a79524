package query

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// style is how a value is written in YAML.
type style uint8

const (
	// unstyled is a value that a filter made, or a collection with one entry a line.
	unstyled style = iota
	unquoted
	singleQuoted
	doubleQuoted
	literalBlock
	// unprintable is a layout that is not imitated, such as that of folded text.
	unprintable
	flow
)

type document struct {
	// decorated means that it may have anchors or tags, which the tree has lost.
	decorated bool
}

// standIn takes the place of an unknown while the parser reads.
const standIn = "\x7f"

var (
	decoration = regexp.MustCompile(`(?:^|[-:?] |[\[{,])\s*[&!][\w!]`)
	// oddlyTyped finds what one reader of YAML takes for a number or a date, and another may not.
	oddlyTyped = regexp.MustCompile(`^[-+]?(?:\.?\d[\d_:]*(?:\.[\d_]*)?(?:[eE][-+]?\d+)?$|0[xXoObB][\da-fA-F_]+$|\.(?i:inf|nan)$)|^\d{4}-\d\d?-\d\d?(?:$|[Tt ])`)
)

// mayBeNumber is a quick test that what plainNumber or oddlyTyped matches passes.
func mayBeNumber(s string) bool { return s != "" && strings.IndexByte("+-.0123456789", s[0]) >= 0 }

// documentStarts returns where each line that starts a document begins and ends.
func documentStarts(text string) (markers [][2]int) {
	at := 0
	for line := range strings.Lines(text) {
		if rest, marks := strings.CutPrefix(line, "---"); marks {
			if rest = strings.TrimLeft(rest, " \t"); rest == "" || rest == "\n" || rest[0] == '#' {
				markers = append(markers, [2]int{at, at + len(line)})
			}
		}
		at += len(line)
	}
	return markers
}

// isReadable fails at an unknown that may be whole entries, and at the rarer markers.
func isReadable(text string) bool {
	for line := range strings.Lines(text) {
		if line[0] == '%' || strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...") || strings.HasPrefix(strings.TrimLeft(line, " \t"), value.Hole) {
			return false
		}
	}
	return !strings.Contains(text, standIn)
}

func isDecorated(text string) bool {
	for line := range strings.Lines(text) {
		if strings.ContainsAny(line, "&!") && decoration.MatchString(line) {
			return true
		}
	}
	return false
}

// ReadYAML reads the documents of a file. An unknown is presumed to be part of one scalar.
func (s *Session) ReadYAML(text value.Text) (roots []*Data) {
	if !s.spend(text.Len()) {
		return nil
	}
	start, marked := 0, false
	for i, marker := range append(documentStarts(text.String()), [2]int{text.Len(), text.Len()}) {
		if root := s.readDocument(text.Slice(start, marker[0]), marked); root != nil {
			roots = append(roots, root)
		} else {
			s.Require(i == 0)
		}
		start, marked = marker[1], true
	}
	s.Require(roots != nil)
	return roots
}

func (s *Session) readDocument(text value.Text, marked bool) *Data {
	if !s.spend(64) || !s.Require(isReadable(text.String())) {
		return nil
	}
	file := source.NewFile("", "", strings.ReplaceAll(text.String(), value.Hole, standIn))
	parsed, err := source.Parse(file)
	if err != nil && err.Limit != nil {
		s.Exceeded(err.Limit)
	}
	if !s.Require(err == nil && len(file.Text) == text.Len()) || parsed.Root == nil || !s.spend(4*parsed.Root.Weight()) {
		return nil
	}
	r := yamlReader{s, text, &document{decorated: isDecorated(file.Text)}}
	root := r.node(parsed.Root)
	root.marked = marked
	return root
}

type yamlReader struct {
	*Session
	text     value.Text
	document *document
}

func (r yamlReader) node(n *source.Node) *Data {
	if n.IsScalar() {
		return r.scalar(n)
	}
	d := &Data{kind: value.Array, document: r.document}
	if n.Style == source.Flow {
		d.style = flow
	}
	for _, item := range n.Items {
		d.items = append(d.items, r.node(item))
	}
	if n.Kind == source.Mapping {
		d.kind = value.Object
	}
	for _, pair := range n.Pairs {
		key := r.scalar(pair.Key)
		// Releases of yq differ on which value a merged key has.
		if key.flat() == "<<" || !key.text.Known() {
			return unknown(r.text)
		}
		d.keys, d.items = append(d.keys, key), append(d.items, r.node(pair.Value))
	}
	return d
}

func (r yamlReader) scalar(n *source.Node) *Data {
	var text value.Builder
	n.Runs(func(run string, at source.Span) {
		written := r.text.Slice(at.Start, at.End)
		if run != at.Text() {
			written = value.Written(strings.ReplaceAll(run, standIn, value.Hole), written.At())
		}
		text.Add(written)
	})
	d := &Data{kind: value.String, text: text.Text(), style: unquoted, document: r.document}
	switch written := n.Span.Text(); {
	case n.Style == source.Block && written[0] == '|':
		d.style = literalBlock
	case n.Style == source.Block || strings.Contains(written, "\n"):
		d.style = unprintable
	case n.Style == source.Quoted && written[0] == '"':
		d.style = doubleQuoted
	case n.Style == source.Quoted:
		d.style = singleQuoted
	case n.Kind == source.Null:
		d.kind = value.Null
	case n.Kind == source.Bool:
		d.kind = value.Bool
	case n.Kind == source.Number && plainNumber.MatchString(written):
		d.kind = value.Number
	case n.Kind == source.Number || written == standIn || mayBeNumber(written) && oddlyTyped.MatchString(written):
		d.kind = value.Unknown
	}
	return d
}

// AsJSON returns a value as it is once yq has turned it into JSON, where 3.10 is 3.1.
func (s *Session) AsJSON(d *Data) *Data {
	if s.measure(d); s.lost {
		return d
	}
	d = d.deepCopy()
	d.walk((*Data).forgetSpelling)
	return d
}

// AsPythonJSON is AsJSON for the yq that wraps jq. Its releases differ on whether a word
// such as "yes" is a string.
func (s *Session) AsPythonJSON(d *Data) *Data {
	d.walk(func(d *Data) {
		if d.style == unquoted && slices.Contains([]string{"yes", "no", "on", "off"}, strings.ToLower(d.flat())) {
			d.kind = value.Unknown
		}
	})
	return s.AsJSON(d)
}

func (d *Data) forgetSpelling() {
	spelled := d.flat()
	switch d.kind {
	case value.Null:
		spelled = "null"
	case value.Bool:
		spelled = strings.ToLower(spelled)
	case value.Number:
		if strings.Contains(spelled, ".") {
			spelled = strings.TrimSuffix(strings.TrimRight(spelled, "0"), ".")
		}
	case value.Unknown:
		d.text = value.UnknownText(d.text)
		spelled = value.Hole
	}
	if d.style = unstyled; spelled != d.flat() {
		d.text = value.Written(spelled, d.text.At())
	}
	for _, key := range d.keys {
		key.kind, key.style = value.String, unstyled
	}
}
