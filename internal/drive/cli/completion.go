package cli

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

// Each script hands the words of the line to `matrixvet completion --words`, and offers files if that prints nothing.
//
//go:embed completion.bash completion.zsh completion.fish
var completionScripts embed.FS

var shells = []string{"bash", "zsh", "fish"}

func completionCommand() command {
	return command{
		name:    "completion",
		usage:   "SHELL",
		summary: "print the completion script for bash, zsh or fish",
		run:     (*run).completion,
		refuses: []string{"fix", "diff", "against", "format", "output"},
		ownFlags: func(f *pflag.FlagSet, o *options) {
			f.BoolVar(&o.completeWords, "words", false,
				"print what could complete the last of the words after --, as the scripts ask")
		},
		help: page{
			before: `matrixvet completion prints a script that lets a shell complete commands, flags and rules.

Usage:
  matrixvet completion SHELL
`,
			after: `
Put one of these lines in your shell's start-up file:
  eval "$(matrixvet completion bash)"
  eval "$(matrixvet completion zsh)"     # after compinit
  matrixvet completion fish | source
`,
		},
	}
}

func (r *run) completion(context.Context) error {
	if r.completeWords {
		for _, word := range completions(r.args) {
			fmt.Fprintln(r.out, word)
		}
		return nil
	}
	shell := strings.Join(r.args, " ")
	if err := oneOf("the shell", shell, shells); err != nil {
		return err
	}
	script, err := completionScripts.ReadFile("completion." + shell)
	fmt.Fprint(r.out, string(script))
	return err
}

// completions lists what the last of a command line's words could become.
func completions(words []string) (fitting []string) {
	if len(words) == 0 {
		return nil
	}
	last := words[len(words)-1]
	for _, word := range candidates(words[:len(words)-1], last) {
		if strings.HasPrefix(word, last) {
			fitting = append(fitting, word)
		}
	}
	return fitting
}

func candidates(before []string, last string) (words []string) {
	o := &options{command: checkCommand()}
	flags := o.flags()
	err := flags.Parse(before)
	o.takeCommand(flags)
	var unfinished *pflag.ValueRequiredError
	flag, _, hasValue := strings.Cut(last, "=")
	switch {
	case errors.As(err, &unfinished):
		return o.command.choices(unfinished.GetFlag().Name)
	case strings.HasPrefix(last, "--") && hasValue:
		for _, choice := range o.command.choices(flag[2:]) {
			words = append(words, flag+"="+choice)
		}
	case strings.HasPrefix(last, "-"):
		o.command.listedFlags().VisitAll(func(f *pflag.Flag) {
			if !f.Hidden {
				words = append(words, "--"+f.Name)
			}
		})
	case o.command.name == "rules":
		return rule.IDs()
	case o.command.name == "completion":
		return shells
	case flags.NArg() == 0:
		return commandNames()
	}
	return words
}
