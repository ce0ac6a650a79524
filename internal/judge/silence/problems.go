package silence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

var verbs = []string{"ignore", "image"}

// review is the search for faulty comments in one file.
type review struct {
	*Comments
	workflow *plan.Workflow
	answered func(*rule.Rule) bool
	findings []*rule.Finding
}

// Problems reports the comments that are wrong, or that silenced nothing: those of
// a workflow, and of some other files that it leads to. Call it after Apply has seen
// every finding. answered says whether a rule got every answer that it needs.
func (c *Comments) Problems(w *plan.Workflow, others []*source.File, answered func(*rule.Rule) bool) []*rule.Finding {
	if w.Def == nil || w.Crash != nil {
		return nil
	}
	r := review{Comments: c, workflow: w, answered: answered}
	for _, file := range append([]*source.File{w.File}, others...) {
		r.file(file)
	}
	return r.findings
}

// addressed matches a comment that is meant for matrixvet, even if it is not well formed.
var addressed = regex.Lazy(`(?i)#[ \t]*(matrixvet(?:[ \t]*:|[ \t_-]+(?:ignore|disable)(?:[^ \t\w]|[ \t]+\w+-\w|$)))`)

func (r *review) file(file *source.File) {
	r.of(file)
	lastLine := 0
	for _, match := range addressed().FindAllStringSubmatchIndex(file.Text, limit.Findings.Max) {
		comment := source.Span{File: file, Start: match[0], End: len(file.Text)}.FirstLine()
		comment = comment.Sub(0, len(strings.TrimRight(comment.Text(), " \t")))
		inYAML := r.isYAMLComment(comment)
		if comment.Line() == lastLine || !inYAML && !isScriptComment(comment) {
			continue
		}
		lastLine = comment.Line()
		if directives := workflow.Directives([]source.Span{comment}); len(directives) > 0 {
			r.directive(directives[0], inYAML)
		} else {
			r.notUnderstood(comment.Sub(match[2]-match[0], comment.Len()), "matrixvet: ")
		}
	}
}

func (r *review) isYAMLComment(comment source.Span) bool {
	all := r.workflow.Def.Comments
	i, _ := slices.BinarySearchFunc(all, comment.Start+1, func(c source.Span, at int) int { return c.Start - at })
	return i > 0 && all[i-1].Contains(comment)
}

// isScriptComment leaves out a # in a string, such as one that a step prints.
func isScriptComment(comment source.Span) bool {
	before := comment.Before()
	closed := strings.Count(before, `"`)%2+strings.Count(before, "'")%2+strings.Count(before, "`")%2 == 0
	return closed && (before == "" || strings.ContainsAny(before[len(before)-1:], " \t#"))
}

func (r *review) report(kind *rule.Rule, at source.Span, message, advice string, known ...string) *rule.Finding {
	f := &rule.Finding{
		Rule: kind, Severity: kind.Severity, Span: at, Workflow: r.workflow.File,
		Value: at.Text(), Message: message, Advice: advice,
	}
	f.Suggestion = suggest.Nearest(at.Text(), known)
	if f.Suggestion != "" {
		f.Advice = fmt.Sprintf("did you mean %s?", f.Suggestion)
	}
	r.findings = append(r.findings, f)
	return f
}

func (r *review) bad(at source.Span, message, advice string, known ...string) *rule.Finding {
	return r.report(rule.BadComment, at, message, advice, known...)
}

func (r *review) directive(d workflow.Directive, inYAML bool) {
	job := slices.IndexFunc(r.workflow.Jobs, func(j *plan.Job) bool { return j.Covers(d.Comment) })
	switch verb := d.Verb.Text(); {
	case verb == "":
		r.notUnderstood(d.Comment, "# matrixvet: ")
	case !slices.Contains(verbs, verb):
		if suggest.Nearest(verb, verbs) != "" || rule.ByID(strings.Fields(d.Argument.Text() + " x")[0]) != nil {
			r.bad(d.Verb, fmt.Sprintf("%q is not a word that a matrixvet comment can start with", verb),
				"write ignore or image", verbs...)
		} else {
			r.notUnderstood(source.Span{File: d.Verb.File, Start: d.Verb.Start, End: d.Comment.End}, "")
		}
	case d.Argument.Len() == 0:
		r.bad(d.Comment, "this comment does not say which "+map[string]string{"ignore": "rule", "image": "image"}[verb]+" it means",
			"write `ignore RULE` or `image REFERENCE`")
	case verb == "ignore":
		r.ignore(d, inYAML)
	case !inYAML:
		r.bad(d.Comment, "an image comment has no effect in a script or an action",
			"move it into the workflow's job, outside any `run` block")
	case job < 0:
		r.bad(d.Comment, "this image comment is outside every job", "move it into the job that pulls the image")
	case namesNothing(r.workflow.Jobs[job], d):
		r.bad(d.Argument, "this comment gives no image in any job",
			"check the key's spelling, and write it as ${{ matrix.KEY }}")
	}
}

func (r *review) ignore(d workflow.Directive, inYAML bool) {
	names, reason := ruleNames(d)
	for _, name := range names {
		switch i := r.byName[name]; {
		case i == nil:
		case i.rule == nil:
			r.bad(name, fmt.Sprintf("there is no rule named %q", name.Text()),
				"run `matrixvet rules` to see their names", rule.IDs()...)
		// Another workflow, which is not being checked, may need a comment in a script.
		case !i.used && (inYAML || name.File == r.workflow.File) && r.answered(i.rule):
			r.report(rule.UnusedIgnore, name, fmt.Sprintf("this comment silences no %s finding", i.rule.ID),
				"remove it, or put it on the finding's line or on the line just above")
		}
	}
	more := rulesIn(reason)
	reasonIsRules := len(more) > 0 && len(more) == len(strings.Fields(reason))
	if reasonIsRules && len(rulesIn(d.Argument.Text())) > len(names) {
		f := r.bad(d.Argument, fmt.Sprintf("%s is read as the reason, so it is not silenced", reason),
			"put commas between the rules")
		f.Suggestion = strings.Join(rulesIn(d.Argument.Text()), ",")
	}
}

// notUnderstood reports a comment of no known form. The prefix is the part of a right one that at takes in.
func (r *review) notUnderstood(at source.Span, prefix string) {
	f := r.bad(at, "matrixvet does not understand this comment, so it has no effect",
		"write `# matrixvet: ignore RULE` or `# matrixvet: image REFERENCE`; if it is only a remark, start it with another word")
	if ids := rulesIn(at.Text()); len(ids) > 0 {
		f.Suggestion = prefix + "ignore " + strings.Join(ids, ",")
		f.Advice = "write `# matrixvet: ignore " + strings.Join(ids, ",") + "`"
	}
}

// rulesIn lists the rules that a text names, each once.
func rulesIn(text string) (ids []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') }) {
		if rule.ByID(word) != nil && !slices.Contains(ids, word) {
			ids = append(ids, word)
		}
	}
	return ids
}

// namesNothing reports whether an image comment fails in every leg, and not for want of a secret or the like.
func namesNothing(job *plan.Job, d workflow.Directive) bool {
	for _, leg := range job.Legs {
		if leg.Skipped || slices.ContainsFunc(leg.Pulls, func(p images.Pull) bool { return d.Comment.Contains(p.At) }) {
			return false
		}
	}
	reads := func(context string) bool { return strings.Contains(d.Argument.Text(), context+".") }
	return job.Settled() && !reads("secrets") && !reads("vars") && !reads("inputs")
}
