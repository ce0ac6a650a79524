package releases

import "strings"

// manifest returns the list that GitHub keeps of its own builds of a tool.
func manifest(tool string) list {
	repository := "actions/" + tool + "-versions"
	return list{
		name:    "the list of " + repository,
		address: "https://raw.githubusercontent.com/" + repository + "/main/versions-manifest.json",
		parse:   jsonList(readManifestItem),
	}
}

type manifestItem struct {
	Version, LTS string
	Stable       *bool
	Files        []struct {
		Platform, Arch  string
		PlatformVersion string `json:"platform_version"`
	}
}

func readManifestItem(item manifestItem) entry {
	e := entry{version: item.Version, lts: strings.ToLower(item.LTS), prerelease: item.Stable != nil && !*item.Stable}
	for _, file := range item.Files {
		if file.Platform != "" {
			e.platforms = append(e.platforms, platformName(file.Platform+file.PlatformVersion, file.Arch))
		}
	}
	return e
}

func platformName(system, arch string) string { return system + "/" + arch }

// stableInManifest is the first place where setup-go and setup-node look.
func stableInManifest(tool, system, arch string, r versionRange) place {
	return place{
		list: manifest(tool), platforms: []string{platformName(system, arch)},
		has: anyEntry(func(e entry) bool { return !e.prerelease && r.holdsEntry(e) }),
	}
}
