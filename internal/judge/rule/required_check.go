package rule

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/checks"
	"github.com/matrixvet/matrixvet/internal/read/protection"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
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
	Doc: "A branch can require status checks by name, and a job of a matrix has its values in its name. When the matrix changes, the old name is still required, and every pull request waits for it.\n\n" +
		"The required names come from GitHub, if you use the Action or give `--repository`. They also come from the files `.asf.yaml` and `.github/settings.yml`. You get a notice if they could not be read.\n\n" +
		"Other apps report checks too, so a name is reported only if it resembles that of one of your jobs. [Required checks](required-checks.md) has the details.",
	Wrong: requiredCheckJobs + "          - test (20)\n          - test (22)",
	Right: requiredCheckJobs + "          - test (22)\n          - test (24)",
	run: func(p *pass) {
		r := p.requirements()
		if r.first == p.Workflow {
			p.reportUnread(r)
		}
		// Names from the API have no line of their own, so those of one job share a finding.
		type cause struct {
			job  *plan.Job
			why  missReason
			line *source.Node
		}
		var causes []cause
		groups := map[cause][]missedCheck{}
		for _, miss := range r.missed[p.Workflow] {
			c := cause{miss.name.Job, miss.why, miss.Node}
			if groups[c] == nil {
				causes = append(causes, c)
			}
			groups[c] = append(groups[c], miss)
		}
		for _, c := range causes {
			p.report(c.job, r.finding(groups[c]))
		}
	},
}

func (p *pass) reportUnread(r *requirements) {
	const effect = "a required check that no job reports may go unnoticed"
	top := source.Span{File: p.File, End: len(p.File.Text)}.FirstLine()
	if p.Def != nil && p.Def.Root.Pair("on").Key != nil {
		top = p.Def.Root.Pair("on").Key.Span
	}
	if failure := p.answers.Required.Failure; failure != nil && r.asked {
		p.report(nil, Finding{Severity: Notice, Span: top, Message: "the branch's required checks could not be read from GitHub: " + failure.Why, Effect: effect, Advice: failure.Cure, Value: "api"})
	}
	if r.tooMany {
		p.report(nil, Finding{Severity: Notice, Span: top, Message: "the branch's requirements go " + limit.RequiredChecks.Error(), Effect: effect, variant: "limit"})
	}
	for _, file := range r.unreadable {
		p.report(nil, Finding{Severity: Notice, Span: file.Err.Span, Message: "the required checks in this file could not be read: " + file.Err.Message, Effect: effect})
	}
}

type missReason uint8

const (
	renamed missReason = iota
	otherEvents
	alwaysSkipped
	skippedByPaths
)

// missedCheck is a required check that some or all pull requests wait for in vain.
type missedCheck struct {
	protection.Check
	why missReason
	// akin are the names of the jobs that it was meant for, and name is the one to point at.
	akin []*checks.Name
	name *checks.Name
}

func (r *requirements) miss(check protection.Check, matching []*checks.Name) (_ missedCheck, missed bool) {
	possible := slices.DeleteFunc(slices.Clone(matching), func(n *checks.Name) bool { return n.Reported == value.No })
	switch {
	case len(possible) == 1 && possible[0].Known() && !possible[0].Unexpanded && skipsByPaths(possible[0].SkippedBy):
		return missedCheck{Check: check, why: skippedByPaths, akin: possible}, true
	case len(possible) > 0:
		return missedCheck{}, false
	case len(matching) > 0 && matching[0].SkippedBy != nil && matching[0].Known():
		return missedCheck{Check: check, why: alwaysSkipped, akin: matching}, true
	}
	if akin := r.reported.Akin(check.Name); len(akin) > 0 {
		return missedCheck{Check: check, why: renamed, akin: akin}, true
	}
	elsewhere := slices.DeleteFunc(r.elsewhere.Matching(check.Name), func(n *checks.Name) bool { return !n.Known() || n.Unexpanded })
	return missedCheck{Check: check, why: otherEvents, akin: elsewhere}, len(elsewhere) > 0
}

var (
	outputOfJob = regexp.MustCompile(`needs\.([\w-]+)\.outputs`)
	pathFilters = []string{"dorny/paths-filter", "tj-actions/changed-files", "step-security/changed-files", "step-security/paths-filter"}
)

// skipsByPaths reports whether a job's `if` asks another job which files have changed.
func skipsByPaths(job *plan.Job) bool {
	if job == nil {
		return false
	}
	read := outputOfJob.FindStringSubmatch(job.Node.Get("if").String())
	return read != nil && slices.ContainsFunc(job.Workflow.Jobs, func(other *workflow.Job) bool {
		return strings.EqualFold(other.ID, read[1]) && slices.ContainsFunc(other.Steps, func(step *workflow.Step) bool {
			action, _ := step.Action()
			return slices.Contains(pathFilters, action)
		})
	})
}

const requireASummary = "require one job that sums up the matrix instead"

func (r *requirements) finding(missed []missedCheck) Finding {
	first, job := missed[0], missed[0].name.Job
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
		Message: "no job reports " + subject, Effect: "every pull request waits for a status that never comes, and cannot be merged",
	}
	if first.Node != nil {
		f.Span, f.Related = first.Node.Span.FirstLine(), []Related{{"the job is named", f.Span}}
	}
	switch first.why {
	case renamed:
		r.adviseRenaming(&f, missed)
	case otherEvents:
		f.Message = "only a workflow that does not run for pull requests reports " + subject
		f.Advice = "add pull_request to the events of " + first.name.Workflow.File.Path + ", or remove the requirement"
	case alwaysSkipped:
		f.Message = "the job that would report " + subject + " is skipped for pull requests, and a skipped job has another name"
		f.Advice = "move the condition from the job to its steps, or " + requireASummary
	case skippedByPaths:
		f.Message = "the job that reports " + subject + " is skipped when certain files are unchanged, and a skipped job has another name"
		f.Effect = "such a pull request waits for a status that never comes, and cannot be merged"
		f.Advice = "move the condition from the job to its steps, or " + requireASummary
	}
	if by := first.name.SkippedBy; by != nil && (first.why == alwaysSkipped || first.why == skippedByPaths) {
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

func (r *requirements) adviseRenaming(f *Finding, missed []missedCheck) {
	first := missed[0]
	required := map[string]bool{}
	for _, check := range r.checks {
		required[check.Name] = true
	}
	var fresh []string
	for _, name := range first.akin {
		if name.Known() && !name.Unexpanded && name.Reported != value.No && !required[name.Text] {
			fresh, required[name.Text] = append(fresh, name.Text), true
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
	return strings.HasPrefix(name, old+" ") || strings.HasSuffix(old, ")") && strings.HasPrefix(name, strings.TrimSuffix(old, ")")+", ")
}

var nameWord = regexp.MustCompile(`[^\s(),/]+`)

// nearestName picks the name that shares most words with the old one, and of those the fewest edits away.
func nearestName(old string, names []string) string {
	words := nameWord.FindAllString(strings.ToLower(old), -1)
	var best []string
	most := -1
	for _, name := range names {
		shared := len(slices.DeleteFunc(nameWord.FindAllString(strings.ToLower(name), -1), func(word string) bool { return !slices.Contains(words, word) }))
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, name)
		}
	}
	return slices.MinFunc(best, func(a, b string) int { return cmp.Compare(suggest.Distance(old, a), suggest.Distance(old, b)) })
}

var plainName = regexp.MustCompile(`^\pL[\pL\pN _./()+=,-]*$`)

// asYAML writes a name to stand in place of a node. A comma is safe bare only in a block list.
func asYAML(name string, old *source.Node) string {
	if old.Style == source.Plain && plainName.MatchString(name) && (!strings.Contains(name, ",") || strings.TrimSpace(old.Span.Before()) == "-") {
		return name
	}
	return strconv.Quote(name)
}
