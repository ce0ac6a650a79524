package releases

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

var (
	temurinSystems = map[string]string{macOS: "mac", windows: "windows"}
	bundleSystems  = map[string]string{macOS: "macos", windows: "windows"}
	packageSystems = map[string]string{macOS: "macos", windows: "windows", linux: "linux_glibc"}
)

func (b javaBuild) listName(vendor string) string {
	kind := strings.TrimSuffix(b.image+"+"+b.feature, "+")
	name := fmt.Sprintf("%s %s builds for %s/%s", vendor, kind, renamed(b.system, bundleSystems), b.arch)
	if b.stage == "ea" {
		name = "early " + name
	}
	return "the list of " + name
}

func (b javaBuild) archive() string {
	if b.system == windows {
		return "zip"
	}
	return "tar.gz"
}

func temurinList(b javaBuild) list {
	l := list{
		name: b.listName("Temurin"), parse: jsonList(readTemurinItem), pageSize: 20,
		address: "https://api.adoptium.net/v3/assets/version/%5B1.0,100.0%5D" +
			"?project=jdk&vendor=adoptium&heap_size=normal&sort_method=DEFAULT&sort_order=DESC" +
			fmt.Sprintf("&os=%s&architecture=%s&image_type=%s&release_type=%s&jvm_impl=hotspot",
				renamed(b.system, temurinSystems), b.arch, b.image, b.stage),
	}
	// Every nightly build is on this list, so only the newest are read.
	if b.stage == "ea" {
		l.address, l.pageSize = l.page(0), 0
	}
	return l
}

type temurinItem struct {
	Binaries []json.RawMessage
	Version  struct{ Semver string } `json:"version_data"`
}

func readTemurinItem(item temurinItem) entry {
	e := entry{version: strings.Replace(item.Version.Semver, "-beta+", "+", 1)}
	if len(item.Binaries) > 0 {
		e.platforms = askedPlatform
	}
	return e
}

// zuluPackages is the list that setup-java reads from 5.6.0 on.
func zuluPackages(b javaBuild) list {
	return list{
		name: b.listName("Zulu"), parse: jsonList(readZuluItem), pageSize: 100, firstPage: 1,
		address: fmt.Sprintf("https://api.azul.com/metadata/v1/zulu/packages/?os=%s&archive_type=%s&java_package_type=%s"+
			"&javafx_bundled=%t&crac_supported=%t&arch=%s&release_status=%s&availability_types=ca",
			packageSystems[b.system], b.archive(), b.image, b.feature == "fx", b.feature == "crac",
			strings.Replace(b.arch, "x86", "i686", 1), b.stage),
	}
}

var bundleArchitectures = map[string]string{
	"x64": "x86&hw_bitness=64", "x86": "x86&hw_bitness=32", "aarch64": "arm&hw_bitness=64",
}

// zuluBundles is the list that earlier releases read.
func zuluBundles(b javaBuild) list {
	address := fmt.Sprintf("https://api.azul.com/zulu/download/community/v1.0/bundles/"+
		"?os=%s&ext=%s&bundle_type=%s&javafx=%t&arch=%s&release_status=%s",
		renamed(b.system, bundleSystems), b.archive(), b.image, b.feature == "fx", bundleArchitectures[b.arch], b.stage)
	if b.feature != "" {
		address += "&features=" + b.feature
	}
	return list{name: b.listName("Zulu"), address: address, parse: jsonList(readZuluItem)}
}

// zuluItem is an item of either list.
type zuluItem struct {
	Bundle  []int `json:"jdk_version"`
	Package []int `json:"java_version"`
	Build   *int  `json:"openjdk_build_number"`
}

// readZuluItem turns the numbers 17, 0, 7 and 7 into 17.0.7+7.
func readZuluItem(item zuluItem) entry {
	numbers := item.Bundle
	if len(numbers) == 0 && len(item.Package) > 0 {
		numbers = item.Package
		if item.Build != nil {
			numbers = append(numbers, *item.Build)
		}
	}
	if len(numbers) == 0 {
		return entry{}
	}
	text := strconv.Itoa(numbers[0])
	for i, n := range numbers[1:] {
		separator := "."
		if i == 2 {
			separator = "+"
		}
		text += separator + strconv.Itoa(n)
	}
	return entry{version: threeNumbers(text), platforms: askedPlatform}
}
