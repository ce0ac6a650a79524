package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
)

func imagesCommand() command {
	return command{
		name:    "images",
		usage:   "[flags] REF...",
		summary: "check that some container images exist",
		run:     (*run).images,
		refuses: []string{"fix", "diff", "against", "config", "stdin-filename"},
		help: page{
			before: `matrixvet images asks the registries whether some container images exist.

Usage:
  matrixvet images [flags] REF...

REF is an image as you would give it to docker pull. With -, one is read from each
line of standard input. The exit code is 2 if a registry gives no clear answer.
`,
			flags: "format output color quiet fail-on offline mirror allow-host timeout",
			after: `
Examples:
  matrixvet images kindest/node:v1.33.12 postgres:17
  matrixvet images - < images.txt
`,
		},
	}
}

func (r *run) images(ctx context.Context) error {
	if len(r.args) == 0 {
		return errors.New("name the images to check, or - to read them from standard input")
	}
	name, lines := "<arguments>", slices.Clone(r.args)
	if i := slices.Index(lines, "-"); i >= 0 {
		content, err := r.readStdin()
		if err != nil {
			return err
		}
		if len(content) > limit.FileSize.Max {
			return fmt.Errorf("standard input is %w", limit.FileSize)
		}
		name, lines[i] = "<stdin>", content
	}
	r.connect()
	list := plan.OfReferences(source.NewFile(name, name, strings.Join(lines, "\n")))
	found := r.checker.Survey(ctx, []*plan.Workflow{list})
	err := r.conclude(found)
	// An image that is known to be wrong settles the outcome, whatever became of the others.
	settled := errors.Is(err, errFindings) && found.CountImages(verify.Missing, verify.Invalid) > 0
	unanswered := found.CountImages(verify.Unverified)
	if unanswered > 0 && !settled && (err == nil || errors.Is(err, errFindings)) {
		return fmt.Errorf("%s could not be verified", rule.Count(unanswered, "image"))
	}
	return err
}
