package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// page is one command's help.
type page struct {
	// before and after stand around the list of flags.
	before, after string
	flags         string
	formats       string
	// reworded describes the flags that mean something else here than in a check.
	reworded map[string]string
}

func helpOf(command string) string {
	p := pages[command]
	flags := new(options).flags()
	flags.VisitAll(func(f *pflag.Flag) { f.Hidden = !slices.Contains(strings.Fields(p.flags), f.Name) && f.Name != "help" })
	if p.formats != "" {
		flags.Lookup("format").Usage = "print as `FORMAT`: " + p.formats
	}
	for name, usage := range p.reworded {
		flags.Lookup(name).Usage = usage
	}
	return p.before + "\nFlags:\n" + flags.FlagUsages() + p.after
}

const aboutPaths = `
PATH is a repository, a folder of workflows, a file, or - for standard input.
Without one, matrixvet reads the repository that you are in.
`

var pages = map[string]page{
	"": {
		before: `matrixvet tells you when a workflow matrix will not run what you think it runs.

Usage:
  matrixvet [flags] [PATH...]          check the workflows
  matrixvet jobs [flags] [PATH...]     list the jobs that each matrix starts
  matrixvet images [flags] REF...      check that some container images exist
  matrixvet update [flags] [PATH...]   move kindest/node versions to their newest patch
  matrixvet rules [ID]                 list the rules, or explain one

Each command has its own help, such as matrixvet jobs --help.
` + aboutPaths,
		flags: "format output fail-on against fix diff offline mirror allow-host timeout repository branch explain stdin-filename version",
		after: `
Examples:
  matrixvet                            check this repository
  matrixvet --offline                  check it without the network
  matrixvet --diff                     show what --fix would change
  matrixvet --against origin/main      show what this branch changes, and fail only on new findings

To silence a finding, put "# matrixvet: ignore RULE" on its line. To turn a rule off,
use the config file, .github/matrixvet.yaml.

The exit code is 0 if the check passes, 1 if a finding fails it, and 2 if it could not be done.
`,
	},
	"jobs": {
		before: `matrixvet jobs lists the jobs that each matrix starts. It shows each job's runner,
values, tool versions and images. It uses no network.

Usage:
  matrixvet jobs [flags] [PATH...]
` + aboutPaths,
		flags: "format output against job explain stdin-filename", formats: "text or json",
		reworded: map[string]string{
			"against": "list only what differs from `BASE`, a git revision or a folder",
			"explain": "show how each image was found and what could not be followed",
		},
		after: `
Examples:
  matrixvet jobs --job test              list the jobs of one matrix
  matrixvet jobs --explain               show how each value becomes an image
  matrixvet jobs --against origin/main   show what this branch stops testing
`,
	},
	"images": {
		before: `matrixvet images asks the registries whether some container images exist.

Usage:
  matrixvet images [flags] REF...

REF is an image as you would give it to docker pull. With -, one is read from each
line of standard input.
`,
		flags: "format output fail-on offline mirror allow-host timeout",
		after: `
Examples:
  matrixvet images kindest/node:v1.33.12 postgres:17
  matrixvet images - < images.txt
`,
	},
	"update": {
		before: `matrixvet update moves each kindest/node version to the newest published patch of
its minor version, such as v1.33.7 to v1.33.12. It leaves a version alone, and says
why, if the edit would change anything else.

Usage:
  matrixvet update [flags] [PATH...]
` + aboutPaths,
		flags: "diff output mirror allow-host timeout stdin-filename",
		after: `
Examples:
  matrixvet update --diff   show the edits
  matrixvet update          make them
`,
	},
	"rules": {
		before: `matrixvet rules lists the kinds of fault that matrixvet finds. Given a rule's id,
it explains that rule with an example.

Usage:
  matrixvet rules [flags] [ID...]
`,
		flags: "format output", formats: "text or json",
		after: `
Examples:
  matrixvet rules merged-entry
`,
	},
	"action": {
		before: `matrixvet action is what the GitHub Action runs. It takes its settings from the
step's inputs, and not from flags.

Usage:
  matrixvet action
`,
	},
}
