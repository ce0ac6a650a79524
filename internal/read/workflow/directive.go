package workflow

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Directive is a comment of the form `# matrixvet: VERB ARGUMENT`.
type Directive struct {
	Comment, Verb, Argument source.Span
}

var marker = regex.Lazy(`#[ \t]*matrixvet:[ \t]*`)

// Directives picks the comments that speak to us. One may follow another remark,
// as in `# v1.2 # matrixvet: ignore x`.
func Directives(comments []source.Span) []Directive {
	var directives []Directive
	for _, comment := range comments {
		text := strings.TrimRight(comment.Text(), " \t")
		found := marker().FindStringIndex(text)
		if found == nil {
			continue
		}
		start := found[1]
		end := start + strings.IndexAny(text[start:]+" ", " \t")
		rest := len(text) - len(strings.TrimLeft(text[end:], " \t"))
		directives = append(directives, Directive{comment.Sub(0, len(text)), comment.Sub(start, end), comment.Sub(rest, len(text))})
	}
	return directives
}

// ImageComments returns the templates of the job's `# matrixvet: image` comments.
func (j *Job) ImageComments() []source.Span {
	var templates []source.Span
	for _, d := range j.Workflow.Directives {
		if d.Verb.Text() == "image" && j.Covers(d.Comment) {
			template, _, _ := strings.Cut(d.Argument.Text(), " #")
			templates = append(templates, d.Argument.Sub(0, len(strings.TrimSpace(template))))
		}
	}
	return templates
}

// Covers reports whether a comment stands between the job's key and the end of its last line.
func (j *Job) Covers(comment source.Span) bool {
	if comment.Start < j.Key.Span.Start {
		return false
	}
	return comment.Start < j.Node.Span.End || comment.Line() == comment.File.LineNumber(max(0, j.Node.Span.End-1))
}
