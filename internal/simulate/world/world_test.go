package world

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

func newMachine() *Machine {
	return &Machine{State: State{Disk: NewDisk(nil), Env: RunnerEnv}, Budget: limit.NewBudget(limit.Work)}
}

func TestTableIsAMapThatKeepsItsPast(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	tables, models := []Table[int]{{}}, []map[string]int{{}}
	for i := range 500 {
		from, name := random.IntN(len(tables)), fmt.Sprint(random.IntN(40))
		model := maps.Clone(models[from])
		model[name] = i
		tables, models = append(tables, tables[from].With(name, &i)), append(models, model)
	}
	for i, table := range tables {
		got := map[string]int{}
		for name, v := range table.All() {
			got[name] = *v
		}
		differing := Differing([]Table[int]{table, tables[i/2]})
		for name, v := range models[i] {
			if other, ok := models[i/2][name]; (!ok || other != v) && !slices.Contains(differing, name) {
				t.Fatalf("table %d differs in %s, but only %v are given", i, name, differing)
			}
		}
		if !maps.Equal(got, models[i]) {
			t.Fatalf("table %d is %v, not %v", i, got, models[i])
		}
	}
}

// Each way through the branches is also taken on a map. Under its guard, the disk must hold just what the map does.
func TestDiskUnderEachGuardIsThatWaysOwn(t *testing.T) {
	names := []string{"/tmp/a", "/tmp/b", "/tmp/d/a", "/tmp/d/b"}
	for seed := range uint64(100) {
		random, m, at := rand.New(rand.NewPCG(seed, 2)), newMachine(), &Site{}
		conditions := []*value.Condition{{}, {}}
		var ways [4]map[string]string
		for i := range ways {
			ways[i] = map[string]string{}
		}
		var change func(live []int, depth int)
		change = func(live []int, depth int) {
			name, text := names[random.IntN(len(names))], fmt.Sprintln(random.IntN(100))
			apply := func(map[string]string) {}
			switch choice := random.IntN(5); {
			case choice == 0 && depth < len(conditions):
				m.Fork(m.Arms(conditions[depth], 2), at, func(arm int) Status {
					change(slices.DeleteFunc(slices.Clone(live), func(way int) bool { return way>>depth&1 != arm }), depth+1)
					return Succeeded
				})
			case choice == 1:
				m.Remove("/tmp/d", at)
				apply = func(files map[string]string) {
					maps.DeleteFunc(files, func(own, _ string) bool { return strings.HasPrefix(own, "/tmp/d/") })
				}
			case choice == 2:
				m.Remove(name, at)
				apply = func(files map[string]string) { delete(files, name) }
			default:
				m.Write(name, value.Plain(text), at)
				apply = func(files map[string]string) { files[name] = text }
			}
			for _, way := range live {
				apply(ways[way])
			}
			m.Stat(name, at)
		}
		for range 80 {
			change([]int{0, 1, 2, 3}, 0)
		}
		for way, files := range ways {
			m.Guard = (*value.Guard)(nil).With(conditions[0], way&1).With(conditions[1], way>>1)
			for _, name := range names {
				want, exists := files[name]
				for _, f := range []File{m.Disk.Stat(name, m.Guard), m.Stat(name, at)} {
					if f.Lacking() == exists || exists && f.Content().String() != want {
						t.Fatalf("seed %d, way %d: %s is %q of kind %d, not %q", seed, way, name, f.Content(), f.Kind, want)
					}
				}
			}
		}
	}
}

func TestWhatAProgramWithNoModelMayDo(t *testing.T) {
	m, at := newMachine(), &Site{}
	m.Remove("/tmp/gone", at)
	for _, name := range []string{"given", "named", "other", "named.sh"} {
		m.Write("/tmp/"+name, value.Plain("x"), at)
	}
	before := m.Disk
	m.RanOpaque("/tmp", []value.Text{value.Plain("--file=given")}, `open("named"); run("named.sh")`, at)
	for name, known := range map[string]bool{"given": false, "named": false, "other": true, "named.sh": true} {
		if m.Stat("/tmp/"+name, at).Content().Known() != known || !before.Stat("/tmp/"+name, nil).Content().Known() {
			t.Errorf("%s should be known: %v", name, known)
		}
	}
	if before.Stat("/tmp/gone", nil).Kind != Absent || m.Stat("/tmp/gone", at).Kind != Unseen {
		t.Error("a removed file is absent, until a program may have made it")
	}
}

func TestPartlyKnownPaths(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		holds         bool
	}{
		{"/a/?.yaml", "/a/b/c.yaml", true}, {"/a/?.yaml", "/a/c.json", false}, {"?/bin", "/x/bin/kind", true},
		{"?/bin", "/x/binary", false}, {"/a/b", "/a/b/c", true}, {"/a/b", "/a/bc", false},
	} {
		if mayHold(strings.ReplaceAll(c.pattern, "?", value.Hole), c.name) != c.holds {
			t.Errorf("%+v", c)
		}
	}
}
