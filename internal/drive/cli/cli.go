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
	"sync"
	"time"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// Process is what a run may touch besides the repository and the registries.
type Process struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Version        string
	// Now is nil for the real clock.
	Now func() time.Time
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
	// repos are those that the paths name.
	repos  []*repo.Repo
	status status
	// writing is held while a file is written, so that an interrupt leaves none in half.
	writing sync.Mutex
}

// An interrupt ends the questions to other hosts at once. This is time to print what was found without them.
const graceAfterInterrupt = 400 * time.Millisecond

// Run runs a command line, and returns the exit code. Once ctx ends, it returns soon, and
// may leave work behind that writes to no file.
func Run(ctx context.Context, args []string, p Process) int {
	r := &run{Process: p, status: status{out: p.Stderr}}
	r.out = bufio.NewWriter(r.status.clearedBy(p.Stdout))
	r.Stderr = r.status.clearedBy(p.Stderr)
	done := make(chan error, 1)
	go func() {
		err := r.start(ctx, args)
		done <- cmp.Or(r.out.Flush(), err)
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(graceAfterInterrupt):
			r.writing.Lock() // for good
		}
	}
	r.status.end()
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
	r.options, err = parse(args)
	switch {
	case err != nil:
		return fmt.Errorf("%w\nSee matrixvet --help", err)
	case r.help:
		fmt.Fprint(r.out, r.command.helpText())
		return nil
	case r.version:
		return r.printVersion(ctx)
	// The Action does not come here with a branch: it takes the repository from its event.
	case r.branch != "" && r.repository == "":
		return errors.New("--branch needs --repository, to say whose branch it is")
	}
	r.checker.OtherServer = namesOtherServer(r.Getenv)
	r.checker.Today = r.now()
	if !r.quiet {
		r.status.begin(isTerminal(r.status.out) && r.Getenv("TERM") != "dumb")
	}
	return r.command.run(r, ctx)
}

func (r *run) now() time.Time {
	if r.Now == nil {
		return time.Now()
	}
	return r.Now()
}

// note tells a person something about the run, unless it is quiet.
func (r *run) note(text string) {
	if !r.quiet {
		fmt.Fprintln(r.Stderr, safe.Text("matrixvet: "+text))
	}
}

// failsFrom returns the lowest severity that fails the run.
func (r *run) failsFrom() rule.Severity { return cmp.Or(r.threshold, r.checker.FailOn()) }
