package releases

import (
	"cmp"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

var envtestReleases = list{
	name:    "the list of envtest releases",
	address: "https://raw.githubusercontent.com/kubernetes-sigs/controller-tools/HEAD/envtest-releases.yaml",
	parse:   parseEnvtest,
}

var (
	envtestSelector = regex.Lazy(`^(<=?|~)?\d+\.\d+(\.(\d+|x|\*))?!?$`)
	// A pre-release's archive does not fit, and setup-envtest passes over it too.
	envtestArchive = regex.Lazy(`^envtest-v(\d+\.\d+\.\d+)-(\w+)-(\w+)\.tar\.gz$`)
)

// searchEnvtest follows tools/setup-envtest of kubernetes-sigs/controller-runtime 86a0d40.
func searchEnvtest(q question) search {
	// Earlier releases read a storage bucket, and a container's image may hold the binaries.
	anyPlatform := strings.Contains(q.system+q.architecture, "*")
	if q.release.before(0, 19) || q.inContainer || q.version == "latest-on-disk" || anyPlatform {
		return search{}
	}
	wanted := versionRange{invalid: true}
	if q.version == "latest" {
		wanted = parseRange("*")
	} else if envtestSelector().MatchString(q.version) {
		wanted = parseRange(strings.TrimSuffix(q.version, "!"))
	}
	system, arch := q.platform()
	platform := platformName(cmp.Or(q.system, renamed(system, goSystems)), cmp.Or(q.architecture, renamed(arch, goArchitectures)))
	return search{
		places:     []place{{list: envtestReleases, platforms: []string{platform}, has: anyEntry(wanted.holdsEntry)}},
		unreadable: wanted.invalid, unsure: wanted.constraint == nil && !wanted.invalid,
	}
}

func parseEnvtest(body []byte) (entries []entry, err error) {
	var index struct {
		Releases map[string]map[string]struct {
			Link string `yaml:"selfLink"`
		}
	}
	if err := yaml.Unmarshal(body, &index); err != nil {
		return nil, err
	}
	var whole, broken int
	for _, archives := range index.Releases {
		if len(archives) == 0 {
			return nil, errMalformed
		}
		for name, archive := range archives {
			if strings.HasSuffix(archive.Link, ".tar.gz") {
				whole++
			} else {
				broken++
			}
			if parts := envtestArchive().FindStringSubmatch(name); parts != nil {
				entries = append(entries, entry{version: parts[1], platforms: []string{platformName(parts[2], parts[3])}})
			}
		}
	}
	// The start of a YAML file is valid too, but its last address is seldom whole.
	if whole > 0 && broken > 0 {
		return nil, errMalformed
	}
	return entries, nil
}
