package cli

import (
	"strings"
	"testing"
)

func TestCompletions(t *testing.T) {
	for line, want := range map[string]string{
		"jo":                    "jobs",
		"--offline ru":          "rules",
		"--form":                "--format",
		"--jo":                  "",
		"jobs --jo":             "--job",
		"--format ":             "github json sarif text",
		"jobs --format ":        "text json",
		"--fail-on=w":           "--fail-on=warning",
		"--output jo":           "",
		"rules merged-en":       "merged-entry",
		"completion ":           "bash zsh fish",
		"jobs ":                 "",
		"--no-such-flag --colo": "--color",
	} {
		if got := strings.Join(completions(strings.Split(line, " ")), " "); got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}
