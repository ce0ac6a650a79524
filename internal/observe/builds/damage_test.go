package builds

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// A damaged file gives the same result from a fresh reader as from one that has seen it, and no panic.
func TestDamagedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	scraps := strings.Split("$|${|}|\"|'|\\|\n| |:|=|#|<<|[|]|{|- |!reset |*a|\x1a|\xff|é|%|/|\nFROM |\nONBUILD|\n    build: ", "|")
	var used Reader
	for _, e := range slices.Concat(stageExamples, projectExamples) {
		for range 100 {
			files := treeOf(e.files)
			names := slices.Sorted(maps.Keys(files))
			for range 3 {
				name := names[random.IntN(len(names))]
				text := files[name].Text
				at := random.IntN(len(text) + 1)
				files[name] = source.NewFile(name, name, text[:at]+scraps[random.IntN(len(scraps))]+text[min(len(text), at+random.IntN(6)):])
			}
			c := command(machine(files), e.runs[2*random.IntN(len(e.runs)/2)])
			used.Of(c)
			if fresh, again := summary(new(Reader).Of(c)), summary(used.Of(c)); fresh != again {
				t.Fatalf("%s: %s, and then %s", e.name, fresh, again)
			}
		}
	}
}
