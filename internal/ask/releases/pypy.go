package releases

import (
	"strings"
)

var pypyDownloads = list{
	name:    "the list of PyPy downloads",
	address: "https://downloads.python.org/pypy/versions.json",
	parse:   jsonList(readPyPyItem),
}

// searchPyPy reads pypy3.10, pypy-3.10, pypy-3.10-v7.3.x and pypy-3.10-nightly.
// Source: src/find-pypy.ts and src/install-pypy.ts of actions/setup-python, up to 7.0.0.
func searchPyPy(q question) search {
	// Other spellings then meant whatever the tool cache held.
	if q.release.before(2, 2) || q.release.before(4) && !strings.HasPrefix(q.version, "pypy-") {
		return search{}
	}
	words := strings.FieldsFunc(strings.TrimPrefix(q.version, "pypy"), func(r rune) bool { return r == '-' })
	python, own := versionRange{invalid: true}, "x"
	if len(words) > 0 && minorVersion().MatchString(words[0]) {
		python = parseRange(words[0])
	}
	if len(words) > 1 {
		own = pypySemver(words[1])
	}
	wanted := parseRange(own)
	if wanted.constraint == nil && own != "nightly" {
		python = wanted
	}
	has := anyEntry(func(e entry) bool {
		final, _, _ := strings.Cut(e.pypy, "-")
		return python.holdsEntry(e) && (e.pypy == own || wanted.holds(e.pypy) || q.allowsPrereleases() && wanted.holds(final))
	})
	system, arch := q.platform()
	switch {
	case system == linux && arch == "arm64":
		arch = "aarch64"
	case system == windows && arch == "x32":
		arch = "x86"
	}
	places := []place{{list: pypyDownloads, platforms: []string{platformName(system, arch)}, has: has}}
	if system == windows {
		// There the action takes a PyPy of either width from the tool cache.
		widths := []string{platformName(system, "x86"), platformName(system, "x64")}
		places = append(places, place{list: pypyDownloads, platforms: widths, has: has, doubtful: true})
	}
	return q.searchFor(python, places...)
}

func pypySemver(text string) string { return pythonPrerelease().ReplaceAllString(text, "$1-$2.$3") }

type pypyItem struct {
	PyPy   string `json:"pypy_version"`
	Python string `json:"python_version"`
	Files  []struct{ Platform, Arch string }
}

func readPyPyItem(item pypyItem) entry {
	if item.Python == "" {
		return entry{}
	}
	e := entry{version: threeNumbers(strings.TrimSpace(item.Python)), pypy: pypySemver(strings.TrimSpace(item.PyPy))}
	for _, file := range item.Files {
		e.platforms = append(e.platforms, platformName(strings.Replace(file.Platform, "win64", windows, 1), file.Arch))
	}
	return e
}
