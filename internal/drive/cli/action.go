package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/tell/actions"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
	"github.com/matrixvet/matrixvet/internal/tell/report"
	"github.com/matrixvet/matrixvet/registry"
)

func actionCommand() command {
	return command{
		name: "action",
		run:  (*run).action,
		help: page{
			before: `matrixvet action is what the GitHub Action runs. It takes its settings from the
step's inputs, and not from flags.

Usage:
  matrixvet action
`,
		},
	}
}

// flagInputs are the inputs that are flags. A list has one value a line.
var flagInputs = []string{
	"format", "output", "fail-on", "against", "fix", "diff", "offline", "config",
	"mirror", "allow-host", "timeout", "repository", "branch", "add", "drop", "series", "runners",
}

// actionOptions reads the inputs as the command line that they stand for.
func actionOptions(a *actions.Action, j job) (*options, error) {
	var args []string
	switch command := a.GetInput("command"); command {
	case "update":
		args = []string{command}
	case "", "check":
		args = []string{"--format=github"}
	default:
		return nil, oneOf("command", command, []string{"check", "update"})
	}
	lines := func(input string, each func(line string)) {
		for line := range strings.Lines(a.GetInput(input)) {
			line = strings.TrimSpace(line)
			if line != "" {
				each(line)
			}
		}
	}
	for _, name := range flagInputs {
		lines(name, func(line string) {
			if !strings.EqualFold(line, "false") && (name != "against" || !isBaseWord(line)) {
				args = append(args, "--"+name+"="+line)
			}
		})
	}
	for _, name := range []string{"fix", "diff", "offline", "series", "runners"} {
		if err := oneOf(name, strings.ToLower(cmp.Or(a.GetInput(name), "false")), []string{"true", "false"}); err != nil {
			return nil, err
		}
	}
	if a.GetInput("branch") != "" && a.GetInput("repository") == "" {
		args = append(args, "--repository="+j.Repository)
	}
	args = append(args, "--")
	lines("paths", func(line string) { args = append(args, line) })
	o, err := parse(args)
	if err != nil {
		return nil, err
	}
	o.token = a.GetInput("token")
	host := cmp.Or(a.GetInput("registry"), registry.DockerHub)
	host = strings.TrimPrefix(strings.TrimPrefix(host, "https://"), "http://")
	host, _, _ = strings.Cut(host, "/")
	login := registry.Credential{Username: a.GetInput("username"), Password: a.GetInput("password")}
	o.registry.Credentials = map[string]registry.Credential{host: login}
	return o, nil
}

func (r *run) action(ctx context.Context) error {
	a := actions.New(r.out, r.Getenv)
	err := r.runAction(ctx, a)
	var none *repo.NoWorkflowError
	if _, statErr := os.Stat(".github"); (errors.As(err, &none) || errors.Is(err, fs.ErrNotExist)) && statErr != nil {
		err = fmt.Errorf("%w. Add actions/checkout before this step", err)
	}
	if err != nil && !errors.Is(err, errFindings) {
		a.Errorf("matrixvet: %v", err)
	}
	return err
}

func (r *run) runAction(ctx context.Context, a *actions.Action) (err error) {
	j := newJob(a, r.Getenv)
	r.options, err = actionOptions(a, j)
	if err != nil {
		return err
	}
	if j.Name == "pull_request_target" {
		a.Warningf("On pull_request_target, actions/checkout takes the base branch by default, so matrixvet " +
			"may not see this pull request's changes. Use pull_request: matrixvet needs no secret, and only reads.")
	}
	r.checker.OtherServer = !j.onGitHubCom
	var notices []string
	if j.onGitHubCom {
		r.fillBranch(j)
	} else {
		if r.repository != "" {
			notices = append(notices, "The checks that the branch requires were not read, because "+errOtherServer.Error()+".")
		}
		r.repository, r.branch = "", ""
	}
	if r.command.name == "update" {
		return r.updateAction(ctx, a)
	}
	plans, err := r.prepare(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	compareWithBase := r.startComparing(ctx, j, a.GetInput("against"), plans.now)
	found, err := r.resultOf(ctx, plans, true)
	if err != nil {
		return err
	}
	summarized, err := compareWithBase(found)
	if err != nil {
		const notCompared = "Nothing was compared with the base of a pull request, so every finding counts."
		notices = append(notices, fmt.Sprintf("%s The reason: %v.", notCompared, err))
	}
	return r.tellRunner(a, found, summarized, notices)
}

// tellRunner writes the annotations, the outputs, the summary and the report.
func (r *run) tellRunner(a *actions.Action, found, summarized *result.Result, notices []string) (err error) {
	for _, notice := range notices {
		a.WithFieldsMap(map[string]string{"title": "matrixvet"}).Noticef("%s", notice)
	}
	if r.format != "github" || r.output != "" {
		report.Formats["github"](r.out, found, r.reportOptions())
	}
	if r.diff && r.output == "" {
		err = r.emitPatch(fix.Patch(found.Fixes))
	}
	summary := report.Summary(summarized, r.reportOptions(), notices...)
	err = errors.Join(err, setOutputs(a, summarized), a.AddStepSummary(summary))
	if err != nil {
		return err
	}
	err = r.finish(found)
	report.Losses(r.out, summarized.Comparison, r.reportOptions())
	return err
}

func setOutputs(a *actions.Action, found *result.Result) error {
	totals := found.Totals()
	unverified := found.CountImages(verify.Unverified) + found.CountTools(verify.Unverified)
	dropped := 0
	if found.Comparison != nil {
		dropped = len(found.Dropped)
	}
	return errors.Join(
		a.SetOutput("no-longer-tested", strconv.Itoa(dropped)),
		a.SetOutput("errors", strconv.Itoa(totals.Errors)),
		a.SetOutput("warnings", strconv.Itoa(totals.Warnings)),
		a.SetOutput("unverified", strconv.Itoa(unverified)))
}
