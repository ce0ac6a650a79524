// Package beside runs a script both in the simulator and with the real bash, for tests.
//
// The scripts have three programs of their own. `emit` records its arguments. `ask N`
// has a status, and `unknown N` an output, that the simulator cannot know; N is 1 or 2.
// The real script runs once for each combination of their answers.
package beside

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Case is a script, with the files of the repository that it runs in.
type Case struct {
	Script string
	Files  map[string]string
}

func (c Case) String() string {
	text := c.Script
	for name, content := range c.Files {
		text += "\n-- " + name + " --\n" + content
	}
	return text
}

// watched are the files that are compared after each script.
var watched = []string{"f", "g", "d/f"}

// Compare fails the test where the simulator claims what no real run does, or misses a
// command without saying so. It also fails if the simulator knows less than a share,
// from 0 to 1, of the real commands exactly. The test is skipped without the programs.
func Compare(t *testing.T, cases []Case, floor float64, programs ...string) {
	for _, name := range append(programs, "bash") {
		if _, err := exec.LookPath(name); err != nil {
			t.Skipf("%s is not installed", name)
		}
	}
	bin := stubs(t)
	var known, all atomic.Int64
	t.Run("case", func(t *testing.T) {
		for i, c := range cases {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				t.Parallel()
				ours, runs := simulate(c), realRuns(t, bin, c)
				if problems := ours.problems(runs); problems != nil {
					t.Errorf("%s\n\n%s", c, strings.Join(problems, "\n"))
				}
				exact, total := ours.share(runs)
				known.Add(exact)
				if exact < total {
					t.Logf("not all is known of\n%s", c)
				}
				all.Add(total)
			})
		}
	})
	share := float64(known.Load()) / float64(all.Load())
	t.Logf("%d of %d commands are known exactly", known.Load(), all.Load())
	if !(share >= floor) {
		t.Errorf("the share of known commands fell to %.3f, below %.3f", share, floor)
	}
}

// fits reports whether a partly unknown command may be a real one. An unknown may be
// any number of words, or none.
func fits(ours, real string) bool {
	for _, form := range []string{separator + value.Hole + separator, value.Hole + separator, separator + value.Hole} {
		ours = strings.ReplaceAll(ours, form, value.Hole)
	}
	return world.MayBe(ours, real)
}

func (s *simulation) share(runs []realRun) (exact, total int64) {
	for _, run := range runs {
		for _, real := range run.commands {
			total++
			if slices.ContainsFunc(s.commands, func(c command) bool { return c.text == real }) {
				exact++
			}
		}
	}
	return exact, total
}

func (s *simulation) problems(runs []realRun) (problems []string) {
	complain := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	// A way that fails the job is presumed not to be taken, where there is another.
	taken := slices.DeleteFunc(slices.Clone(runs), func(r realRun) bool { return r.failed })
	if len(taken) == 0 {
		taken = runs[:0]
		if len(runs) == 1 {
			taken = runs
		}
	}
	presumed := s.status != world.Failed && slices.ContainsFunc(taken, func(r realRun) bool { return r.failed })
	for _, ours := range s.commands {
		ran := func(r realRun) bool {
			return slices.ContainsFunc(r.commands, func(real string) bool { return fits(ours.text, real) })
		}
		if ours.sure && !presumed && slices.ContainsFunc(taken, func(r realRun) bool { return !ran(r) }) {
			complain("not every real run has %q: %v", ours.text, runs)
		} else if ours.chosen && !presumed && len(taken) == len(runs) && !slices.ContainsFunc(runs, ran) {
			complain("no real run has %q: %v", ours.text, runs)
		}
	}
	for _, run := range taken {
		for _, real := range run.commands {
			if !s.skipped && !slices.ContainsFunc(s.commands, func(c command) bool { return fits(c.text, real) }) {
				complain("missed %q; simulated %v", real, s.commands)
			}
		}
		for _, name := range watched {
			if content, exists := run.files[name]; !presumed && !s.allows(name, content, exists) {
				complain("the file %s is %q (exists: %v), not %q", name, content, exists, s.disk.Stat(world.Workspace+"/"+name, nil).Content())
			}
		}
	}
	for _, run := range runs {
		if s.status == world.Succeeded && run.failed || s.status == world.Failed && !run.failed {
			complain("the status is %v, but failed is %v in a real run", s.status, run.failed)
		}
	}
	if order := s.order(); len(runs) == 1 && order != nil && !presumed && !slices.Equal(order, runs[0].commands) {
		complain("the commands are %q, not %q", runs[0].commands, order)
	}
	return problems
}

// order returns the commands, if all is known of them.
func (s *simulation) order() (texts []string) {
	for _, c := range s.commands {
		if !c.sure || s.skipped || strings.Contains(c.text, value.Hole) {
			return nil
		}
		texts = append(texts, c.text)
	}
	return texts
}

func (s *simulation) allows(name, content string, exists bool) bool {
	switch f := s.disk.Stat(world.Workspace+"/"+name, nil); {
	case f.Exists() == value.TruthOf(!exists):
		return false
	case !exists:
		return true
	default:
		return slices.ContainsFunc(f.Content().Alternatives(nil), func(a value.Alternative) bool {
			// The simulator takes output that it cannot know to end in a line break.
			return world.MayBe(strings.ReplaceAll(a.Text.String(), value.Hole+"\n", value.Hole), content)
		})
	}
}
