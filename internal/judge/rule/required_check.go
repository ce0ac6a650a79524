package rule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/requirement"
)

const requiredCheckJobs = `
test:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      node: [22, 24]
  steps:
    - run: ./test.sh ${{ matrix.node }}
-- .asf.yaml --
github:
  protected_branches:
    main:
      required_status_checks:
        contexts:
`

var requiredCheck = &Rule{
	ID: "required-check", Severity: Warning, Online: true,
	Summary: "a status check that a branch requires and no job reports",
	Doc: "A branch can require status checks by name, and a job of a matrix has its values in its name. " +
		"When the matrix changes, the old name is still required, and every pull request waits for it. " +
		"The lasting cure is to require one summary job, as [`gate-open`](#gate-open) shows.\n\n" +
		requiredSourcesDoc + checkNamesDoc + missedChecksDoc,
	Wrong: requiredCheckJobs + "          - test (20)\n          - test (22)",
	Right: requiredCheckJobs + "          - test (22)\n          - test (24)",
	run: func(p *pass) {
		p.reportUnread()
		// Names from the API have no line of their own, so those of one job share a finding.
		type cause struct {
			job  *plan.Job
			why  requirement.Reason
			line *source.Node
		}
		var causes []cause
		groups := map[cause][]requirement.Missed{}
		for _, miss := range p.required.Missed {
			c := cause{miss.Meant.Job, miss.Why, miss.Node}
			if groups[c] == nil {
				causes = append(causes, c)
			}
			groups[c] = append(groups[c], miss)
		}
		for _, c := range causes {
			p.report(c.job, p.missedFinding(groups[c]))
		}
	},
}

func (p *pass) reportUnread() {
	const effect = "a required check that no job reports may go unnoticed"
	top := source.Span{File: p.File, End: len(p.File.Text)}.FirstLine()
	if p.Def != nil && p.Def.Root.Pair("on").Key != nil {
		top = p.Def.Root.Pair("on").Key.Span
	}
	if failure := p.answers.Required.Failure; failure != nil && p.Workflow == p.all[0] && p.Repo != nil {
		p.report(nil, Finding{
			Severity: Notice, Span: top, Value: "api", Effect: effect, Advice: failure.Cure,
			Message: "the branch's required checks could not be read from GitHub: " + failure.Why,
		})
	}
	if p.required.TooMany {
		message := "the branch's requirements go " + limit.RequiredChecks.Error()
		p.report(nil, Finding{Severity: Notice, Span: top, Message: message, Effect: effect, variant: "limit"})
	}
	for _, file := range p.required.Unreadable {
		message := "the required checks in this file could not be read: " + file.Err.Message
		p.report(nil, Finding{Severity: Notice, Span: file.Err.Span, Message: message, Effect: effect})
	}
}

const requireASummary = "require one job that sums up the matrix instead"

func (p *pass) missedFinding(missed []requirement.Missed) Finding {
	first, job := missed[0], missed[0].Meant.Job
	var names []string
	for _, miss := range missed {
		names = append(names, quote(miss.Name))
	}
	subject := "the required check " + List(names)
	if len(names) > 1 {
		subject = "the required checks " + List(names)
	}
	f := Finding{
		Span: namingPlace(job), Value: strings.Join(names, " "), variant: strings.Join(names, " "),
		Message: "no job reports " + subject,
		Effect:  "every pull request waits for a status that never comes, and cannot be merged",
	}
	if first.Node != nil {
		f.Span, f.Related = first.Node.Span.FirstLine(), []Related{{"the job is named", f.Span}}
	}
	switch first.Why {
	case requirement.Renamed:
		p.adviseRenaming(&f, missed)
	case requirement.OtherEvents:
		f.Message = "only a workflow that does not run for pull requests reports " + subject
		f.Advice = "add pull_request to the events of " + first.Meant.Workflow.File.Path + ", or remove the requirement"
	case requirement.AlwaysSkipped:
		f.Message = "the job that would report " + subject + " is skipped for pull requests, and a skipped job has another name"
		f.Advice = "move the condition from the job to its steps, or " + requireASummary
	case requirement.SkippedByPaths:
		f.Message = "the job that reports " + subject + " is skipped when certain files are unchanged, " +
			"and a skipped job has another name"
		f.Effect = "such a pull request waits for a status that never comes, and cannot be merged"
		f.Advice = "move the condition from the job to its steps, or " + requireASummary
	}
	skipped := first.Why == requirement.AlwaysSkipped || first.Why == requirement.SkippedByPaths
	if by := first.Meant.SkippedBy; by != nil && skipped {
		f.Related = append(f.Related, Related{"skipped", by.Node.Get("if").Span.FirstLine()})
	}
	return f
}

// namingPlace returns what gives a job's checks their names.
func namingPlace(job *plan.Job) source.Span {
	name := job.Node.Pair("name")
	switch {
	case name.Key != nil && (job.Matrix == nil || strings.Contains(name.Value.String(), "${{")):
		return name.Value.Span.FirstLine()
	case job.Matrix != nil:
		return job.Matrix.Key.Span
	}
	return job.Key.Span
}

func (p *pass) adviseRenaming(f *Finding, missed []requirement.Missed) {
	first := missed[0]
	taken := map[string]bool{}
	for _, check := range p.required.Checks {
		taken[check.Name] = true
	}
	var fresh []string
	for _, name := range first.Akin {
		if name.Known() && !name.Unexpanded && name.Reported != value.No && !taken[name.Text] {
			fresh, taken[name.Text] = append(fresh, name.Text), true
		}
	}
	where := ""
	if first.Node == nil {
		where = " in the branch's ruleset or protection rule"
	}
	if len(fresh) == 0 {
		f.Advice = "remove the requirement" + where + ", or bring back the job of that name"
		return
	}
	// Where a job has become several, each of them has taken its place.
	successors := slices.DeleteFunc(slices.Clone(fresh), func(name string) bool { return !extendsName(name, first.Name) })
	if len(successors) == 0 {
		for _, miss := range missed {
			if nearest := nearestName(miss.Name, fresh); !slices.Contains(successors, nearest) {
				successors = append(successors, nearest)
			}
		}
	}
	if len(successors) == 1 && first.Node != nil {
		f.Suggestion = asYAML(successors[0], first.Node)
	}
	for i, name := range successors {
		successors[i] = quote(name)
	}
	f.Advice = fmt.Sprintf("require %s instead%s", List(successors), where)
}

func extendsName(name, old string) bool {
	start, hasValues := strings.CutSuffix(old, ")")
	return strings.HasPrefix(name, old+" ") || hasValues && strings.HasPrefix(name, start+", ")
}

var nameWord = regex.Lazy(`[^\s(),/]+`)

// nearestName picks the name that shares most words with the old one, and of those the fewest edits away.
func nearestName(old string, names []string) string {
	words := nameWord().FindAllString(strings.ToLower(old), -1)
	var best []string
	most := -1
	for _, name := range names {
		own := nameWord().FindAllString(strings.ToLower(name), -1)
		shared := len(slices.DeleteFunc(own, func(word string) bool { return !slices.Contains(words, word) }))
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, name)
		}
	}
	return slices.MinFunc(best, func(a, b string) int { return suggest.Distance(old, a) - suggest.Distance(old, b) })
}

var plainName = regex.Lazy(`^\pL[\pL\pN _./()+=,-]*$`)

// asYAML writes a name to stand in place of a node. A comma is safe bare only in a block list.
func asYAML(name string, old *source.Node) string {
	inBlockList := strings.TrimSpace(old.Span.Before()) == "-"
	if old.Style == source.Plain && plainName().MatchString(name) && (inBlockList || !strings.Contains(name, ",")) {
		return name
	}
	return strconv.Quote(name)
}
