// Package runner knows GitHub's hosted runners by their labels.
package runner

import "strings"

// AsOf is the date of the table, which follows the README of
// actions/runner-images. docs/rules.md says how to refresh it.
const AsOf = "2026-08-21"

// Current lists the labels in service.
var Current = strings.Fields(`
	ubuntu-latest ubuntu-22.04 ubuntu-24.04 ubuntu-26.04 ubuntu-slim
	ubuntu-22.04-arm ubuntu-24.04-arm ubuntu-26.04-arm
	windows-latest windows-2022 windows-2025 windows-2025-vs2026 windows-11-arm windows-11-vs2026-arm
	macos-latest macos-14 macos-15 macos-26 macos-15-intel macos-26-intel
	macos-latest-large macos-14-large macos-15-large macos-26-large
	macos-latest-xlarge macos-14-xlarge macos-15-xlarge macos-26-xlarge xcode-27 xcode-27-xlarge`)

// Retirement is when a label left that README, and what can take its place.
type Retirement struct{ Month, Successor string }

// Retired lists the labels that are out of service.
var Retired = map[string]Retirement{
	"ubuntu-16.04":    {"2021-05", "ubuntu-24.04"},
	"ubuntu-18.04":    {"2023-04", "ubuntu-24.04"},
	"ubuntu-20.04":    {"2025-04", "ubuntu-24.04"},
	"windows-2016":    {"2022-08", "windows-2022"},
	"windows-2019":    {"2026-01", "windows-2022"},
	"macos-10.15":     {"2023-04", "macos-15-intel"},
	"macos-11.0":      {"2021-05", "macos-15-intel"},
	"macos-11":        {"2024-07", "macos-15-intel"},
	"macos-12":        {"2025-01", "macos-15-intel"},
	"macos-13":        {"2025-12", "macos-15-intel"},
	"macos-12-xl":     {"2024-01", "macos-15-large"},
	"macos-13-xl":     {"2024-01", "macos-15-large"},
	"macos-latest-xl": {"2024-01", "macos-latest-large"},
	"macos-12-large":  {"2025-01", "macos-15-large"},
	"macos-13-large":  {"2025-12", "macos-15-large"},
	"macos-13-xlarge": {"2025-12", "macos-15-xlarge"},
}

// movingUbuntu gives the release behind each Ubuntu label that does not name one.
var movingUbuntu = map[string]string{"ubuntu-latest": "24.04", "ubuntu-slim": "24.04"}
