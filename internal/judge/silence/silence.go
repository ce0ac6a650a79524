// Package silence applies `# matrixvet: ignore` comments to findings.
package silence

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

// ignore is one rule named in one comment.
type ignore struct {
	name   source.Span
	rule   *rule.Rule
	reason string
	used   bool
}

// Comments holds the ignore comments of the files that it has been asked about.
type Comments struct {
	// byLine is keyed by the line that a comment speaks of.
	byLine map[*source.File]map[int][]*ignore
	byName map[source.Span]*ignore
	// roots holds those files that are YAML, parsed.
	roots map[*source.File]*source.Node
}

// Apply silences a finding if a comment says so. It looks at the line of
// the finding and at the comments just above, in a file of any kind. A value of
// several lines may have no room for a comment, so one at its start covers it all.
func (c *Comments) Apply(f *rule.Finding) {
	lines := c.of(f.Span.File)
	if len(lines) == 0 {
		return
	}
	numbers := []int{ValueStart(c.roots[f.Span.File], f.Span)}
	for line := f.Span.Line(); line <= f.Span.File.LineNumber(f.Span.End); line++ {
		numbers = append(numbers, line)
	}
	for _, line := range numbers {
		for _, i := range lines[line] {
			if i.rule == f.Rule {
				i.used, f.Silenced = true, &rule.Silence{By: rule.ByComment, At: i.name, Reason: i.reason}
			}
		}
	}
}

// ValueStart returns the line on which the YAML scalar around a span starts, or else the span's own.
func ValueStart(n *source.Node, span source.Span) int {
	if n.IsScalar() && n.Span.Contains(span) {
		return n.Span.Line()
	}
	children := slices.Clone(n.List())
	for _, pair := range n.Entries() {
		children = append(children, pair.Value)
	}
	for _, child := range children {
		if child != nil && child.Span.Contains(span) {
			return ValueStart(child, span)
		}
	}
	return span.Line()
}

func (c *Comments) of(file *source.File) map[int][]*ignore {
	if lines, done := c.byLine[file]; done || !strings.Contains(file.Text, "matrixvet:") {
		return lines
	}
	if c.byLine == nil {
		c.byLine, c.byName = map[*source.File]map[int][]*ignore{}, map[source.Span]*ignore{}
		c.roots = map[*source.File]*source.Node{}
	}
	if source.IsYAMLName(file.Path) {
		if doc, broken := source.Parse(file); broken == nil {
			c.roots[file] = doc.Root
		}
	}
	lines := map[int][]*ignore{}
	var waiting []*ignore
	for number := 1; number <= file.LineNumber(len(file.Text)); number++ {
		line := file.Line(number)
		for _, d := range workflow.Directives([]source.Span{line}) {
			names, reason := ruleNames(d)
			for _, name := range names {
				c.byName[name] = &ignore{name: name, rule: rule.ByID(name.Text()), reason: reason}
				waiting = append(waiting, c.byName[name])
			}
		}
		if text := strings.TrimSpace(line.Text()); !strings.HasPrefix(text, "#") && waiting != nil {
			// After a bare key there is nothing to silence but what is under it.
			code, _, _ := strings.Cut(text, " #")
			lines[number] = waiting
			if !strings.HasSuffix(strings.TrimSpace(code), ":") || code == text {
				waiting = nil
			}
			waiting = slices.Clip(waiting)
		}
	}
	c.byLine[file] = lines
	return lines
}

// ruleNames takes `ignore RULE[,RULE] [reason]` apart.
func ruleNames(d workflow.Directive) (names []source.Span, reason string) {
	rest := d.Argument
	for more := d.Verb.Text() == "ignore"; more && rest.Len() > 0; {
		end := strings.IndexAny(rest.Text()+" ", ", \t:")
		names = append(names, rest.Sub(0, end))
		more = strings.HasPrefix(rest.Text()[end:], ",")
		rest = rest.Sub(rest.Len()-len(strings.TrimLeft(rest.Text()[end:], ", \t")), rest.Len())
	}
	return names, strings.TrimLeft(rest.Text(), ":-# \t")
}
