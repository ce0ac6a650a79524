package releases

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/version"
)

var (
	// rubyFiles are the values that make the action read the version from a file.
	rubyFiles = []string{"default", ".ruby-version", ".tool-versions", "mise.toml"}
	// rubyHeads are the builds of unreleased code, which must be named in full.
	rubyHeads  = []string{"head", "debug", "mingw", "mswin", "ucrt", "asan", "asan-release"}
	stableRuby = regexp.MustCompile(`^\d+(\.\d+)*$`)
)

// searchRuby reads the lists inside the action itself, so its release must be known.
func searchRuby(q question) search {
	// In a container, the action may take the runner for a self-hosted one.
	if !q.isFamiliar() || q.release.before(1, 100) || q.inContainer || slices.Contains(rubyFiles, q.version) {
		return search{}
	}
	engine, wanted := "ruby", q.version
	if first := wanted[0]; (first < '0' || first > '9') && !slices.Contains(rubyHeads, wanted) {
		engine, wanted, _ = strings.Cut(wanted, "-")
	}
	q.architecture = ""
	system, arch := q.platform()
	p := place{list: rubyList(q.release, "ruby-builder-versions.json", parseRubyBuilder), platforms: []string{engine}}
	if system == windows && engine == "ruby" {
		// Until then the list named no architectures.
		if q.release.before(1, 235) {
			return search{}
		}
		p = place{list: rubyList(q.release, "windows-versions.json", parseRubyWindows), platforms: []string{arch}}
	}
	p.has = func(offered []entry) bool {
		picked := pickRuby(wanted, offered)
		return picked != "" && !rubyRefuses(engine, picked, system, arch)
	}
	return search{places: []place{p}}
}

// pickRuby takes the last version that starts with the text, and a stable one if it can.
func pickRuby(wanted string, offered []entry) string {
	var stable, other string
	for _, e := range offered {
		switch {
		case e.version == wanted:
			return wanted
		case !strings.HasPrefix(e.version, wanted) || slices.Contains(rubyHeads, e.version):
		case stableRuby.MatchString(e.version):
			stable = e.version
		default:
			other = e.version
		}
	}
	if stable != "" {
		return stable
	}
	return other
}

// rubyRefuses holds the combinations that the action turns down although they are listed.
func rubyRefuses(engine, picked, system, arch string) bool {
	v, isNumbered := version.Parse(picked)
	switch engine {
	case "ruby":
		return system == macOS && arch == "arm64" && isNumbered && !v.AtLeast(2, 6)
	case "truffleruby":
		return system == windows || system == macOS && arch == "x64" && (!isNumbered || v.AtLeast(34))
	}
	return false
}

func rubyList(r release, file string, parse func([]byte) ([]entry, error)) list {
	return list{
		name:    file + " of ruby/setup-ruby@" + string(r),
		address: "https://raw.githubusercontent.com/ruby/setup-ruby/" + string(r) + "/" + file,
		parse:   parse,
	}
}

// parseRubyBuilder reads each engine's versions, oldest first. They are built for
// every platform, so the engine takes the platform's place.
func parseRubyBuilder(body []byte) (entries []entry, err error) {
	var engines map[string][]string
	if err := json.Unmarshal(body, &engines); err != nil || len(engines) > 0 && len(engines["ruby"]) == 0 {
		return nil, errMalformed
	}
	for _, engine := range slices.Sorted(maps.Keys(engines)) {
		for _, text := range engines[engine] {
			entries = append(entries, entry{version: text, platforms: []string{engine}})
		}
	}
	return entries, nil
}

func parseRubyWindows(body []byte) (entries []entry, err error) {
	var addresses map[string]map[string]string
	if err := json.Unmarshal(body, &addresses); err != nil {
		return nil, err
	}
	for _, text := range slices.Sorted(maps.Keys(addresses)) {
		entries = append(entries, entry{version: text, platforms: slices.Collect(maps.Keys(addresses[text]))})
	}
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e entry) bool { return stableRuby.MatchString(e.version) }) {
		return nil, errMalformed
	}
	return entries, nil
}
