package runner

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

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

// firstARMMacOS is the release from which a macOS label with no suffix is Apple silicon.
const firstARMMacOS = 14

var (
	hostedPattern = regex.Lazy(`^(ubuntu|windows|macos|xcode)-(latest|slim|\d[\d.]*)(-(vs\d+|arm|intel|large|xlarge|xl))*$`)
	ubuntuPattern = regex.Lazy(`^ubuntu-(\d\d\.\d\d)(-arm)?$`)
	systems       = map[string]string{"ubuntu": Linux, "linux": Linux, "windows": Windows, "macos": MacOS, "xcode": MacOS}
)

// IsHosted reports whether a label has the form of a hosted runner's.
func IsHosted(label string) bool { return hostedPattern().MatchString(strings.ToLower(label)) }

// Describe reads hosted labels, and those that every self-hosted runner gets.
func Describe(labels []string) Machine {
	var stated, implied Machine
	for _, label := range labels {
		label = strings.ToLower(label)
		switch {
		case label == "arm64" || label == "x64":
			stated.Arch = strings.ToUpper(label)
		case systems[label] != "":
			stated.OS = systems[label]
		case IsHosted(label):
			implied = describeHosted(label)
		}
	}
	// People label their own Macs by release, whatever the processor.
	if implied.OS == MacOS && isSelfHosted(labels) {
		implied.Arch = ""
	}
	return Machine{cmp.Or(stated.OS, implied.OS), cmp.Or(stated.Arch, implied.Arch)}
}

func describeHosted(label string) Machine {
	words := strings.Split(label, "-")
	m := Machine{systems[words[0]], X64}
	switch suffix := words[len(words)-1]; {
	case suffix == "arm" || m.OS == MacOS && suffix == "xlarge":
		m.Arch = ARM64
	case m.OS == MacOS && len(words) == 2:
		major, _, _ := strings.Cut(words[1], ".")
		if release, err := strconv.Atoi(major); err != nil || release >= firstARMMacOS {
			m.Arch = ARM64
		}
	}
	return m
}

func isSelfHosted(labels []string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return strings.EqualFold(label, "self-hosted") })
}

// UbuntuRelease returns the release, such as "24.04", of the hosted Ubuntu runner that
// a job's labels ask for. It is "" for any other runner; a hosted one has one label.
func UbuntuRelease(labels []string) string {
	if len(labels) != 1 {
		return ""
	}
	label := strings.ToLower(labels[0])
	if match := ubuntuPattern().FindStringSubmatch(label); match != nil {
		return match[1]
	}
	return movingUbuntu[label]
}

// LacksDocker reports whether the labels ask for a hosted Linux runner with no Docker daemon.
func LacksDocker(labels []string) bool {
	return len(labels) == 1 && strings.EqualFold(labels[0], "ubuntu-slim")
}
