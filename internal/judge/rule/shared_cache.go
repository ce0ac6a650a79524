package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/observe/writes"
	"github.com/matrixvet/matrixvet/internal/plan"
)

const sharedCacheJob = `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-latest, macos-latest]
  steps:
    - uses: actions/cache@v4
      with:
        path: .venv
        key: venv-`

var sharedCache = &Rule{
	ID: "shared-cache", Severity: Warning,
	Summary: "one cache key for jobs that build different files",
	Doc: "A cache of `actions/cache` or `actions/cache/save` is saved once, by the first job that ends. Every job " +
		"with the same key and the same paths then restores it. But these folders hold built files, which suit only " +
		"the system, the processor and the tool version that built them:\n\n" +
		"| folder | the tool whose version matters |\n" +
		"| --- | --- |\n" +
		"| `.venv`, `venv`, `virtualenvs`, `site-packages`, `.tox`, `.nox` | Python |\n" +
		"| `node_modules` | Node.js |\n" +
		"| `bundle`, as in `vendor/bundle` | Ruby |\n" +
		"| `target`, in a job that uses Cargo | Rust |\n" +
		"| `_build`, in a job that uses `erlef/setup-beam` | Elixir and Erlang |\n" +
		"| `build`, in a job that runs CMake, Meson or Ninja | none |\n\n" +
		"Go's build cache, ccache and folders of downloads are safe to share. The action keeps the caches of Windows " +
		"apart by itself, and a path that starts with `${{ github.workspace }}` differs on each system.\n\n" +
		"`hashFiles` is taken to give every job the same hash, unless an earlier step may have rewritten a file. A " +
		"key that holds a step's unknown output is left alone, and so is a step that only some of the jobs may get to.",
	Wrong: sharedCacheJob + "${{ hashFiles('uv.lock') }}",
	Right: sharedCacheJob + "${{ runner.os }}-${{ hashFiles('uv.lock') }}",
	run: func(p *pass) {
		type saver struct {
			leg *plan.Leg
			writes.Cache
		}
		first := map[slot]saver{}
		for leg := range p.Legs() {
			for _, cache := range leg.Writes.Caches {
				at, sure := slotOf(leg, cache.Slot+cache.Folder)
				earlier, taken := first[at]
				if !sure {
					continue
				} else if !taken {
					first[at] = saver{leg, cache}
				} else if d, differ := differenceOf(earlier.leg, leg, earlier.Cache, cache); differ {
					p.report(leg.Job, Finding{
						Span: cache.At, causes: placesOf(value.OfText(cache.Key)),
						Message: fmt.Sprintf("the jobs for %s and %s save %s under one cache key", d.one, d.other, quote(cache.Folder)),
						Effect:  "only the first job to end saves its files, and the others restore files that were not built for them",
						Advice:  "add " + d.remedy + " to the key, and to any restore-keys",
					}, earlier.leg, leg)
				}
			}
		}
	},
}

// difference is what makes two jobs build different files.
type difference struct{ one, other, remedy string }

func differenceOf(a, b *plan.Leg, ofA, ofB writes.Cache) (_ difference, differ bool) {
	versionA, _ := versionFor(a, ofA)
	versionB, key := versionFor(b, ofB)
	remedy := "the tool's version"
	if key != "" && b.Job.Caller == nil {
		remedy = "${{ matrix." + key + " }}"
	}
	for _, d := range []difference{
		{a.Machine.OS, b.Machine.OS, "${{ runner.os }}"},
		{a.Machine.Arch, b.Machine.Arch, "${{ runner.arch }}"},
		{versionA, versionB, remedy},
	} {
		if d.one != d.other && d.one != "" && d.other != "" {
			return d, true
		}
	}
	return difference{}, false
}

// versionFor returns the version of the tool that builds a cache's files, such as "Python 3.13",
// and the matrix key that gives it. It is "" where that is not known.
func versionFor(leg *plan.Leg, cache writes.Cache) (version, key string) {
	i := slices.IndexFunc(leg.Tools.Uses, func(use tools.Use) bool { return use.Tool == cache.Tool && use.Asked.Key() != "" })
	if i < 0 || !leg.Tools.Uses[i].Asked.Known() || leg.Tools.Uses[i].Asked.Len() == 0 {
		return cache.Version, ""
	}
	use := leg.Tools.Uses[i]
	return knowledge.Title(use.Tool) + " " + use.Asked.String(), use.Asked.Key()
}
