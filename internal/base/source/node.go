package source

import "strings"

// Kind is a node's type, as GitHub reads it.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Number
	String
	Sequence
	Mapping
)

// Style is how a node is written.
type Style uint8

// The styles. Block is | or > for a scalar, and one entry a line for a collection.
const (
	Plain Style = iota
	Quoted
	Block
	Flow
)

// Node is a YAML value. An alias is the very node that its anchor names. Methods
// accept a nil node, which stands for an absent one.
type Node struct {
	Kind  Kind
	Style Style
	// Span covers the whole node, with its quotes or brackets.
	Span Span
	// Text is a scalar's content; for a number, the digits as written.
	Text  string
	Items []*Node
	Pairs []Pair
	// Tag is such as "!reset". Only ParseForTool sets it.
	Tag string

	indent int32 // of a block scalar's content
	weight int32 // size with aliases expanded
	height int32
}

// Pair is one entry of a mapping.
type Pair struct{ Key, Value *Node }

// Document is a parsed YAML file. Root is nil where the file holds no value.
type Document struct {
	File     *File
	Root     *Node
	Comments []Span
}

// Is reports whether the node is present and of the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsScalar reports whether the node is present and not a collection.
func (n *Node) IsScalar() bool { return n != nil && n.Kind < Sequence }

// Pair returns the entry with the given key, ignoring case, or a zero Pair.
func (n *Node) Pair(key string) Pair {
	for _, pair := range n.Entries() {
		if len(pair.Key.Text) == len(key) && strings.EqualFold(pair.Key.Text, key) {
			return pair
		}
	}
	return Pair{}
}

// Get returns the value of a key, or nil.
func (n *Node) Get(key string) *Node { return n.Pair(key).Value }

// Entries returns a mapping's pairs, and none for any other node.
func (n *Node) Entries() []Pair {
	if n == nil {
		return nil
	}
	return n.Pairs
}

// List returns a sequence's items, and none for any other node.
func (n *Node) List() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// String returns a scalar's text, and "" for null or any other node.
func (n *Node) String() string {
	if n == nil || n.Kind == Null {
		return ""
	}
	return n.Text
}

// Inner returns the node's span inside any quotes.
func (n *Node) Inner() Span {
	if n.Style == Quoted {
		return n.Span.Sub(1, n.Span.Len()-1)
	}
	return n.Span
}

// Scalars calls visit for each scalar value below the node, in file order.
func (n *Node) Scalars(visit func(*Node)) {
	if n.IsScalar() {
		visit(n)
	}
	for _, item := range n.List() {
		item.Scalars(visit)
	}
	for _, pair := range n.Entries() {
		pair.Value.Scalars(visit)
	}
}

// Weight measures the node's size with aliases expanded, in nodes of some 32 bytes.
func (n *Node) Weight() int { return int(n.weight) }
