package shell_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// follow runs a script in which $V is the matrix value 3, beside a makefile. It returns the work that was spent.
func follow(script, makefile string, observe func(world.Event)) int {
	tree := job.FilesOf(repo.New(fstest.MapFS{"Makefile": {Data: []byte(makefile)}}, "."))
	version := value.Plain("3").Marked(func(o *value.Origin) { o.Key = "v" })
	table := models.New()
	m := &world.Machine{
		State:      world.State{Disk: world.NewDisk(tree), Env: world.RunnerEnv.Set("V", version)},
		Repository: tree, Find: table.Find, Budget: limit.NewBudget(limit.JobWork), Observe: observe,
	}
	table.Script(m, &world.Command{Site: world.Site{Env: m.Env}, Dir: world.Workspace}, "bash -e {0}", value.Plain(script))
	return limit.JobWork.Max - m.Budget.Left()
}

func TestComparisonsOfMatrixValuesAreTold(t *testing.T) {
	for script, want := range map[string][]string{
		`[ "$V" = 3 ]`:                  {"3 = 3 holds"},
		`test 4 -gt $V`:                 {"3 -lt 4 holds"},
		`[[ $V != 3* ]]`:                {"3 != 3* pattern fails"},
		`[[ 3 == $V ]]`:                 {"3 = 3 holds"},
		`[[ $V =~ ^4 || $V -ge 3 ]]`:    {"3 =~ ^4 fails", "3 -ge 3 holds"},
		`case $V in 2|3) ;; 4) ;; esac`: {"3 = 2 pattern fails", "3 = 3 pattern holds"},
		`[ "$V" = "$(probe)" ]`:         {"3 = ${{ ... }} open"},
		`[ a = b ]`:                     nil,
		`make`:                          {"3 != 4 holds"},
	} {
		var got []string
		follow(script, "ifneq (4,$(V))\nendif\nall:\n", func(e world.Event) {
			if c, ok := e.(*world.Compared); ok {
				pattern := map[bool]string{true: " pattern"}[c.Pattern]
				result := map[value.Truth]string{value.Yes: "holds", value.No: "fails", value.Maybe: "open"}[c.Holds]
				got = append(got, fmt.Sprintf("%s %s %s%s %s", c.Subject, c.Op, c.Against.Display(), pattern, result))
			}
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestWorkGrowsSlowlyWithUndecidedTests(t *testing.T) {
	for name, c := range map[string]struct{ script, makefile string }{
		"early exits":            {"probe # && exit 0\nA#=1\n", ""},
		"prerequisites":          {"", "ifeq ($(shell probe #),yes)\nall: t#\nt#: ; echo\nendif\n"},
		"a shared prerequisite":  {"", "ifeq ($(shell probe #),yes)\nall: t#\nt#: shared\nendif\n"},
		"double-colon recipes":   {"", "ifeq ($(shell probe #),yes)\nmore:: ; echo #\nendif\n"},
		"a prerequisite a level": {"", "level#: level#+\nlevel#+: level@\nifeq ($(shell probe #),yes)\nlevel#: shared\nendif\n"},
	} {
		work := func(n int) int {
			script, makefile := "", "all: more level0 ; echo $^\nshared: ; echo\n"
			for i := range n {
				numbered := strings.NewReplacer("#", strconv.Itoa(i), "@", strconv.Itoa(i+1))
				script += numbered.Replace(c.script)
				makefile += numbered.Replace(c.makefile)
			}
			return follow(script+"make", makefile, nil)
		}
		if few, many := work(6), work(60); many > 20*few {
			t.Errorf("%s: 6 take %d operations, and 60 take %d", name, few, many)
		}
	}
}
