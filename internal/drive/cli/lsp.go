package cli

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/lsp"
)

func lspCommand() command {
	return command{
		name:    "lsp",
		usage:   "[flags]",
		summary: "serve findings, fixes and job lists to an editor",
		run:     (*run).lsp,
		refuses: []string{"fix", "diff", "against", "format", "output", "stdin-filename", "repository", "branch"},
		ownFlags: func(f *pflag.FlagSet, _ *options) {
			f.Bool("stdio", true, "use standard input and output, as the server always does; some editors add this flag")
		},
		help: page{
			before: `matrixvet lsp is a language server on standard input and output. An editor starts it.
It shows findings as you type, offers their fixes, and lists a matrix's jobs on hover.

Usage:
  matrixvet lsp [flags]
`,
			flags: "config offline mirror allow-host timeout",
		},
	}
}

func (r *run) lsp(ctx context.Context) error {
	err := lsp.Serve(ctx, r.Stdin, r.Stdout, lsp.Options{Version: r.Version, NewChecker: r.newChecker, Log: r.Stderr})
	if errors.Is(err, lsp.ErrNoShutdown) {
		return errFindings // the protocol asks for exit code 1
	}
	return err
}

func (r *run) newChecker() (checker *check.Checker, err error) {
	checker = &check.Checker{OtherServer: r.checker.OtherServer, Today: r.now()}
	if !r.offline {
		checker.Web, checker.Verifier = r.clients()
	}
	checker.ConfigFile, err = r.readConfig()
	return checker, err
}
