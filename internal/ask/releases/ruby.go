package releases

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/version"
)

var (
	// rubyFiles are the values that make the action read the version from a file.
	rubyFiles = []string{"default", ".ruby-version", ".tool-versions", "mise.toml"}
	// rubyHeads are the builds of unreleased code, which must be named in full.
	rubyHeads  = []string{"head", "debug", "mingw", "mswin", "ucrt", "asan", "asan-release"}
	stableRuby = regex.Lazy(`^\d+(\.\d+)*$`)
)

// searchRuby reads the lists inside the action itself, so its release must be known.
// Source: index.js, common.js, ruby-builder.js and windows.js of ruby/setup-ruby 1.315.0.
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
	ubuntu, found := rubyUbuntus[runner.UbuntuRelease([]string{q.label})+" "+arch]
	if found && q.release.before(1, ubuntu.knownFrom) {
		return ubuntu.searchToolCache(q, engine, wanted, p)
	}
	return search{places: []place{p}}
}

// rubyUbuntu is a release of Ubuntu on one processor.
type rubyUbuntu struct {
	// knownFrom is the minor release of setup-ruby that added it. Earlier ones take it for a
	// self-hosted runner, and look only in its tool cache.
	knownFrom int
	// oldestRuby is the series that ended last before it came out. Its tool cache holds none older.
	oldestRuby []int
}

var rubyUbuntus = map[string]rubyUbuntu{
	"22.04 arm64": {213, []int{3, 0}},
	"24.04 x64":   {177, []int{3, 0}},
	"24.04 arm64": {213, []int{3, 0}},
	"26.04 x64":   {314, []int{3, 2}},
	"26.04 arm64": {314, []int{3, 2}},
}

// firstRubySelfHosted is the minor release of setup-ruby from which it tells self-hosted runners apart.
const firstRubySelfHosted = 140

func (u rubyUbuntu) searchToolCache(q question, engine, wanted string, p place) search {
	v, _ := version.Parse(wanted)
	mayBeThere := engine == "ruby" && (len(v.Numbers) < 2 || v.AtLeast(u.oldestRuby...))
	if mayBeThere || q.release.before(1, firstRubySelfHosted) {
		p.doubtful = true
		return search{places: []place{p}}
	}
	p.has = func([]entry) bool { return false }
	return search{places: []place{p}, outdated: true}
}

// pickRuby takes the last version that starts with the text, and a stable one if it can.
func pickRuby(wanted string, offered []entry) string {
	var stable, other string
	for _, e := range offered {
		switch {
		case e.version == wanted:
			return wanted
		case !strings.HasPrefix(e.version, wanted) || slices.Contains(rubyHeads, e.version):
		case stableRuby().MatchString(e.version):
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
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e entry) bool { return stableRuby().MatchString(e.version) }) {
		return nil, errMalformed
	}
	return entries, nil
}
