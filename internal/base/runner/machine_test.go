package runner

import (
	"strings"
	"testing"
)

func TestDescribe(t *testing.T) {
	for labels, want := range map[string]Machine{
		"ubuntu-latest":           {Linux, X64},
		"Ubuntu-24.04-ARM":        {Linux, ARM64},
		"ubuntu-slim":             {Linux, X64},
		"windows-2025-vs2026":     {Windows, X64},
		"windows-11-vs2026-arm":   {Windows, ARM64},
		"macos-10.15":             {MacOS, X64},
		"macos-13":                {MacOS, X64},
		"macos-13-xl":             {MacOS, X64},
		"macos-13-xlarge":         {MacOS, ARM64},
		"macos-14":                {MacOS, ARM64},
		"macos-14-large":          {MacOS, X64},
		"macos-15-intel":          {MacOS, X64},
		"macOS-latest":            {MacOS, ARM64},
		"macos-latest-large":      {MacOS, X64},
		"macos-latest-xlarge":     {MacOS, ARM64},
		"xcode-27":                {MacOS, ARM64},
		"self-hosted Linux ARM64": {Linux, ARM64},
		"self-hosted windows":     {Windows, ""},
		"self-hosted macos-15":    {MacOS, ""},
		"x64 macos-15":            {MacOS, X64},
		"arm64 ubuntu-24.04":      {Linux, ARM64},
		"ubuntu-latest-16-cores":  {},
		"depot-ubuntu-24.04":      {},
		"":                        {},
	} {
		if got := Describe(strings.Fields(labels)); got != want {
			t.Errorf("Describe(%q) = %v, want %v", labels, got, want)
		}
	}
}

func TestUbuntuRelease(t *testing.T) {
	for labels, want := range map[string]string{
		"ubuntu-22.04":             "22.04",
		"Ubuntu-26.04-arm":         "26.04",
		"ubuntu-latest":            "26.04",
		"ubuntu-slim":              "24.04",
		"ubuntu-22.04-16-cores":    "",
		"self-hosted ubuntu-22.04": "",
		"macos-15":                 "",
		"":                         "",
	} {
		if got := UbuntuRelease(strings.Fields(labels)); got != want {
			t.Errorf("UbuntuRelease(%q) = %q, want %q", labels, got, want)
		}
	}
}

func TestLacksDocker(t *testing.T) {
	for labels, want := range map[string]bool{"ubuntu-slim": true, "Ubuntu-Slim": true, "ubuntu-latest": false, "self-hosted ubuntu-slim": false, "": false} {
		if got := LacksDocker(strings.Fields(labels)); got != want {
			t.Errorf("LacksDocker(%q) = %v, want %v", labels, got, want)
		}
	}
}
