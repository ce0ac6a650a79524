package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var unsetKey = &Rule{
	ID: "unset-key", Severity: Error,
	Summary: "a key that some jobs lack although they need it",
	Doc: "A key that only some `include` entries set is empty in the other jobs. " +
		"That is often what you want, so the rule reports only a few cases.\n\n" +
		"It is an error where the empty value leaves `runs-on` empty or cut short. " +
		"It is also an error where it leaves the name of an image invalid, or names an image that does not exist.\n\n" +
		"It is a warning in these two cases:\n\n" +
		"- One value in a list has no `include` entry, while at least two others get the key from theirs. " +
		"This happens when a value is added and its entry is forgotten.\n" +
		"- One `include` entry leaves out a key that every other job has. " +
		"The job uses the key where it cannot be empty, such as for a setup action's version.\n\n" +
		"It is also a warning where a value's job does the same work as that of a value such as `default`, because " +
		"`include` gives a key only to other values.\n\n" +
		"Otherwise there is no warning if the job tests whether the key is empty, gives it a fallback, or skips the " +
		"step that reads it. There is none either for a key that only adds something, such as `flags` or `suffix`.",
	Wrong: `
build:
  runs-on: ${{ matrix.runner }}
  strategy:
    matrix:
      target: [linux, darwin]
      include:
        - {target: linux, runner: ubuntu-latest}`,
	Right: `
build:
  runs-on: ${{ matrix.runner }}
  strategy:
    matrix:
      target: [linux, darwin]
      include:
        - {target: linux, runner: ubuntu-latest}
        - {target: darwin, runner: macos-latest}`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			p.reportUnsetTolerance(job)
			// A job that cannot start, or whose image was asked about, needs no second word.
			judged := map[*plan.Leg]bool{}
			for _, leg := range job.Legs {
				if leg.Combination.Uncertain || leg.Skipped {
					continue
				}
				if key := unsetLabel(leg); key != "" {
					judged[leg] = true
					effect := fmt.Sprintf("runs-on is then %s, so the job cannot start", quote(leg.Labels[0].String()))
					p.unset(leg, key, Finding{Span: job.Node.Get("runs-on").Span, Effect: effect})
				}
				for _, image := range leg.AllImages() {
					judged[leg] = judged[leg] || image.UnsetKey() != ""
					status := p.verdicts.Of(image).Status
					if image.UnsetKey() != "" && (status == verify.Invalid || status == verify.Missing) {
						f := imageFinding(image, 0, 0)
						f.Span, f.Related = image.At, nil
						f.Effect = fmt.Sprintf("the image is then %s: %s", quote(image.Ref.String()), pullFails(image))
						p.unset(leg, image.UnsetKey(), f)
					}
				}
			}
			if job.Settled() {
				p.valuesWithoutInclude(job, judged)
				p.entriesWithoutKey(job, judged)
			}
		}
	},
}

// includedIn returns where the include entries that extend a leg are written.
func includedIn(leg *plan.Leg) (entries []source.Span) {
	for _, cell := range leg.Combination.Cells {
		if cell.Included {
			entries = append(entries, leg.Job.Matrix.Include[cell.Entry].At)
		}
	}
	return slices.Compact(entries)
}

// unsetLabel returns the key for want of which a leg has no runner.
func unsetLabel(leg *plan.Leg) (key string) {
	if len(leg.Labels) != 1 {
		return ""
	}
	label := leg.Labels[0]
	if flat := label.String(); flat != "" && !strings.HasSuffix(flat, "-") && !strings.HasPrefix(flat, "-") {
		return ""
	}
	label.Has(func(o *value.Origin) bool {
		if o.Absent {
			key = o.Key
		}
		return key != ""
	})
	return key
}

// unset reports a key that a leg lacks, at the read that stands in f.Span if there is one.
func (p *pass) unset(leg *plan.Leg, key string, f Finding) {
	job := leg.Job
	isOther := func(r plan.Read) bool { return len(r.Keys) == 0 || r.IsLabel() || !r.Touches(key) }
	reads := slices.DeleteFunc(slices.Clone(job.Reads()), isOther)
	// A key that no job has is undefined-key's to report.
	if len(reads) == 0 || !slices.ContainsFunc(job.Legs, func(l *plan.Leg) bool { return l.Matrix.Get(key).Kind != value.Null }) {
		return
	}
	i := slices.IndexFunc(reads, func(r plan.Read) bool { return f.Span.Contains(r.Expr.Span()) })
	f.Span, f.Value = reads[max(i, 0)].Expr.Span(), job.ID+" "+key
	f.Message = fmt.Sprintf("matrix.%s is not set in the job %s", key, quote(leg.Name))
	f.Advice = fmt.Sprintf("set %s for that job in include, or write a fallback such as matrix.%s || '...'", key, key)
	f.causes = nil
	if leg.Combination.Added {
		entry := leg.AddedBy().At
		f.Related, f.causes = []Related{{"that job is added", entry}}, []source.Span{entry}
	} else {
		f.causes = includedIn(leg)
	}
	f.explains = keyUnset.of(job, key)
	p.report(job, f, leg)
}
