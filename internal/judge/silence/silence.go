// Package silence applies `# matrixvet: ignore` comments to findings.
package silence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

// ignore is one rule named in one comment.
type ignore struct {
	name source.Span
	rule *rule.Rule
	used bool
}

// Comments holds the ignore comments of the files that it has been asked about.
type Comments struct {
	// byLine is keyed by the line that a comment speaks of.
	byLine map[*source.File]map[int][]*ignore
	byName map[source.Span]*ignore
}

// Silences reports whether a comment silences a finding. It looks at the line of
// the finding and at the comments just above, in a file of any kind.
func (c *Comments) Silences(f *rule.Finding) bool {
	lines := c.of(f.Span.File)
	if len(lines) == 0 {
		return false
	}
	silenced := false
	for line := f.Span.Line(); line <= f.Span.File.LineNumber(f.Span.End); line++ {
		for _, i := range lines[line] {
			if i.rule == f.Rule {
				i.used, silenced = true, true
			}
		}
	}
	return silenced
}

func (c *Comments) of(file *source.File) map[int][]*ignore {
	if lines, done := c.byLine[file]; done || !strings.Contains(file.Text, "matrixvet:") {
		return lines
	}
	if c.byLine == nil {
		c.byLine, c.byName = map[*source.File]map[int][]*ignore{}, map[source.Span]*ignore{}
	}
	lines := map[int][]*ignore{}
	var waiting []*ignore
	for number := 1; number <= file.LineNumber(len(file.Text)); number++ {
		line := file.Line(number)
		for _, d := range workflow.Directives([]source.Span{line}) {
			for _, name := range ruleNames(d) {
				c.byName[name] = &ignore{name: name, rule: rule.ByID(name.Text())}
				waiting = append(waiting, c.byName[name])
			}
		}
		if text := strings.TrimSpace(line.Text()); !strings.HasPrefix(text, "#") && waiting != nil {
			// After a bare key there is nothing to silence but what is under it.
			code, _, _ := strings.Cut(text, " #")
			if lines[number] = waiting; !strings.HasSuffix(strings.TrimSpace(code), ":") || code == text {
				waiting = nil
			}
			waiting = slices.Clip(waiting)
		}
	}
	c.byLine[file] = lines
	return lines
}

// ruleNames returns the names in `ignore RULE[,RULE] [reason]`.
func ruleNames(d workflow.Directive) []source.Span {
	var names []source.Span
	for rest, more := d.Argument, d.Verb.Text() == "ignore"; more && rest.Len() > 0; {
		end := strings.IndexAny(rest.Text()+" ", ", \t:")
		names = append(names, rest.Sub(0, end))
		more = strings.HasPrefix(rest.Text()[end:], ",")
		rest = rest.Sub(rest.Len()-len(strings.TrimLeft(rest.Text()[end:], ", \t")), rest.Len())
	}
	return names
}

// Problems reports a workflow's comments that are wrong, or that silenced nothing.
// Call it after Silences has seen every finding. answered says whether the
// registries answered for every image.
func (c *Comments) Problems(w *plan.Workflow, answered bool) []*rule.Finding {
	if w.Def == nil {
		return nil
	}
	c.of(w.File)
	var findings []*rule.Finding
	report := func(r *rule.Rule, at source.Span, message, advice string, known ...string) {
		f := &rule.Finding{Rule: r, Severity: r.Severity, Span: at, Workflow: w.File, Value: at.Text(), Message: message, Advice: advice}
		if f.Suggestion = suggest.Nearest(at.Text(), known); f.Suggestion != "" {
			f.Advice = fmt.Sprintf("did you mean %s?", f.Suggestion)
		}
		findings = append(findings, f)
	}
	for _, d := range w.Def.Directives {
		job := slices.IndexFunc(w.Jobs, func(j *plan.Job) bool { return j.Covers(d.Comment) })
		switch verb := d.Verb.Text(); {
		case verb != "ignore" && verb != "image":
			if d.Verb.Len() > 0 && (suggest.Nearest(verb, verbs) != "" || rule.ByID(strings.Fields(d.Argument.Text() + " x")[0]) != nil) {
				report(rule.BadComment, d.Verb, fmt.Sprintf("unknown word %q in a matrixvet comment", verb), "write ignore or image", verbs...)
			}
		case d.Argument.Len() == 0:
			report(rule.BadComment, d.Comment, "the comment is incomplete", "write `ignore RULE` or `image REFERENCE`")
		case verb == "image" && job < 0:
			report(rule.BadComment, d.Comment, "this image comment is in no job", "put it above the axis that it speaks of")
		case verb == "image" && namesNothing(w.Jobs[job], d):
			report(rule.BadComment, d.Argument, "this comment gives no image in any job", "check the key's spelling, and write it as ${{ matrix.KEY }}")
		}
		for _, name := range ruleNames(d) {
			switch i := c.byName[name]; {
			case i == nil:
			case i.rule == nil:
				report(rule.BadComment, name, fmt.Sprintf("unknown rule %q", name.Text()), "`matrixvet rules` lists them", rule.IDs()...)
			case !i.used && (answered || !i.rule.Online):
				report(rule.UnusedIgnore, name, fmt.Sprintf("this comment silences no %s finding", i.rule.ID), "remove it, or put it on the finding's line, or on a line of its own just above")
			}
		}
	}
	return findings
}

var verbs = []string{"ignore", "image"}

// namesNothing reports whether an image comment fails in every leg, and not for want of a secret or the like.
func namesNothing(job *plan.Job, d workflow.Directive) bool {
	for _, leg := range job.Legs {
		if leg.Skipped || slices.ContainsFunc(leg.Pulls, func(p images.Pull) bool { return d.Comment.Contains(p.At) }) {
			return false
		}
	}
	return job.Settled() && !strings.Contains(d.Argument.Text(), "secrets.") && !strings.Contains(d.Argument.Text(), "vars.") && !strings.Contains(d.Argument.Text(), "inputs.")
}
