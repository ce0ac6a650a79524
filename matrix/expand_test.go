package matrix

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

func numbers(n int) []Value {
	values := make([]Value, n)
	for i := range values {
		values[i] = Value{Kind: Number, Text: strconv.Itoa(i)}
	}
	return values
}

func TestTheCapCountsJobsAfterExcludes(t *testing.T) {
	m := Matrix{Axes: []Axis{{"a", numbers(17)}, {"b", numbers(16)}}}
	var tooMany *TooManyJobsError
	if _, err := Expand(m); !errors.As(err, &tooMany) || tooMany.Jobs.Int64() != 272 {
		t.Errorf("got %v, want 272 jobs", err)
	}
	m.Exclude = [][]Field{{{"a", Value{Kind: Number, Text: "3"}}}}
	if got, err := Expand(m); err != nil || len(got.Jobs) != 256 {
		t.Errorf("got %d jobs, %v", len(got.Jobs), err)
	}
	for i := range 25 {
		m.Axes = append(m.Axes, Axis{strconv.Itoa(i), numbers(10)})
	}
	if _, err := Expand(m); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestUnknownsDecideNothing(t *testing.T) {
	unknown := Value{Kind: Unknown}
	got, err := Expand(Matrix{
		Axes:    []Axis{{"a", numbers(1)}},
		Exclude: [][]Field{{{"a", unknown}}},
		Include: [][]Field{{{"a", unknown}, {"b", Value{Kind: String, Text: "x"}}}},
	})
	if err != nil || len(got.Jobs) != 2 || len(got.IdleExcludes) != 0 {
		t.Fatalf("got %+v, %v", got, err)
	}
	if !got.Jobs[0].Uncertain || !got.Jobs[1].Uncertain || got.Jobs[0].Cells[1].Value.Kind != Unknown {
		t.Errorf("got %+v", got.Jobs)
	}
}

func TestLongNamesAreCut(t *testing.T) {
	job := Job{Cells: []Cell{{Field: Field{"a", Value{Kind: String, Text: strings.Repeat("é", 300)}}}}}
	if got, want := job.Name("j"), "j ("+strings.Repeat("é", 94)+"..."; got != want {
		t.Errorf("got %q", got)
	}
}

// The naive expansion below shares no code with Expand: it flattens values to
// paths, and builds every combination as a map.

func leaves(path string, v Value, into map[string]Value) {
	for i, item := range v.Items {
		leaves(fmt.Sprint(path, "/", i), item, into)
	}
	for _, field := range v.Fields {
		leaves(path+"/"+strings.ToLower(field.Key), field.Value, into)
	}
	into[path] = v
}

func looselyEqual(a, b Value) bool {
	if a.Kind == String && b.Kind == String {
		return strings.EqualFold(a.Text, b.Text)
	}
	numeric := func(v Value) (float64, bool) {
		if v.Kind == Bool {
			return map[string]float64{"true": 1}[v.Text], true
		}
		n, err := strconv.ParseFloat(v.Text, 64)
		return n, v.Kind < List && (err == nil || v.Text == "")
	}
	x, xOK := numeric(a)
	y, yOK := numeric(b)
	return xOK && yOK && x == y
}

func naiveMatch(entry []Field, job map[string]Value, isAxis map[string]bool) bool {
	for _, field := range entry {
		key := strings.ToLower(field.Key)
		wanted, held := map[string]Value{}, map[string]Value{}
		leaves("", field.Value, wanted)
		leaves("", job[key], held)
		for path, leaf := range wanted {
			if isAxis[key] && leaf.Kind < List && !looselyEqual(leaf, held[path]) {
				return false
			}
		}
	}
	return true
}

func naive(m Matrix) []map[string]Value {
	isAxis := map[string]bool{}
	var jobs, kept, added []map[string]Value
	if len(m.Axes) > 0 {
		jobs = []map[string]Value{{}}
	}
	for _, axis := range m.Axes {
		isAxis[axis.Key] = true
		var longer []map[string]Value
		for _, job := range jobs {
			for _, v := range axis.Values {
				job = maps.Clone(job)
				job[axis.Key] = v
				longer = append(longer, job)
			}
		}
		jobs = longer
	}
	for _, job := range jobs {
		excluded := false
		for _, entry := range m.Exclude {
			excluded = excluded || naiveMatch(entry, job, isAxis)
		}
		if !excluded {
			kept = append(kept, job)
		}
	}
	for _, entry := range m.Include {
		own, matched := map[string]Value{}, false
		for _, field := range entry {
			own[strings.ToLower(field.Key)] = field.Value
		}
		for _, job := range kept {
			if naiveMatch(entry, job, isAxis) {
				matched = true
				for key, v := range own {
					if !isAxis[key] {
						job[key] = v
					}
				}
			}
		}
		if !matched {
			added = append(added, own)
		}
	}
	if len(kept)+len(added) == 0 {
		return []map[string]Value{{}}
	}
	return append(kept, added...)
}

func randomValue(r *rand.Rand, depth int) Value {
	scalars := []Value{
		{}, {Kind: Bool, Text: "true"}, {Kind: Bool, Text: "false"}, {Kind: Number, Text: "1"}, {Kind: Number, Text: "3.10"},
		{Kind: String}, {Kind: String, Text: "3.1"}, {Kind: String, Text: "3.10"}, {Kind: String, Text: "a"}, {Kind: String, Text: "A"},
	}
	switch n := r.IntN(len(scalars) + 3); {
	case n < len(scalars) || depth == 2:
		return scalars[n%len(scalars)]
	case n == len(scalars):
		return Value{Kind: List, Items: []Value{randomValue(r, depth+1), randomValue(r, depth+1)}[:r.IntN(3)]}
	}
	return Value{Kind: Object, Fields: randomEntry(r, []string{"p", "q"}, depth+1)}
}

func randomEntry(r *rand.Rand, keys []string, depth int) []Field {
	var entry []Field
	for _, i := range r.Perm(len(keys))[:1+r.IntN(len(keys))] {
		key := []string{keys[i], strings.ToUpper(keys[i])}[r.IntN(2)]
		entry = append(entry, Field{key, randomValue(r, depth)})
	}
	return entry
}

func TestExpandAgreesWithANaiveExpansion(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var m Matrix
		keys := []string{"a", "b", "c", "x"}
		for _, key := range keys[:r.IntN(4)] {
			m.Axes = append(m.Axes, Axis{key, []Value{randomValue(r, 0), randomValue(r, 0), randomValue(r, 0)}[r.IntN(3):]})
		}
		for range r.IntN(len(m.Axes) + 1) {
			m.Exclude = append(m.Exclude, randomEntry(r, keys[:len(m.Axes)], 0))
		}
		for range max(r.IntN(4), 1-len(m.Axes)) {
			m.Include = append(m.Include, randomEntry(r, keys, 0))
		}
		expansion, err := Expand(m)
		var got []map[string]Value
		for _, job := range expansion.Jobs {
			values := map[string]Value{}
			for _, cell := range job.Cells {
				values[strings.ToLower(cell.Key)] = cell.Value
			}
			got = append(got, values)
		}
		if want := naive(m); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%+v\n got %+v (%v)\nwant %+v", m, got, err, want)
		}
	}
}
