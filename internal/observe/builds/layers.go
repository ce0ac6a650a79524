package builds

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// document is one Compose file, as one project reads it.
type document struct {
	*reading
	// text is what was parsed, with its origins.
	text value.Text
	// dir is where its relative paths start.
	dir string
	env world.Env
}

type parsedYAML struct {
	root *source.Node
	err  *source.Error
}

func parseYAML(text value.Text) parsedYAML {
	parsed, err := source.ParseForTool(source.NewFile("", "", text.String()))
	if err != nil {
		return parsedYAML{err: err}
	}
	return parsedYAML{root: parsed.Root}
}

// layer is what one file says of one thing.
type layer struct {
	*source.Node
	in *document
}

// written returns a scalar before its variables are replaced.
func (l layer) written() value.Text {
	var b value.Builder
	if l.IsScalar() && !l.Is(source.Null) {
		l.Runs(func(run string, at source.Span) {
			if piece := l.in.text.Slice(at.Start, at.End); piece.String() == run {
				b.Add(piece)
			} else {
				b.AddString(run)
			}
		})
	}
	return b.Text()
}

// text returns a scalar with its variables replaced. It is empty for anything else.
func (l layer) text() value.Text {
	if l.Node == nil {
		return value.Text{}
	}
	return (&substitution{reading: l.in.reading, env: l.in.env}).apply(l.written())
}

// entries returns a mapping's pairs, and then those that it takes from others with <<.
func (l layer) entries() []source.Pair {
	merge := slices.IndexFunc(l.Entries(), func(pair source.Pair) bool { return pair.Key.Text == "<<" })
	if l.Node == nil || !l.in.spend(len(l.Pairs)/32) || merge < 0 {
		return l.Entries()
	}
	pairs, merged := slices.Delete(slices.Clone(l.Pairs), merge, merge+1), l.Pairs[merge].Value
	seen := map[string]bool{}
	for _, other := range append([]*source.Node{merged}, merged.Items...) {
		pairs = append(pairs, layer{other, l.in}.entries()...)
	}
	l.in.spend(len(pairs) / 8)
	return slices.DeleteFunc(pairs, func(pair source.Pair) bool {
		again := seen[pair.Key.Text]
		seen[pair.Key.Text] = true
		return again
	})
}

// layers is what several files say of one thing. A later one adds to, or replaces, the earlier ones.
type layers []layer

// with adds a layer, and applies its !reset or !override.
func (ls layers) with(l layer) layers {
	switch l.Tag {
	case "!reset":
		return nil
	case "!override":
		return layers{l}
	}
	return append(slices.Clip(ls), l)
}

// get returns the layers of a key.
func (ls layers) get(key string) (found layers) {
	for _, l := range ls {
		for _, pair := range l.entries() {
			if pair.Key.Text == key && (!pair.Value.Is(source.Null) || pair.Value.Tag != "") {
				found = found.with(layer{pair.Value, l.in})
			}
		}
	}
	return found
}

// top returns the layer that wins, or one with no node.
func (ls layers) top() layer {
	if len(ls) == 0 {
		return layer{}
	}
	return ls[len(ls)-1]
}

// text returns the scalar of a key.
func (ls layers) text(key string) value.Text { return ls.get(key).top().text() }

// list returns the items of all layers. A scalar counts as a list of one.
func (ls layers) list() (all layers) {
	for _, l := range ls {
		if l.IsScalar() {
			all = append(all, l)
		}
		for _, item := range l.Items {
			all = append(all, layer{item, l.in})
		}
	}
	return all
}

// texts returns the scalars of a list.
func (ls layers) texts() (all []value.Text) {
	for _, item := range ls.list() {
		all = append(all, item.text())
	}
	return all
}

// pairs returns a mapping, or a list of NAME=VALUE, as such a list. A key with no value has no = either.
func (ls layers) pairs() (all []value.Text) {
	for _, l := range ls {
		all = append(all, layers{l}.texts()...)
		for _, pair := range l.entries() {
			name := layer{pair.Key, l.in}.written()
			switch {
			case pair.Value.Tag == "!reset":
				all = slices.DeleteFunc(all, func(t value.Text) bool {
					own, _, _ := t.Cut("=")
					return own.String() == name.String()
				})
			case pair.Value.Is(source.Null):
				all = append(all, name)
			default:
				all = append(all, value.Concat(name, value.Plain("="), layer{pair.Value, l.in}.text()))
			}
		}
	}
	return all
}
