package main

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryHostThatTheCodeNamesIsDocumented(t *testing.T) {
	page := readFile("docs/hosts.md")
	address := regexp.MustCompile(`"https://([a-z][a-z0-9.-]+)`)
	hosts := slices.Clone(webHosts)
	for _, name := range must(fs.Glob(os.DirFS("."), "internal/ask/*/*.go")) {
		if !strings.HasSuffix(name, "_test.go") {
			for _, match := range address.FindAllStringSubmatch(readFile(name), -1) {
				hosts = append(hosts, match[1])
			}
		}
	}
	for _, host := range hosts {
		if !strings.Contains(page, "\n| `"+host+"` |") {
			t.Errorf("docs/hosts.md has no row for %s", host)
		}
	}
}
