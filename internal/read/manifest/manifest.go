// Package manifest reads which versions of a language a project promises to work with.
package manifest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// No real manifest comes near these, and the work on a promise grows faster than its size.
const (
	mostStatements = 100
	longestPromise = 500
)

// Read returns the promises of the manifests in one folder, and the places of those that cannot be understood.
func Read(r *repo.Repo, dir string) (promises []Promise, unclear []source.Span) {
	entries := r.List(dir)
	for _, language := range knowledge.Languages {
		var own []Promise
		for _, m := range language.Manifests {
			for _, entry := range entries {
				if !doublestar.MatchUnvalidated(m.File, entry.Name()) {
					continue
				}
				file, err := r.File(path.Join(dir, entry.Name()))
				if err != nil {
					continue
				}
				texts, err := statements(file, m)
				if err != nil && !slices.Contains(unclear, file.Line(1)) {
					unclear = append(unclear, file.Line(1))
				}
				for _, text := range texts {
					promise, understood := newPromise(language, m.Notation, text)
					if !understood {
						unclear = append(unclear, text.At())
					} else if promise.Lowest != "" {
						own = append(own, promise)
					}
				}
			}
		}
		promises = append(promises, withoutRefused(own)...)
	}
	return promises, unclear
}

// withoutRefused drops a classifier that was left behind: the installer goes by the range.
func withoutRefused(promises []Promise) []Promise {
	return slices.DeleteFunc(slices.Clone(promises), func(p Promise) bool {
		refuses := func(other Promise) bool { return other.notation != knowledge.OneSeries && !other.Admits(p.Lowest) }
		return p.notation == knowledge.OneSeries && slices.ContainsFunc(promises, refuses)
	})
}

func statements(file *source.File, m knowledge.Manifest) ([]value.Text, error) {
	switch {
	case len(file.Saved) > limit.FileSize.Max:
		return nil, limit.FileSize
	case m.Pattern != "":
		return matches(file, m.Pattern), nil
	case path.Ext(file.Path) == ".json":
		return jsonString(file, m.Key)
	}
	return tomlString(file, m.Key)
}

// matches leaves out what stands in a comment.
func matches(file *source.File, pattern string) (texts []value.Text) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatchIndex(file.Text, mostStatements) {
		at := source.Span{File: file, Start: match[2], End: match[3]}
		if !strings.Contains(at.Before(), "#") {
			texts = append(texts, value.Written(at.Text(), at))
		}
	}
	return texts
}

func jsonString(file *source.File, key string) ([]value.Text, error) {
	v, err := value.FromJSON(value.OfFile(file))
	for part := range strings.SplitSeq(key, ".") {
		v = v.Get(part)
	}
	if err != nil || v.Kind != value.String || v.Text.Len() == 0 {
		return nil, err
	}
	return []value.Text{v.Text}, nil
}

func tomlString(file *source.File, key string) ([]value.Text, error) {
	var parser unstable.Parser
	parser.Reset([]byte(file.Text))
	table := ""
	for parser.NextExpression() {
		node := parser.Expression()
		var parts []string
		for keys := node.Key(); keys.Next(); {
			parts = append(parts, string(keys.Node().Data))
		}
		name := strings.Join(parts, ".")
		if node.Kind != unstable.KeyValue {
			table = name + "."
		} else if v := node.Value(); table+name == key && v.Kind == unstable.String {
			at := source.Span{File: file, Start: int(v.Raw.Offset), End: int(v.Raw.Offset + v.Raw.Length)}
			return []value.Text{value.Written(string(v.Data), at)}, nil
		}
	}
	return nil, parser.Error()
}
