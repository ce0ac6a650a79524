package compare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// promising lists the files in which projects say which versions they support or require.
var promising = strings.Fields(`README.md README.rst CONTRIBUTING.md Makefile Dockerfile .tool-versions mise.toml
	go.mod go.work pyproject.toml setup.cfg setup.py tox.ini noxfile.py .python-version package.json .nvmrc .node-version
	Cargo.toml rust-toolchain rust-toolchain.toml pom.xml build.gradle build.gradle.kts Gemfile .ruby-version composer.json
	.asf.yaml .github/settings.yml .mergify.yml .github/mergify.yml`)

// findMentions looks for the lines that still name each dropped version.
func findMentions(dropped []Dropped, workflows []*plan.Workflow) {
	var files []*source.File
	searched := 0
	for i, d := range dropped {
		if _, isVersion := version.Parse(d.Value); !isVersion || d.Subject == "" || d.Systems != nil || len(d.Value) > 40 {
			continue
		}
		if searched++; searched > limit.DroppedVersions.Max {
			return
		}
		if files == nil {
			files = filesToSearch(workflows)
		}
		dropped[i].StillNamed = mentions(d, files)
	}
}

func filesToSearch(workflows []*plan.Workflow) (files []*source.File) {
	for i, w := range workflows {
		if files = append(files, w.File); i+1 < len(workflows) && workflows[i+1].Repo == w.Repo {
			continue
		}
		for _, name := range promising {
			if file, err := w.Repo.Peek(name); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// mentions wants the subject on the line too, or in the file's name: a number alone may be anything.
func mentions(d Dropped, files []*source.File) (lines []source.Span) {
	number, words := plain(d.Value), []string{regexp.QuoteMeta(d.Subject)}
	for word, tool := range toolNames {
		if tool == d.Subject {
			words = append(words, word)
		}
	}
	subject := regexp.MustCompile(`(?i)(?:^|[^a-z])(?:` + strings.Join(words, "|") + `)(?:[^a-z]|version|$)`)
	spellings := `(?:^|[^\w.@])(?i:v|` + strings.Join(words, "|") + `)?` + regexp.QuoteMeta(number)
	// tox, ruff and wheels write Python 3.9 as py39 or cp39.
	squeezed := strings.ReplaceAll(number, ".", "")
	if d.Subject == "Python" {
		spellings += `|\bpy` + regexp.QuoteMeta(squeezed)
	}
	names := regexp.MustCompile(`(?:` + spellings + `)(?:\W|$)`)
	for _, file := range files {
		for n := 1; n <= file.LineNumber(len(file.Text)); n++ {
			line := file.Line(n)
			text := line.Text()
			if !strings.Contains(text, number) && !strings.Contains(text, squeezed) || source.IsYAMLName(file.Path) && strings.HasPrefix(strings.TrimSpace(text), "#") {
				continue
			}
			ownFile := slices.Contains([]string{"." + strings.ToLower(d.Subject) + "-version", strings.ToLower(d.Subject) + "-toolchain"}, strings.TrimSuffix(file.Path, ".toml")) || d.Subject == "Node" && file.Path == ".nvmrc"
			if names.MatchString(text) && (ownFile || subject.MatchString(text)) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
