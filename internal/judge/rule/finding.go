package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Severity is how sure it is that a finding does harm.
type Severity uint8

// The severities. An error is proved: the job fails, or does not test what is written. A warning
// is very likely such a fault. A notice changes nothing that runs, or says what cannot be known.
const (
	Notice Severity = iota + 1
	Warning
	Error
)

func (s Severity) String() string { return [...]string{"", "notice", "warning", "error"}[s] }

// Finding is one fault, at the text to change.
type Finding struct {
	Rule     *Rule
	Severity Severity
	Span     source.Span
	// Workflow is the checked file that led here, and Job the first job's id.
	Workflow *source.File
	Job      string
	// Jobs names the jobs that it touches.
	Jobs []string
	// Message says what is wrong, Effect what GitHub does, and Advice what to write.
	Message, Effect, Advice string
	Related                 []Related
	// Suggestion replaces exactly the text of Span.
	Suggestion string
	// Fix is set where there is one right answer.
	Fix []source.Edit
	// Value is what the finding is about. With the rule, it identifies the finding
	// from one revision to the next.
	Value string
	// Old means that the revision compared against has it too.
	Old bool
	// Silenced is set where the user has asked not to hear of it.
	Silenced *Silence
	// Withheld says why a fix was taken away: what else it would change.
	Withheld string

	// causes are the places of the values that it rests on.
	causes []source.Span
	// explains names the faults that it is the finding for, and restsOn those that it may only follow from.
	explains, restsOn []fault
	// misplaces is an include entry whose values, for this cause, reach the wrong jobs.
	misplaces source.Span
	// leavesErrors means that an error which follows from this warning is reported too,
	// so that a job that will fail still fails the check.
	leavesErrors bool
	// standsAlone means that no other finding follows from it, though its rule is a Cause.
	standsAlone bool
	// once, where set, makes findings with the same text one, wherever they are.
	once string
	// variant tells apart the findings of one rule at one span.
	variant string
}

// Silence says what silenced a finding.
type Silence struct {
	By Silencer
	// At is the rule's name in the comment, or the config's line.
	At source.Span
	// Reason is "" for a comment that gives none.
	Reason string
}

// Silencer is a way to silence a finding.
type Silencer string

// The silencers.
const (
	ByComment Silencer = "comment"
	ByConfig  Silencer = "config"
)

// Related is another place that explains a finding.
type Related struct {
	Label string
	Span  source.Span
}

// Text returns the finding as sentences that stand alone.
func (f *Finding) Text() string {
	text := f.Message
	for _, more := range []string{f.Effect, f.Advice} {
		if more == "" {
			continue
		}
		if !strings.HasSuffix(text, "?") {
			text += "."
		}
		// Only our own words are capitalised, never a value or a name.
		first, _, _ := strings.Cut(more, " ")
		if strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") == "" && first != "kind" && first != "matrixvet" {
			more = strings.ToUpper(more[:1]) + more[1:]
		}
		text += " " + more
	}
	return text
}

type identity struct {
	rule *Rule
	span source.Span
	text string
}

func (f *Finding) identity() identity {
	if f.once != "" {
		return identity{rule: f.Rule, text: f.once}
	}
	return identity{f.Rule, f.Span, f.variant}
}

// absorb merges another job's finding for the same cause into f.
func (f *Finding) absorb(other *Finding) {
	jobs, fix, withheld := f.Jobs, f.Fix, cmp.Or(f.Withheld, other.Withheld)
	explains := slices.Compact(slices.Concat(f.explains, other.explains))
	const mostJobs = 1000
	for _, name := range other.Jobs {
		if len(jobs) < mostJobs && !slices.Contains(jobs, name) {
			jobs = append(jobs, name)
		}
	}
	if len(fix) == 0 || len(other.Fix) == 0 || fix[0] != other.Fix[0] {
		fix = nil
	}
	for _, edit := range other.Fix {
		if fix != nil && !slices.Contains(fix, edit) {
			fix = append(fix, edit)
		}
	}
	if other.Severity > f.Severity {
		job := f.Job
		*f = *other
		f.Job = job
	}
	f.Jobs, f.Fix, f.Withheld, f.explains = jobs, fix, withheld, explains
}
