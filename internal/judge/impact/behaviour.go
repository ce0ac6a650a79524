package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// act is one thing that a job does.
type act struct {
	// phrase follows "the job would", and detail is whatever else sets the act apart.
	phrase, detail string
	// runs names the step or program, for an act that runs one.
	runs string
	at   source.Span
	step *world.Step
}

// behaviour is all that one job does.
type behaviour struct {
	mask *strings.Replacer
	// steps holds what is done with whole steps, and others all else.
	steps, others []act
	files         []namedFile
	// limit is set where the work ran out before the job's end.
	limit *limit.Limit

	env   world.Env
	noted map[string]bool
}

func behaviourOf(w *plan.Workflow, leg *plan.Leg, mask *strings.Replacer) *behaviour {
	b := &behaviour{mask: mask, env: world.RunnerEnv, noted: map[string]bool{}}
	w.Replay(leg, nil, b.observe)
	return b
}

func (b *behaviour) observe(event world.Event) {
	at := event.Where()
	do := func(phrase string, details ...string) {
		b.others = append(b.others, act{phrase: phrase, detail: fmt.Sprint(details, at.Guard.Depth()), at: at.At, step: at.Step})
	}
	switch e := event.(type) {
	case *world.JobStarted:
		do("run on " + b.read(at, world.Workspace, e.Labels...))
		for _, c := range e.Containers {
			do("start "+b.read(at, world.Workspace, c.Image), b.read(at, world.Workspace, c.Options))
		}
	case *world.StepStarted:
		b.start(at)
	case *world.ActionUsed:
		if e.With.Kind != value.Object {
			break
		}
		for _, input := range e.With.Fields {
			do(fmt.Sprintf("give %s the input `%s: %s`", e.Name, input.Key, b.read(at, world.Workspace, input.Value.Text)))
		}
	case *world.Command:
		do("run `"+b.read(at, e.Dir, e.Args...)+"`", b.read(at, e.Dir, e.Stdin, value.Plain(e.Dir)))
		b.others[len(b.others)-1].runs = e.Name()
	case *world.FileChanged:
		do("change "+e.Path, fmt.Sprint(e.Change), b.read(at, world.Workspace, e.Content, value.Plain(e.From)))
		// A redirection happens in a shell, whose variables the next command shows.
		return
	case *world.NotFollowed:
		// Any other limit only makes a value unknown.
		if e.Limit == limit.JobWork || e.Limit == limit.Work || e.Limit == limit.Evaluation {
			b.limit = e.Limit
		}
		do("run "+e.What, b.read(at, world.Workspace, e.Inputs...))
		return
	}
	var names []string
	at.Env.Changes(b.env, func(name string) { names = append(names, name) })
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		now, _ := at.Getenv(name)
		if earlier, _ := b.env.Get(name, at.Guard); !world.IsHidden(name) && flatten(at, now) != flatten(at, earlier) {
			do("set `" + name + "=" + b.read(at, world.Workspace, now) + "`")
		}
	}
	b.env = at.Env
}

func (b *behaviour) start(at *world.Site) {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(at.Step.Run.String()), "\n")
	name := "the step `" + cmp.Or(at.Step.Node.Get("name").String(), at.Step.Uses.String(), firstLine) + "`"
	b.steps = append(b.steps, act{phrase: "run " + name, runs: name, at: at.At, step: at.Step})
	if at.Step.Condition.Len() > 0 {
		b.steps = append(b.steps, act{phrase: "skip " + name + " in some runs", at: at.At})
	}
	if at.Tolerated {
		b.steps = append(b.steps, act{phrase: "let " + name + " fail", at: at.At})
	}
}

// read joins some texts, and notes the files that they name from a folder.
func (b *behaviour) read(at *world.Site, dir string, texts ...value.Text) string {
	words := make([]string, len(texts))
	for i, text := range texts {
		words[i] = flatten(at, text)
		b.noteFiles(at, dir, words[i])
	}
	return strings.Join(words, " ")
}

// flatten gives each text that a value may be.
func flatten(at *world.Site, text value.Text) string {
	if !text.HasChoice() {
		return text.String()
	}
	var texts []string
	for _, a := range text.Alternatives(at.Guard) {
		texts = append(texts, a.Text.String())
	}
	return strings.Join(texts, " | ")
}

func (a act) String() string {
	const most = 120
	text := strings.Join(strings.Fields(shown(a.phrase)), " ")
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "..."
		text += strings.Repeat("`", strings.Count(text, "`")%2)
	}
	if a.at.File == nil {
		return text
	}
	return fmt.Sprintf("%s (%s:%d)", text, a.at.File.Name, a.at.Line())
}

func shown(text string) string {
	return strings.NewReplacer(value.Hole, "...", world.Workspace+"/", "").Replace(text)
}
