package beside

import (
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

type simulation struct {
	commands []command
	disk     world.Disk
	status   world.Status
	// skipped means that something was reported as not followed.
	skipped bool
}

type command struct {
	text string
	// sure means that it is claimed for every run, and chosen that it is claimed for one
	// arm of a single condition. Under more conditions, no run need take all the arms.
	sure, chosen bool
}

func (c command) String() string { return fmt.Sprintf("%q", c.text) }

func simulate(c Case) *simulation {
	s, files := &simulation{}, fstest.MapFS{}
	for name, content := range c.Files {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	// The real `unknown` has two answers, so a test of its output may have an arm that neither takes.
	guesses := strings.Contains(c.String(), "unknown ")
	// The real `ask` gives both answers, which the simulator cannot know of a program.
	asks := strings.Contains(c.String(), "ask ")
	table := models.New(models.Set{Programs: map[string]world.Program{
		"emit": func(m *world.Machine, c *world.Command) world.Status {
			text := ""
			for _, arg := range c.Args[1:] {
				text += arg.String() + separator
			}
			single := !guesses && m.Guard.Depth() == 1 && !m.Guard.Keyed() && !m.Guard.Condition.Repeats && value.Concat(c.Args...).Has(func(o *value.Origin) bool { return o.Chosen && (asks || !o.Guessed) })
			s.commands = append(s.commands, command{text, m.Guard == nil, single})
			return world.Succeeded
		},
		"ask": func(*world.Machine, *world.Command) world.Status { return world.Undecided },
		"unknown": func(m *world.Machine, c *world.Command) world.Status {
			m.PrintUnknown(c)
			return world.Succeeded
		},
	}})
	tree := job.FilesOf(repo.New(files, "."))
	m := &world.Machine{
		State: world.State{Disk: world.NewDisk(tree), Env: world.RunnerEnv.Set("V", value.Plain("1.33.7"))}, Repository: tree,
		Find: table.Find, Budget: limit.NewBudget(limit.JobWork), Observe: func(e world.Event) {
			_, gap := e.(*world.NotFollowed)
			s.skipped = s.skipped || gap
		},
	}
	m.Mount(world.Workspace, tree, false, &world.Site{})
	s.status = table.Script(m, &world.Command{Site: world.Site{Env: m.Env}, Dir: world.Workspace}, "bash -e {0}", value.Plain(c.Script))
	s.disk = m.Disk
	return s
}
