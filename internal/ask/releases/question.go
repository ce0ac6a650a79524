package releases

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
)

// installer is a program that gets a tool.
type installer struct {
	// input holds the version; it is "" for a command.
	input string
	// lastMajor is the newest major version whose source was read.
	lastMajor int
	// detours are the inputs that send it to a place that cannot be seen.
	detours string
	// byRelease means that what it can get depends on the release of the runner's system.
	byRelease bool
	search    func(question) search
}

func (i *installer) newest() release { return release("v" + strconv.Itoa(i.lastMajor)) }

var installers = map[string]*installer{
	"actions/setup-go":     {input: "go-version", lastMajor: 7, detours: "go-download-base-url", search: searchGo},
	"actions/setup-python": {input: "python-version", lastMajor: 7, detours: "mirror", byRelease: true, search: searchPython},
	"actions/setup-node":   {input: "node-version", lastMajor: 7, detours: "mirror", search: searchNode},
	"actions/setup-java":   {input: "java-version", lastMajor: 6, detours: "jdkFile jdk-file", search: searchJava},
	"ruby/setup-ruby":      {input: "ruby-version", lastMajor: 1, detours: "self-hosted", byRelease: true, search: searchRuby},
	"setup-envtest": {
		detours: "index installed-only use-env remote-bucket remote-server use-deprecated-gcs", search: searchEnvtest,
	},
}

// question is all of a request that its verdict depends on.
type question struct {
	installer *installer
	release   release
	version   string
	// label is that of a GitHub-hosted runner.
	label       string
	inContainer bool
	// unsure means that something unseen may let the step pass, so it is never missing.
	unsure bool

	// These are inputs, and are empty where they are not given.
	system, architecture, distribution, javaPackage string
	prereleases, freeThreaded                       bool
}

// No real version or range is longer.
const longestVersion = 100

// questionOf fails for a request that no list can settle.
func questionOf(r *tools.Request, mentions mentions) (q question, ok bool) {
	// Only GitHub's own runners are known to hold nothing that the lists lack.
	if r == nil || installers[r.Installer] == nil || len(r.Labels) != 1 ||
		!slices.Contains(runner.Current, strings.ToLower(r.Labels[0])) {
		return q, false
	}
	known := r.Version.Known() && r.With.Kind != value.Unknown
	input := func(name string) string {
		text := r.With.Get(name).Text
		known = known && text.Known()
		return text.TrimSpace().String()
	}
	q = question{
		installer: installers[r.Installer], release: releaseOf(r.Release), version: r.Version.TrimSpace().String(),
		label: strings.ToLower(r.Labels[0]), inContainer: r.InContainer,
		system: input("os"), architecture: cmp.Or(input("architecture"), input("arch")),
		distribution: input("distribution"), javaPackage: input("java-package"),
		prereleases:  strings.EqualFold(input("allow-prereleases"), "true"),
		freeThreaded: strings.EqualFold(input("freethreaded"), "true"),
	}
	detour := slices.ContainsFunc(strings.Fields(q.installer.detours), func(name string) bool {
		return input(name) != "" && input(name) != "false"
	})
	// Each action tidies what it reads from a version file in its own way.
	tidied := q.installer.input != "" && !strings.Contains(r.With.Get(q.installer.input).Text.String(), q.version) &&
		(!plainVersion().MatchString(q.version) || r.Installer == "actions/setup-java")
	// Where file names ignore case, the tool cache answers for "X64" too.
	oddCase := q.architecture != strings.ToLower(q.architecture)
	// A default that is no part of a matrix may be one that every caller replaces.
	unused := r.Version.Assumed() && r.Version.Key() == ""
	redirected := mentions.otherSource(r.At.File) || mentions.otherSource(r.Version.At().File)
	q.unsure = r.Doubt || tidied || oddCase || unused || redirected
	return q, known && !detour && q.version != "" && len(q.version) <= longestVersion
}

var plainVersion = regex.Lazy(`^\d+(\.\d+){0,2}$`)

func (q question) search() search { return q.installer.search(q) }

// isFamiliar reports whether the installer's release is one whose source was read.
// Any other may know more aliases.
func (q question) isFamiliar() bool {
	return q.release != "" && q.release.before(q.installer.lastMajor+1)
}

// platform returns the system and architecture as Node.js names them, which is how
// the actions see them.
func (q question) platform() (system, arch string) {
	m := runner.Describe([]string{q.label})
	return nodeSystems[m.OS], cmp.Or(q.architecture, strings.ToLower(m.Arch))
}

const (
	linux   = "linux"
	macOS   = "darwin"
	windows = "win32"
)

var nodeSystems = map[string]string{runner.Linux: linux, runner.MacOS: macOS, runner.Windows: windows}

// renamed returns another name for a system or architecture, or the same one.
func renamed(name string, names map[string]string) string { return cmp.Or(names[name], name) }

// release is an installer's own version, such as "v5" or "v5.5.0", or "".
type release string

var releasePattern = regex.Lazy(`^v\d{1,4}(\.\d{1,4}){0,2}$`)

func releaseOf(text string) release {
	text = "v" + strings.TrimPrefix(text, "v")
	if releasePattern().MatchString(text) {
		return release(text)
	}
	return ""
}

// before reports whether the release is surely older than the given one. "v5" stands
// for the newest 5.x, and "" for the newest of all.
func (r release) before(numbers ...int) bool {
	own, _ := version.Parse(string(r))
	shared := min(len(own.Numbers), len(numbers))
	return slices.Compare(own.Numbers[:shared], numbers[:shared]) < 0
}

// mentions remembers which files speak of another source of tools.
type mentions map[*source.File]bool

var (
	otherSources = regex.Lazy(`(?i)tool_?cache|AGENT_TOOLSDIRECTORY|GO_DOWNLOAD_BASE_URL|` +
		`ENVTEST_(USE_ENV|INSTALLED_ONLY)|\bsideload\b`)
	// Many jobs empty the tool cache to free the disk.
	harmless = regex.Lazy(`^\s*#|\brm\s+-`)
)

// otherSource reports whether a file may fill the tool cache, or point an installer
// elsewhere through its environment.
func (m mentions) otherSource(file *source.File) bool {
	found, read := m[file]
	if !read && file != nil {
		for line := range strings.Lines(file.Text) {
			found = found || otherSources().MatchString(line) && !harmless().MatchString(line)
		}
		m[file] = found
	}
	return found
}
