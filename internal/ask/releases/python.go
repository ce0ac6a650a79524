package releases

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
)

var (
	freeThreadedVersion = regex.Lazy(`^(\d+\.\d+(?:\.\d+)?)t$|^(\d+\.\d+)t(-dev)$`)
	devVersion          = regex.Lazy(`^(\d+\.\d+)-dev$`)
	minorVersion        = regex.Lazy(`^\d+\.\d+$`)
	pythonPrerelease    = regex.Lazy(`(\d+\.\d+\.\d+)(a|b|rc)(\d*)`)
)

// searchPython follows src/find-python.ts and src/install-python.ts of actions/setup-python, up to 7.0.0,
// and the copy of @actions/tool-cache in its dist.
func searchPython(q question) search {
	switch lower := strings.ToLower(q.version); {
	// Version 1 reads the tool cache only, and a container's system is not known.
	case q.release.before(2), q.inContainer, strings.HasPrefix(lower, "graalpy"):
		return search{}
	case strings.HasPrefix(lower, "pypy"):
		return searchPyPy(q)
	}
	system, arch := q.platform()
	text := q.version
	if !q.release.before(5, 5) {
		text = freeThreadedVersion().ReplaceAllString(text, "$1$2$3")
		if text != q.version || q.freeThreaded {
			arch += "-freethreaded"
		}
	}
	switch series, isDev := strings.CutSuffix(text, "-dev"); {
	case isDev && q.release.before(4):
		text = ">= " + series + ".0-a0"
	case devVersion().MatchString(text), minorVersion().MatchString(text) && q.allowsPrereleases():
		text = "~" + series + ".0-0"
	}
	wanted := parseRange(pythonPrerelease().ReplaceAllString(text, "$1-$2$3"))
	platforms := []string{platformName(system, arch)}
	if system == linux {
		ubuntu := runner.UbuntuRelease([]string{q.label})
		if ubuntu == "" {
			return search{}
		}
		platforms = append(platforms, platformName(system+ubuntu, arch))
	}
	return q.searchFor(wanted, place{list: manifest("python"), platforms: platforms, has: anyEntry(wanted.holdsEntry)})
}

func (q question) allowsPrereleases() bool { return q.prereleases && !q.release.before(4, 6) }
