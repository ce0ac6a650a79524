// Package runner knows GitHub's hosted runners by their labels.
package runner

import (
	"slices"
	"strings"
	"time"
)

// AsOf is the day on which the tables were last checked. To refresh them, compare Current and
// movingUbuntu with the README of actions/runner-images, and Ending with its announcements.
// A label moves from Ending to Retired once its day has passed.
const AsOf = "2026-12-31"

// monthsTrusted is how long the tables are taken to say what a moving label means.
const monthsTrusted = 6

// Current lists the labels in service.
var Current = strings.Fields(`
	ubuntu-latest ubuntu-22.04 ubuntu-24.04 ubuntu-26.04 ubuntu-slim
	ubuntu-22.04-arm ubuntu-24.04-arm ubuntu-26.04-arm
	windows-latest windows-2022 windows-2025 windows-2025-vs2026 windows-11-arm windows-11-vs2026-arm
	macos-latest macos-15 macos-26 macos-15-intel macos-26-intel
	macos-latest-large macos-15-large macos-26-large
	macos-latest-xlarge macos-15-xlarge macos-26-xlarge xcode-27 xcode-27-xlarge`)

// Lasting lists the labels in service whose end is not announced. Only these are advised.
var Lasting = slices.DeleteFunc(slices.Clone(Current), func(label string) bool { return Ending[label].Date != "" })

// Retirement is the day that GitHub announced for the end of a label, and what can
// take its place. Date is "" where no announcement settles it.
type Retirement struct{ Date, Successor string }

// Ending lists the labels in service whose end is announced, in issue 14254 of actions/runner-images.
var Ending = map[string]Retirement{
	"ubuntu-22.04":     {"2027-04-17", "ubuntu-24.04"},
	"ubuntu-22.04-arm": {"2027-04-17", "ubuntu-24.04-arm"},
}

// Retired lists the labels that are out of service. A number is that of the
// announcement among the issues of actions/runner-images.
var Retired = map[string]Retirement{
	"ubuntu-16.04":    {"2021-09-20", "ubuntu-24.04"},   // 3287
	"ubuntu-18.04":    {"2023-04-03", "ubuntu-24.04"},   // 6002
	"ubuntu-20.04":    {"2025-04-15", "ubuntu-24.04"},   // 11101
	"windows-2016":    {"2022-03-15", "windows-2022"},   // 4312
	"windows-2019":    {"2025-06-30", "windows-2022"},   // 12045
	"macos-10.15":     {"2022-12-01", "macos-15-intel"}, // 5583
	"macos-11":        {"2024-06-28", "macos-15-intel"}, // GitHub's changelog of 2024-05-20
	"macos-12":        {"2024-12-03", "macos-15-intel"}, // 10721
	"macos-12-large":  {"2024-12-03", "macos-15-large"},
	"macos-13":        {"2025-12-04", "macos-15-intel"}, // 13046
	"macos-13-large":  {"2025-12-04", "macos-15-large"},
	"macos-13-xlarge": {"2025-12-04", "macos-15-xlarge"},
	"macos-14":        {"2026-11-02", "macos-15"}, // 13518
	"macos-14-large":  {"2026-11-02", "macos-15-large"},
	"macos-14-xlarge": {"2026-11-02", "macos-15-xlarge"},
	"macos-11.0":      {"", "macos-15-intel"},
	"macos-12-xl":     {"", "macos-15-large"},
	"macos-13-xl":     {"", "macos-15-large"},
	"macos-latest-xl": {"", "macos-latest-large"},
}

// movingUbuntu gives the release behind each Ubuntu label that does not name one.
// Issue 14748 of actions/runner-images moved ubuntu-latest by 2026-11-19.
var movingUbuntu = map[string]string{"ubuntu-latest": "26.04", "ubuntu-slim": "24.04"}

// MayHaveMoved reports whether a label names no release, as ubuntu-latest does, and the
// tables are too old to say which one it means today.
func MayHaveMoved(label string, today time.Time) bool {
	match := hostedPattern().FindStringSubmatch(strings.ToLower(label))
	moves := match != nil && (match[2] == "latest" || match[2] == "slim")
	return moves && today.AddDate(0, -monthsTrusted, 0).Format(time.DateOnly) > AsOf
}
