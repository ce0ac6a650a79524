// Package runner knows GitHub's hosted runners by their labels.
package runner

import (
	"regexp"
	"strings"
)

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

// The values of runner.os and runner.arch.
const (
	Linux   = "Linux"
	Windows = "Windows"
	MacOS   = "macOS"
	X64     = "X64"
	ARM64   = "ARM64"
)

// Machine is what a job's labels say of its runner. A field is "" where they don't.
type Machine struct{ OS, Arch string }

var (
	hostedPattern = regexp.MustCompile(`^(ubuntu|windows|macos|xcode)-(latest|slim|\d[\d.]*)(-(vs\d+|arm|intel|large|xlarge|xl))*$`)
	systems       = map[string]string{"ubuntu": Linux, "linux": Linux, "windows": Windows, "macos": MacOS, "xcode": MacOS}
)

// IsHosted reports whether a label has the form of a hosted runner's.
func IsHosted(label string) bool { return hostedPattern.MatchString(strings.ToLower(label)) }

// Describe reads hosted labels, and those that every self-hosted runner gets.
func Describe(labels []string) Machine {
	var m Machine
	for _, label := range labels {
		label = strings.ToLower(label)
		family, _, _ := strings.Cut(label, "-")
		switch {
		case label == "arm64" || label == "x64":
			m.Arch = strings.ToUpper(label)
		case label == family && systems[label] != "":
			m.OS = systems[label]
		case systems[family] == "" || !IsHosted(label):
		case strings.HasSuffix(label, "-arm"):
			m = Machine{systems[family], ARM64}
		case systems[family] == MacOS:
			m.OS = MacOS
		default:
			m = Machine{systems[family], X64}
		}
	}
	return m
}
