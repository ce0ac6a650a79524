package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

// Example is a rule's example, taken apart.
type Example struct {
	// Workflow is a whole workflow file.
	Workflow string
	// Beside holds the other files of the repository, and the pages that hosts serve.
	Beside []ExampleFile
}

// ExampleFile is a file or a web page that belongs to an example.
type ExampleFile struct{ Name, Content string }

// IsPage reports whether a host serves it.
func (f ExampleFile) IsPage() bool { return strings.HasPrefix(f.Name, "https://") }

var exampleMarker = regex.Lazy(`(?m)^-- (.+) --$`)

// ParseExample reads the Wrong or the Right of a rule.
func ParseExample(text string) Example {
	parts := exampleMarker().Split(text, -1)
	example := Example{Workflow: "on: pull_request\njobs:\n"}
	for line := range strings.SplitSeq(strings.Trim(parts[0], "\n"), "\n") {
		example.Workflow += strings.TrimRight("  "+line, " ") + "\n"
	}
	for i, marker := range exampleMarker().FindAllStringSubmatch(text, -1) {
		example.Beside = append(example.Beside, ExampleFile{marker[1], strings.Trim(parts[i+1], "\n") + "\n"})
	}
	return example
}

var languages = map[string]string{".yml": "yaml", ".yaml": "yaml", ".json": "json", ".toml": "toml", ".sh": "sh"}

// show writes what differs from an example that the reader has just seen.
func (e Example) show(page *strings.Builder, seen Example) {
	if e.Workflow != seen.Workflow {
		page.WriteString("\n" + codeBlock("yaml", e.Workflow))
	}
	for _, file := range e.Beside {
		if slices.Contains(seen.Beside, file) {
			continue
		}
		lead := "The file `%s` holds:"
		if file.IsPage() {
			lead = "For this example, suppose that `%s` answers:"
		}
		fmt.Fprintf(page, "\n"+lead+"\n\n%s", file.Name, codeBlock(languages[path.Ext(file.Name)], file.Content))
	}
	for _, file := range seen.Beside {
		if !file.IsPage() && !slices.ContainsFunc(e.Beside, func(kept ExampleFile) bool { return kept.Name == file.Name }) {
			fmt.Fprintf(page, "\nThis version has no `%s`.\n", file.Name)
		}
	}
}

// codeBlock returns lines as a Markdown block that they cannot close.
func codeBlock(language, lines string) string {
	longest := 2
	for run := range strings.FieldsFuncSeq(lines, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + lines + fence + "\n"
}
