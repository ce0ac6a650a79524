// Package cli turns flags and Action inputs into one options value, and runs the
// command that they name.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/term"

	"github.com/matrixvet/matrixvet/internal/ask/github"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/report"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
	"github.com/matrixvet/matrixvet/registry"
)

// Process is what a run may touch besides the repository and the registries.
type Process struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Version        string
}

// The exit codes.
const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// errFindings ends a run that did its job and found something.
var errFindings = errors.New("there are findings")

// run is one run of a command.
type run struct {
	Process
	*options
	// out takes the results.
	out     *bufio.Writer
	checker check.Checker
}

// Run runs a command line, and returns the exit code.
func Run(ctx context.Context, args []string, p Process) int {
	r := &run{Process: p, out: bufio.NewWriter(p.Stdout)}
	err := r.start(ctx, args)
	if flushErr := r.out.Flush(); flushErr != nil {
		err = flushErr
	}
	switch {
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	}
	fmt.Fprintln(p.Stderr, safe.Lines("matrixvet: "+err.Error()))
	return exitTrouble
}

func (r *run) start(ctx context.Context, args []string) (err error) {
	// A file or folder of that name is a path to check.
	if len(args) > 0 && args[0] == "help" {
		if _, err := os.Stat(args[0]); err != nil {
			args = append([]string{"--help"}, args[1:]...)
		}
	}
	if r.options, err = parse(args); err != nil {
		return fmt.Errorf("%w\nSee matrixvet --help", err)
	}
	switch {
	case r.help:
		fmt.Fprint(r.out, r.command.helpText())
	case r.version:
		fmt.Fprintln(r.out, "matrixvet", r.Version)
	// The Action does not come here with a branch: it takes the repository from its event.
	case r.branch != "" && r.repository == "":
		return errors.New("--branch needs --repository, to say whose branch it is")
	default:
		return r.command.run(r, ctx)
	}
	return nil
}

// connect readies the checker for the outside, unless the run is offline.
func (r *run) connect() {
	r.checker.Branch = github.Branch{Repository: r.repository, Name: r.branch}
	if r.offline {
		return
	}
	r.checker.Web = web.New(web.Options{Mirrors: r.registry.Mirrors, Token: cmp.Or(r.token, r.Getenv("GH_TOKEN"), r.Getenv("GITHUB_TOKEN"))})
	r.checker.Verifier = &verify.Verifier{Client: registry.New(r.registry), Clock: &web.Clock{Timeout: r.timeout}, Progress: func(open, total int, spent time.Duration) {
		waiting := fmt.Sprintf("%d of %s", open, rule.Count(total, "image"))
		if open == 0 {
			waiting = "tag lists and digests"
		}
		fmt.Fprintf(r.Stderr, "matrixvet: waiting for the registry: %s, %v of %v\n", waiting, spent.Round(time.Second), r.timeout)
	}}
}

func (r *run) onTerminal() bool {
	file, ok := r.Stdout.(*os.File)
	return ok && r.output == "" && term.IsTerminal(int(file.Fd()))
}

func (r *run) reportOptions() report.Options {
	return report.Options{
		Color:     r.onTerminal() && r.Getenv("NO_COLOR") == "" && r.Getenv("TERM") != "dumb",
		Workspace: r.Getenv("GITHUB_WORKSPACE"),
		Version:   r.Version,
	}
}

// guardOutput keeps a slip such as `--output ci.yml` from destroying what is being checked.
func (r *run) guardOutput() error {
	info, err := os.Stat(r.output)
	switch {
	case err != nil:
		return nil
	case r.checker.Reads(info):
		return fmt.Errorf("--output would overwrite %s, which is being checked; name another file", r.output)
	case isWorkflowName(r.output):
		return fmt.Errorf("--output would overwrite the workflow %s; name another file", r.output)
	}
	return nil
}

// isWorkflowName also holds for a workflow that this run leaves out, or compares with.
func isWorkflowName(name string) bool {
	full, err := filepath.Abs(name)
	return err == nil && source.IsYAMLName(name) && filepath.Base(filepath.Dir(full)) == "workflows"
}

// failsFrom returns the lowest severity that fails the run.
func (r *run) failsFrom() rule.Severity { return cmp.Or(r.threshold, r.checker.FailOn()) }

// emit sends a result to standard output, or to the file that --output names.
func (r *run) emit(write func(io.Writer)) error {
	if r.output == "" {
		write(r.out)
		return nil
	}
	if err := r.guardOutput(); err != nil {
		return err
	}
	file, err := os.Create(r.output)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	write(buffered)
	return errors.Join(buffered.Flush(), file.Close())
}

func (r *run) emitPatch(patch string) error {
	return r.emit(func(w io.Writer) {
		switch {
		case r.output != "":
			fmt.Fprint(w, patch)
		case r.onTerminal():
			fmt.Fprint(w, safe.Lines(patch))
		default:
			fmt.Fprint(w, safe.Verbatim(patch))
		}
	})
}
