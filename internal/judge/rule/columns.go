package rule

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// column is a key of the include entries that is no axis. It holds the key's values as
// an axis would, so that a rule can judge both alike.
type column struct {
	plan.Axis
	// For each value: the index of its entry, where its key is written, and its node.
	entries []int
	keys    []source.Span
	nodes   []*source.Node
}

// columnsOf lists the columns of the include entries that are written out, in file order.
func columnsOf(m *plan.Matrix) (columns []*column) {
	byKey := map[string]*column{}
	for i, entry := range m.Include {
		written := map[string]source.Pair{}
		for _, pair := range m.EntryNode("include", entry).Entries() {
			written[pair.Key.Text] = pair
		}
		for _, field := range extrasOf(m, entry) {
			pair, key := written[field.Key], strings.ToLower(field.Key)
			if pair.Key == nil {
				continue
			}
			c := byKey[key]
			if c == nil {
				c = &column{Axis: plan.Axis{Key: field.Key, At: pair.Key.Inner()}}
				byKey[key], columns = c, append(columns, c)
			}
			c.Values, c.entries = append(c.Values, field.Value), append(c.entries, i)
			c.keys, c.nodes = append(c.keys, pair.Key.Inner()), append(c.nodes, pair.Value)
		}
	}
	return columns
}

// legsOfEntry returns the legs that an include entry makes or extends.
func legsOfEntry(job *plan.Job, entry int) (legs []*plan.Leg) {
	for _, leg := range job.Legs {
		for _, cell := range leg.Combination.Cells {
			if cell.Included && cell.Entry == entry {
				legs = append(legs, leg)
				break
			}
		}
	}
	return legs
}

// readsWithActions lists where a job, or a local action that it uses, reads the matrix.
func readsWithActions(job *plan.Job) []plan.Read {
	reads, seen := slices.Clip(job.Reads()), map[*source.Node]bool{}
	for _, leg := range job.Legs {
		for _, action := range leg.Composites {
			if !seen[action] {
				seen[action], reads = true, append(reads, job.ReadsIn(action)...)
			}
		}
	}
	return reads
}

// includeReaders gives each job with include entries the reads that those entries
// serve. Through an anchor, one list may serve several jobs.
func (p *pass) includeReaders() map[*plan.Job][]plan.Read {
	jobs := slices.DeleteFunc(p.matrices(), func(j *plan.Job) bool { return j.Matrix.Node.Get("include") == nil })
	byList := map[*source.Node][]plan.Read{}
	for _, job := range jobs {
		list := job.Matrix.Node.Get("include")
		byList[list] = append(byList[list], readsWithActions(job)...)
	}
	readers := map[*plan.Job][]plan.Read{}
	for _, job := range jobs {
		readers[job] = byList[job.Matrix.Node.Get("include")]
	}
	return readers
}

func isRead(reads []plan.Read, key string) bool {
	return slices.ContainsFunc(reads, func(r plan.Read) bool { return r.Touches(key) })
}

// isUsed reports whether a key is read for more than a name.
func isUsed(reads []plan.Read, key string) bool {
	return slices.ContainsFunc(reads, func(r plan.Read) bool { return !r.IsLabel() && r.Touches(key) })
}

func has(entry value.Value, key string) bool {
	_, ok := entry.Lookup(key)
	return ok
}
