package rule

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/writes"
	"github.com/matrixvet/matrixvet/internal/plan"
)

const shardGapJob = `
test:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      shard: [1, 2, 3]
  steps:
    - run: npx playwright test --shard=${{ matrix.shard }}/`

var shardGap = &Rule{
	ID: "shard-gap", Severity: Error,
	Summary: "a part of a split test suite that no job runs",
	Doc: "A test runner can split a suite into parts, called shards, and run one of them: `--shard=2/4` runs the " +
		"second of four. If the matrix lists fewer shards than the total, the tests of the others never run, and " +
		"every job passes. Shards that another job of the workflow runs are counted too.\n\n" +
		"These forms are read from any command, and from scripts in other languages:\n\n" +
		"| form | as used by |\n" +
		"| --- | --- |\n" +
		"| `--shard 2/4`, `--test-shard 2/4` | Playwright, Jest, Vitest and Node's test runner |\n" +
		"| `--partition hash:2/4` | nextest |\n" +
		"| `--splits 4 --group 2` | pytest-split |\n" +
		"| `--shard-id` with `--num-shards`, `--test-group` with `--test-group-count`, `--shard-index` with " +
		"`--total-shards` or `--shard-count` | any program |\n" +
		"| the variable `SPLIT_INDEX` or `SPLIT_INDEX1`, with `SPLIT` | cypress-split |\n" +
		"| the variables `GTEST_SHARD_INDEX` with `GTEST_TOTAL_SHARDS`, and `CI_NODE_INDEX` with `CI_NODE_TOTAL` | " +
		"GoogleTest, or any program |\n\n" +
		"Playwright, Jest, Vitest, nextest, pytest-split and `SPLIT_INDEX1` count from 1. Any other program may " +
		"count from 0 or from 1. Its options may also mean something else, so the finding is then a warning.",
	Wrong: shardGapJob + "4",
	Right: shardGapJob + "${{ strategy.job-total }}",
	run: func(p *pass) {
		// A job whose tracing was cut short may run any shard.
		if len(p.Limits) > 0 {
			return
		}
		partial := partialSuites(p.Jobs)
		if len(partial) == 0 {
			return
		}
		byTotal := p.shardsByTotal()
		for _, s := range partial {
			if lacking := s.lacking(byTotal[s.total]); lacking != nil && s.settled && s.leg != nil {
				p.report(s.leg.Job, s.finding(lacking))
			}
		}
	},
}

// partialSuites lists the suites of some jobs that lack a shard.
func partialSuites(jobs []*plan.Job) (partial []*suite) {
	for _, job := range jobs {
		partial = append(partial, suitesOf(job)...)
	}
	return slices.DeleteFunc(partial, func(s *suite) bool { return s.lacking(s.runs) == nil })
}

// shardsByTotal gathers the shards of the repository's partial suites, since the rest of one may run in another workflow.
func (p *pass) shardsByTotal() map[int]map[int]bool {
	byTotal := map[int]map[int]bool{}
	for _, w := range p.all {
		if w.Repo != p.Repo {
			continue
		}
		for _, s := range partialSuites(w.Jobs) {
			if byTotal[s.total] == nil {
				byTotal[s.total] = map[int]bool{}
			}
			maps.Copy(byTotal[s.total], s.runs)
		}
	}
	return byTotal
}

// suite is one command's shards, over all the legs of a job.
type suite struct {
	writes.Shard
	total int
	runs  map[int]bool
	// leg is one whose matrix gives the shard's number.
	leg *plan.Leg
	// settled means that no leg can run a shard that is not in runs.
	settled bool
}

// GitHub runs no more jobs for one matrix, so a larger total means something else.
const mostShards = 256

func suitesOf(job *plan.Job) (suites []*suite) {
	settled := job.Settled()
	type command struct {
		at    source.Span
		total int
	}
	byCommand := map[command]*suite{}
	for leg := range job.AllLegs() {
		settled = settled && leg.Job.Settled()
		for _, shard := range leg.Writes.Shards {
			index, badIndex := strconv.Atoi(shard.Index.String())
			total, badTotal := strconv.Atoi(shard.Total.String())
			if badIndex != nil || badTotal != nil || total > mostShards || shard.Total.Assumed() || shard.Index.Assumed() {
				mayBeSeveral := strings.ContainsAny(shard.Index.String(), "$%,-")
				settled = settled && shard.Index.Known() && shard.Total.Known() && !mayBeSeveral
				continue
			}
			s := byCommand[command{shard.At, total}]
			if s == nil {
				s = &suite{Shard: shard, total: total, runs: map[int]bool{}}
				byCommand[command{shard.At, total}], suites = s, append(suites, s)
			}
			s.runs[index] = true
			if shard.Index.Key() != "" || len(s.runs) > 1 && (leg.Job.Matrix != nil || job.Matrix != nil) {
				s.leg = leg
			}
		}
	}
	for _, s := range suites {
		s.settled = settled
	}
	return suites
}

// lacking returns the suite's shards that are not among those that run.
func (s *suite) lacking(runs map[int]bool) (lacking []string) {
	first := 1
	if runs[0] && !s.FromOne {
		first = 0
	}
	for index := first; index < first+s.total; index++ {
		if !runs[index] {
			lacking = append(lacking, strconv.Itoa(index))
		}
	}
	return lacking
}

func (s *suite) finding(lacking []string) Finding {
	noun := "shard"
	if len(lacking) > 1 {
		noun = "shards"
	}
	f := Finding{
		Span: s.axis(), Related: []Related{{"the total is given", s.At}},
		causes:  placesOf(value.OfText(s.Index), value.OfText(s.Total)),
		Message: fmt.Sprintf("the tests are split into %d shards, and no job runs %s %s", s.total, noun, List(lacking)),
		Effect:  "those tests never run, and no job fails because of it",
		Advice:  fmt.Sprintf("add %s to the matrix, or change the total to the number of shards that it lists", List(lacking)),
		Value:   fmt.Sprint(lacking, s.total),
	}
	if !s.FromOne {
		f.Severity = Warning
	}
	if s.FromOne && s.runs[0] {
		f.Effect = "those tests never run"
		f.Advice = fmt.Sprintf("this test runner counts from 1, so number the shards from 1 to %d", s.total)
	}
	return f
}

// axis returns where the matrix gives the shards' numbers.
func (s *suite) axis() source.Span {
	key, _, _ := strings.Cut(s.Index.Key(), ".")
	place := s.At
	for leg := s.leg; leg != nil; leg = leg.Job.Caller {
		if m := leg.Job.Matrix; m != nil && m.Axis(key) != nil {
			return m.Axis(key).At
		} else if m != nil && place == s.At {
			place = m.Key.Span
		}
	}
	return place
}
