package source

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

// Parse reads a file as one YAML document, as GitHub does.
func Parse(file *File) (*Document, *Error) { return parseDocument(file, false) }

// ParseForTool reads a YAML document of another program than GitHub. Its keys may
// differ only by case, and its nodes keep any tag.
func ParseForTool(file *File) (*Document, *Error) { return parseDocument(file, true) }

func parseDocument(file *File, forTool bool) (*Document, *Error) {
	if len(file.Saved) > limit.FileSize.Max {
		return nil, limitError(Span{File: file}, limit.FileSize)
	}
	if !utf8.ValidString(file.Text) || strings.IndexByte(file.Text, 0) >= 0 {
		at := strings.IndexFunc(file.Text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return nil, &Error{Span: Span{file, at, at}, Message: "the file is not UTF-8 text; save it as UTF-8"}
	}
	o, failure := newOutline(file)
	if failure != nil {
		return nil, failure
	}
	t, failure := tokenize(o)
	if failure != nil {
		return nil, failure
	}
	if failure := t.secondColon(); failure != nil {
		return nil, cmp.Or(t.bracketFault(), failure)
	}
	if failure := t.negationAsTag(); failure != nil && !forTool {
		return nil, failure
	}
	// goccy's own check for duplicate keys respects case; GitHub's does not.
	parsed, err := parser.Parse(t.list, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		var located yaml.Error
		if errors.As(err, &located) {
			return nil, t.explain(located.GetMessage(), located.GetToken())
		}
		return nil, t.explain(err.Error(), nil)
	}
	b := builder{tokens: t, anchors: map[string]*Node{}, forTool: forTool}
	doc := &Document{File: file, Comments: t.comments}
	for _, part := range parsed.Docs {
		if _, directive := part.Body.(*ast.DirectiveNode); directive || part.Body == nil {
			continue
		}
		root := b.node(part.Body, Span{File: file})
		if doc.Root != nil {
			b.fail(root.Span.FirstLine(), "a second YAML document starts here; a file may hold only one")
		}
		doc.Root = root
	}
	if b.err != nil {
		return nil, b.err
	}
	return doc, nil
}

// builder converts goccy's tree to ours, and keeps the first fault it meets.
type builder struct {
	*tokens
	anchors map[string]*Node
	err     *Error
	forTool bool
}

func (b *builder) fail(at Span, message string) {
	if b.err == nil {
		b.err = &Error{Span: at, Message: message}
	}
}

// node converts n. A value that is left out is placed at the end of after.
func (b *builder) node(n ast.Node, after Span) *Node {
	switch n := n.(type) {
	case *ast.MappingNode:
		return b.mapping(n)
	case *ast.MappingValueNode:
		return b.mapping(&ast.MappingNode{Values: []*ast.MappingValueNode{n}})
	case *ast.SequenceNode:
		return b.sequence(n)
	case *ast.MappingKeyNode:
		return b.node(n.Value, after)
	case *ast.AnchorNode:
		name := b.span(n.Name.GetToken())
		target := b.node(n.Value, name)
		b.anchors[name.Text()] = target
		return target
	case *ast.AliasNode:
		name := b.span(n.Value.GetToken())
		if target := b.anchors[name.Text()]; target != nil {
			return target
		}
		b.fail(name, fmt.Sprintf("no anchor &%s comes before this alias; a value that starts with * must be in quotes", name.Text()))
	case *ast.TagNode:
		return b.tagged(n)
	case nil:
	default:
		if tk := n.GetToken(); tk != nil && tk.Type != token.ImplicitNullType && b.list[b.index(tk)] == tk {
			return b.scalar(b.places[b.index(tk)])
		}
	}
	return &Node{Span: Span{b.file, after.End, after.End}, weight: 1}
}

func (b *builder) scalar(place liftedScalar) *Node {
	n := &Node{Kind: String, Span: Span{b.file, place.start, place.end}, indent: int32(place.indent)}
	switch written := n.Span.Text(); {
	case place.indent > 0:
		n.Style = Block
	case len(written) > 1 && (written[0] == '"' || written[0] == '\''):
		n.Style = Quoted
	}
	if bad := n.decode(); bad.File != nil {
		b.fail(bad, `this backslash starts no escape that YAML knows; write \\ or use single quotes`)
	}
	if n.Style == Plain {
		n.Kind = plainKind(n.Text)
	}
	n.weight = int32(1 + len(n.Text)/32)
	return n
}

func (b *builder) tagged(n *ast.TagNode) *Node {
	tag := b.span(n.Start)
	inner := b.node(n.Value, tag)
	if b.forTool && !strings.HasPrefix(tag.Text(), "!!") {
		inner.Tag = tag.Text()
		return inner
	}
	if !inner.IsScalar() {
		return inner
	}
	switch tag.Text() {
	case "!!str":
		inner.Kind = String
	case "!!int", "!!float", "!!bool", "!!null":
		inner.Kind = plainKind(inner.Text)
	default:
		b.fail(tag, readAsTag(tag))
	}
	return inner
}

func (b *builder) sequence(n *ast.SequenceNode) *Node {
	list := &Node{Kind: Sequence, Style: Block, Span: b.span(n.Start), Items: make([]*Node, 0, len(n.Values))}
	for i, value := range n.Values {
		after := list.Span
		if i < len(n.Entries) && n.Entries[i].Start != nil {
			after = b.span(n.Entries[i].Start)
		}
		item := b.node(value, after)
		list.Items = append(list.Items, item)
		b.adopt(list, item)
	}
	if n.IsFlowStyle && n.End != nil {
		list.Style, list.Span.End = Flow, b.span(n.End).End
	}
	return list
}

func (b *builder) mapping(n *ast.MappingNode) *Node {
	m := &Node{Kind: Mapping, Style: Block, Span: Span{File: b.file}, Pairs: make([]Pair, 0, len(n.Values))}
	if len(n.Values) > limit.Keys.Max && b.err == nil {
		b.err = limitError(b.span(n.Start), limit.Keys)
	}
	for i, entry := range n.Values {
		key := b.node(entry.Key, m.Span)
		if i == 0 {
			m.Span = key.Span
		}
		if b.err != nil {
			break
		}
		if !key.IsScalar() {
			b.fail(key.Span.FirstLine(), "a key must be a plain value, not a list or a mapping")
		} else if first := m.Pair(key.Text).Key; first != nil && (!b.forTool || first.Text == key.Text) {
			b.fail(key.Span, fmt.Sprintf("the key %q is already set on line %d", key.Text, first.Span.Line()))
		}
		value := b.node(entry.Value, key.Span)
		m.Pairs = append(m.Pairs, Pair{key, value})
		b.adopt(m, key)
		b.adopt(m, value)
	}
	if n.IsFlowStyle && n.Start != nil && n.End != nil && b.span(n.Start).Text() == "{" {
		m.Style, m.Span = Flow, Span{b.file, b.span(n.Start).Start, b.span(n.End).End}
	}
	return m
}

// adopt extends parent over child, and bounds what aliases can multiply.
func (b *builder) adopt(parent, child *Node) {
	parent.Span.End = max(parent.Span.End, child.Span.End)
	parent.weight = min(parent.weight+child.weight+1, 1<<24)
	parent.height = max(parent.height, child.height+1)
	switch {
	case b.err != nil:
	case int(parent.weight) > 2*limit.Aliases.Max:
		b.err = limitError(parent.Span.FirstLine(), limit.Aliases)
	case int(parent.height) > limit.Nesting.Max:
		b.err = limitError(parent.Span.FirstLine(), limit.Nesting)
	}
}
