package cli

import (
	"context"
	"fmt"
)

func versionCommand() command {
	return command{
		name:    "version",
		summary: "print the version",
		run:     (*run).printVersion,
		refuses: []string{"fix", "diff", "against", "format", "output"},
		help:    page{before: "matrixvet version prints the version.\n\nUsage:\n  matrixvet version\n"},
	}
}

func (r *run) printVersion(context.Context) error {
	fmt.Fprintln(r.out, "matrixvet", r.Version)
	return nil
}
