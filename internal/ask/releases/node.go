package releases

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

var nodeDownloads = list{
	name:    "the list of Node.js downloads",
	address: "https://nodejs.org/dist/index.json",
	parse:   jsonList(readNodeItem),
}

// otherNodeBuilds matches the versions that come from lists of their own.
var otherNodeBuilds = regex.Lazy(`nightly|v8-canary|rc`)

// searchNode follows src/main.ts and src/distributions of actions/setup-node, up to 7.0.0.
func searchNode(q question) search {
	if otherNodeBuilds().MatchString(q.version) {
		return search{}
	}
	if q.release.before(2, 1, 3) {
		q.architecture = ""
	}
	system, arch := q.platform()
	if arch == "arm" {
		arch = "armv7l"
	}
	if alias, ok := strings.CutPrefix(q.version, "lts/"); ok && !q.release.before(2, 2) {
		resolve := func(entries []entry) string { return ltsMajor(strings.ToLower(alias), entries) }
		return search{places: []place{{list: manifest("node")}}, resolve: resolve}
	}
	downloads := place{list: nodeDownloads, platforms: nodeFiles(system, arch)}
	if slices.Contains([]string{"current", "latest", "node"}, q.version) && !q.release.before(3, 3) {
		downloads.has = func(offered []entry) bool { return len(offered) > 0 }
		return search{places: []place{downloads}}
	}
	wanted := parseRange(q.version)
	downloads.has = anyEntry(wanted.holdsEntry)
	return q.searchFor(wanted, stableInManifest("node", system, arch, wanted), downloads)
}

// nodeFiles returns what nodejs.org calls the builds that setup-node looks for.
func nodeFiles(system, arch string) []string {
	switch {
	case system == macOS:
		return []string{"osx-" + arch + "-tar"}
	case system == windows && arch == "arm64":
		return []string{"win-arm64-zip"}
	case system == windows:
		return []string{"win-" + arch + "-exe"}
	}
	return []string{"linux-" + arch}
}

// ltsMajor reads "*", "-1" or a line's name off GitHub's list, where the newest is first.
func ltsMajor(alias string, entries []entry) string {
	back, _ := strconv.Atoi(alias)
	var lines []string
	for _, e := range entries {
		if e.lts == "" || e.prerelease || slices.Contains(lines, e.lts) {
			continue
		}
		if alias == "*" || alias == e.lts || back < 0 && -back == len(lines) {
			major, _, _ := strings.Cut(e.version, ".")
			if plainVersion().MatchString(major) {
				return major
			}
		}
		lines = append(lines, e.lts)
	}
	return ""
}

type nodeItem struct {
	Version string
	Files   []string
}

func readNodeItem(item nodeItem) entry {
	return entry{version: strings.TrimPrefix(item.Version, "v"), platforms: item.Files}
}
