package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// ignoredByKind reports a key of Kubernetes versions that never reaches kind.
// It leaves out the keys that another finding explains.
func (p *pass) ignoredByKind(job *plan.Job, explained map[string]bool) {
	if job.Matrix == nil {
		return
	}
	keys := slices.DeleteFunc(versionKeys(job), func(k *versionKey) bool { return len(k.versions) < 2 })
	if len(keys) == 0 {
		return
	}
	cluster, legs := commonCluster(job)
	key := keys[0]
	if len(shown(valuesAt(legs, key.path))) < 2 || explained[strings.ToLower(key.path)] {
		return
	}
	image := cluster.Image.String()
	if image == "" {
		image = "kind's default image"
	}
	f := Finding{
		Span: key.at, Value: job.ID + " " + key.path, Related: []Related{{"the cluster is started", cluster.At}},
		Message: fmt.Sprintf("%s lists %s, but every job starts %s",
			key.path, Count(len(key.versions), "Kubernetes version"), image),
		Effect: "the value never reaches kind, so one version is tested under the names " + List(key.versions),
		Advice: "pass it as kind's --image, or as the action's image input (node_image for helm/kind-action)",
	}
	if feeds := feedsOf(job, key); len(feeds) > 0 {
		f.Severity, f.Effect = Notice, fmt.Sprintf("the value goes to %s, but not to kind", feeds[0].Tool)
	} else {
		f.explains = keyIneffective.of(job, key.path)
	}
	p.report(job, f, legs...)
}

// commonCluster returns the legs that start a cluster, if all start the same known one.
func commonCluster(job *plan.Job) (first images.Cluster, legs []*plan.Leg) {
	common := ""
	for _, top := range job.Legs {
		var started []string
		for _, cluster := range clustersOf(top) {
			// Each release of kind has its own default.
			defaults := cluster.Image.Len() == 0
			varies := !cluster.Image.Known() || cluster.Image.Key() != "" || cluster.Image.Assumed()
			if varies || defaults && variesKind(top, cluster) {
				return first, nil
			}
			started = append(started, cluster.Image.String())
			if legs == nil {
				first = cluster
			}
		}
		for leg := range top.All() {
			other := func(p images.Pull) bool {
				return p.Route == images.Commented || p.Route == images.Handed && p.Ref.Key() != ""
			}
			if slices.ContainsFunc(leg.Pulls, other) || buildsNode(leg) {
				return first, nil
			}
		}
		if started == nil {
			continue
		}
		if legs != nil && strings.Join(started, " ") != common {
			return first, nil
		}
		common, legs = strings.Join(started, " "), append(legs, top)
	}
	return first, legs
}

func variesKind(leg *plan.Leg, cluster images.Cluster) bool {
	namesKind := func(f images.Feed) bool { return knowledge.HasWord(f.Key, "kind", "kindversion") }
	return cluster.Kind.Key() != "" || slices.ContainsFunc(leg.Feeds, namesKind)
}

func valuesAt(legs []*plan.Leg, path string) []value.Value {
	values := make([]value.Value, len(legs))
	for i, leg := range legs {
		values[i] = leg.Value(path)
	}
	return values
}
