package rule

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// versionKey is a matrix key that holds Kubernetes versions.
type versionKey struct {
	path     string
	at       source.Span
	versions []string
}

// versionKeys finds a job's keys of Kubernetes versions.
func versionKeys(job *plan.Job) []*versionKey {
	var keys []*versionKey
	for _, leg := range job.Legs {
		leg.Matrix.Leaves(func(v value.Value) {
			path, text := v.Text.Key(), v.Text.String()
			if !images.IsKubernetesVersion(path, text) || len(keys) > 16 {
				return
			}
			i := slices.IndexFunc(keys, func(k *versionKey) bool { return strings.EqualFold(k.path, path) })
			if i < 0 {
				i, keys = len(keys), append(keys, &versionKey{path: path, at: keyPlace(job.Matrix, path, v)})
			}
			if !slices.Contains(keys[i].versions, text) {
				keys[i].versions = append(keys[i].versions, text)
			}
		})
	}
	return keys
}

// keyPlace returns where a key is written: its axis, or else its first value.
func keyPlace(m *plan.Matrix, path string, first value.Value) source.Span {
	root, _, _ := strings.Cut(path, ".")
	if axis := m.Axis(root); axis != nil {
		return axis.At
	}
	if at := first.Where(); m.Node.Span.Contains(at) {
		return at
	}
	return m.Key.Span
}

// feedsOf lists the tools that get a key's value, or that of its neighbours in one object.
func feedsOf(job *plan.Job, key *versionKey) []images.Feed {
	root, _, _ := strings.Cut(strings.ToLower(key.path), ".")
	var feeds []images.Feed
	for leg := range job.AllLegs() {
		for _, feed := range leg.Feeds {
			if own, _, _ := strings.Cut(strings.ToLower(feed.Key), "."); own == root {
				feeds = append(feeds, feed)
			}
		}
	}
	return feeds
}

func clustersOf(top *plan.Leg) []images.Cluster {
	var clusters []images.Cluster
	for leg := range top.All() {
		clusters = append(clusters, leg.Clusters...)
	}
	return clusters
}

// buildsNode reports whether a leg builds an image that may be a node image.
func buildsNode(leg *plan.Leg) bool {
	return slices.ContainsFunc(leg.Built, func(name string) bool { return knowledge.HasWord(name, "node", "kindnode") })
}
