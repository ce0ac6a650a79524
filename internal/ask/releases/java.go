package releases

import (
	"cmp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

// javaBuild is the kind of Java that a vendor's service is asked to list.
type javaBuild struct {
	system, arch string
	// image is "jdk" or "jre", and feature is "", "fx" or "crac".
	image, feature string
	// stage is "ga", or "ea" for early access.
	stage string
}

// askedPlatform marks an entry of a list that holds one platform's builds only.
var askedPlatform = []string{"as asked"}

var (
	javaPackage       = regex.Lazy(`^(jdk|jre)(?:\+(fx|crac))?$`)
	javaArchitectures = map[string]string{
		"x64": "x64", "amd64": "x64", "x86": "x86", "ia32": "x86", "arm64": "aarch64", "aarch64": "aarch64",
	}
	// fourNumbers matches 18.0.1.1 and the like, which version 6 of the action takes for a build of 18.0.1.
	fourNumbers = regex.Lazy(`^(\d+\.\d+\.\d+)\.(\d[\d.]*)$`)
	// oldJavaName matches 1.8 and the like, which version 1 of the action took for 8.
	oldJavaName = regex.Lazy(`^1\.([1-9]\d*)`)
)

// searchJava follows src/distributions and src/util.ts of actions/setup-java, up to 6.0.0,
// and Pagination.kt of adoptium/api.adoptium.net.
func searchJava(q question) search {
	// Version 1 reads another list, and a container may be Alpine, which has its own builds.
	if q.release.before(2) || q.inContainer {
		return search{}
	}
	if q.release.before(3, 6) {
		q.architecture = cmp.Or(q.architecture, "x64")
	}
	system, arch := q.platform()
	kind := javaPackage().FindStringSubmatch(cmp.Or(q.javaPackage, "jdk"))
	if kind == nil || javaArchitectures[arch] == "" {
		return search{}
	}
	build := javaBuild{system, javaArchitectures[arch], kind[1], kind[2], "ga"}
	text := strings.Replace(strings.TrimSuffix(q.version, "-ea"), "-ea.", "+", 1)
	if text != q.version {
		build.stage = "ea"
	}
	if !q.release.before(6) {
		text = fourNumbers().ReplaceAllString(text, "$1+$2")
		if strings.EqualFold(q.version, "latest") {
			text = "x"
		}
	}
	// A release that is not known may be one of those that ask for x64 everywhere.
	unsure := q.release == "" && q.architecture == "" && arch != "x64"
	var from list
	switch {
	case q.distribution == "temurin" && build.feature == "":
		from = temurinList(build)
		// The image for Windows on ARM holds a Temurin that the list may lack.
		unsure = unsure || build.stage == "ea" || system == windows && build.arch == "aarch64"
	case q.distribution == "zulu" && q.release.before(5, 6):
		from = zuluBundles(build)
	case q.distribution == "zulu":
		from = zuluPackages(build)
	default:
		return search{}
	}
	wanted := parseRange(text)
	places := []place{{list: from, platforms: askedPlatform, has: anyEntry(wanted.holdsEntry)}}
	if strings.Contains(text, "+") {
		// The tool cache spells a build number in its own way, so another is no proof.
		places[0].doubtful = true
		isExact := func(e entry) bool { return e.version == text }
		places = append(places, place{list: from, platforms: askedPlatform, has: anyEntry(isExact)})
	}
	s := q.searchFor(wanted, places...)
	s.unsure = unsure
	if oldJavaName().MatchString(text) {
		s.meant = oldJavaName().FindStringSubmatch(text)[1]
	}
	return s
}
