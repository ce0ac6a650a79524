package releases

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

var goDownloads = list{
	name:    "the list of Go downloads",
	address: "https://go.dev/dl/?mode=json&include=all",
	parse:   jsonList(readGoItem),
}

var (
	goSystems       = map[string]string{windows: "windows"}
	goArchitectures = map[string]string{"x64": "amd64", "x32": "386", "arm": "armv6l"}
)

// searchGo follows src/installer.ts, src/main.ts and src/system.ts of actions/setup-go, up to 7.0.0.
func searchGo(q question) search {
	// These read no list but the runner's tool cache.
	if q.release.before(2, 1) {
		return search{}
	}
	if q.release.before(3, 3) {
		q.architecture = ""
	}
	system, arch := q.platform()
	wanted := parseRange(q.version)
	if (q.version == "stable" || q.version == "oldstable") && !q.release.before(3, 5) {
		wanted = parseRange("*")
	}
	places := []place{stableInManifest("go", system, arch, wanted)}
	if !hasDeadFallback(q.release) {
		platform := platformName(renamed(system, goSystems), renamed(arch, goArchitectures))
		places = append(places, place{list: goDownloads, platforms: []string{platform}, has: anyEntry(wanted.holdsEntry)})
	}
	return q.searchFor(wanted, places...)
}

// hasDeadFallback reports whether a release of setup-go downloads what GitHub's list
// lacks from storage.googleapis.com, which now refuses. Three lines were mended.
func hasDeadFallback(r release) bool {
	return r.before(4, 3) || !r.before(5) && r.before(5, 6) || !r.before(6) && r.before(6, 1)
}

type goItem struct {
	Version string
	Files   []struct{ OS, Arch string }
}

var goVersion = regex.Lazy(`^go(\d+(?:\.\d+){0,2})(?:(beta|rc)(\d+))?$`)

// readGoItem turns go1.20 into 1.20.0, and go1.21rc2 into 1.21.0-rc.2.
func readGoItem(item goItem) entry {
	e := entry{version: item.Version}
	if parts := goVersion().FindStringSubmatch(item.Version); parts != nil {
		e.version = threeNumbers(parts[1])
		if parts[2] != "" {
			e.version += "-" + parts[2] + "." + parts[3]
		}
		for _, file := range item.Files {
			e.platforms = append(e.platforms, platformName(file.OS, file.Arch))
		}
	}
	return e
}

// threeNumbers fills a version such as 1.20 up with zeros.
func threeNumbers(numbers string) string {
	return numbers + strings.Repeat(".0", max(0, 2-strings.Count(numbers, ".")))
}
