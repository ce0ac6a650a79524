package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/matrixvet/matrixvet/internal/tell/report"
)

// commands lists the commands in the order of the help. Each has a file of its own.
func commands() []command {
	return []command{
		checkCommand(),
		jobsCommand(),
		coverageCommand(),
		imagesCommand(),
		updateCommand(),
		rulesCommand(),
		lspCommand(),
		completionCommand(),
		versionCommand(),
		actionCommand(),
	}
}

type command struct {
	// name is "" for the check.
	name string
	// usage and summary make its line in the list of commands. One with no summary is not listed.
	usage, summary string
	run            func(*run, context.Context) error
	// formats is nil where those of a check are offered.
	formats []string
	// refuses lists the shared flags that would do nothing, though a user may expect them to.
	refuses []string
	// ownFlags, if set, defines the flags that no other command takes.
	ownFlags func(*pflag.FlagSet, *options)
	// validate, if set, refuses flags that do not go together.
	validate func(*options) error
	help     page
}

// page is one command's help.
type page struct {
	// before and after stand around the list of flags.
	before, after string
	// flags names the shared flags that are listed beside the command's own.
	flags string
	// reworded describes the flags that mean something else here than in a check.
	reworded map[string]string
}

const aboutPaths = `
PATH is a repository, a folder of workflows, a file, or - for standard input.
Without one, matrixvet reads the repository that you are in.
`

func commandNamed(name string) (command, bool) {
	for _, c := range commands() {
		if c.name == name {
			return c, true
		}
	}
	return command{}, false
}

func commandNames() (names []string) {
	for _, c := range commands() {
		if c.name != "" && c.summary != "" {
			names = append(names, c.name)
		}
	}
	return names
}

// choices lists the values of a flag that takes one of a few.
func (c command) choices(flag string) []string {
	switch {
	case flag == "fail-on":
		return []string{"error", "warning", "never"}
	case flag == "color":
		return []string{"auto", "always", "never"}
	case flag != "format":
		return nil
	case c.formats == nil:
		return slices.Sorted(maps.Keys(report.Formats))
	}
	return c.formats
}

// owns reports whether a flag is one of the command's own.
func (c command) owns(flag string) bool {
	if c.ownFlags == nil {
		return false
	}
	own := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	c.ownFlags(own, new(options))
	return own.Lookup(flag) != nil
}

// listedFlags returns all flags, with those that the command's help leaves out hidden.
func (c command) listedFlags() *pflag.FlagSet {
	flags := new(options).flags()
	shared := strings.Fields(c.help.flags + " help")
	flags.VisitAll(func(f *pflag.Flag) { f.Hidden = !slices.Contains(shared, f.Name) && !c.owns(f.Name) })
	if c.formats != nil {
		flags.Lookup("format").Usage = "print as `FORMAT`: " + either(c.formats)
	}
	for name, usage := range c.help.reworded {
		flags.Lookup(name).Usage = usage
	}
	return flags
}

func (c command) helpText() string {
	before := c.help.before
	if c.name == "" {
		before += "\nUsage:\n" + commandList()
		before += "\nEach command has its own help, such as matrixvet jobs --help.\n" + aboutPaths
	}
	return before + "\nFlags:\n" + c.listedFlags().FlagUsages() + c.help.after
}

func commandList() string {
	var b strings.Builder
	for _, c := range commands() {
		if c.summary != "" {
			fmt.Fprintf(&b, "  matrixvet %-28s %s\n", strings.TrimSpace(c.name+" "+c.usage), c.summary)
		}
	}
	return b.String()
}
