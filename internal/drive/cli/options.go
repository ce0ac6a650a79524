package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/report"
	"github.com/matrixvet/matrixvet/registry"
)

// options are one run's settings, from flags or from the Action's inputs.
type options struct {
	command string
	args    []string

	format, failOn, against, output, stdinName string
	offline, fix, diff, explain, help, version bool
	repository, branch                         string
	timeout                                    time.Duration
	mirrors, allowHosts                        []string

	// token is the Action's input. No flag sets it, since others can read a command line.
	token     string
	threshold rule.Severity
	registry  registry.Options
}

var thresholds = map[string]rule.Severity{"error": rule.Error, "warning": rule.Warning, "never": rule.Error + 1}

func (o *options) flags() *pflag.FlagSet {
	f := pflag.NewFlagSet("matrixvet", pflag.ContinueOnError)
	f.SortFlags = false
	f.SetOutput(io.Discard)
	f.StringVar(&o.format, "format", "text", "print as `FORMAT`: text, json, github or sarif")
	f.StringVar(&o.output, "output", "", "write the report to `FILE`")
	f.StringVar(&o.failOn, "fail-on", "error", "exit 1 from this `LEVEL` up: error, warning or never")
	f.StringVar(&o.against, "against", "", "compare with a git revision or a folder, `BASE`; only new findings fail")
	f.BoolVar(&o.fix, "fix", false, "apply the safe fixes")
	f.BoolVar(&o.diff, "diff", false, "print the fixes as a patch, and write nothing")
	f.BoolVar(&o.offline, "offline", false, "ask no registry; all else is checked")
	f.StringArrayVar(&o.mirrors, "mirror", nil, "ask URL as if it were HOST, given as `HOST=URL`; repeatable")
	f.StringArrayVar(&o.allowHosts, "allow-host", nil, "let `HOST` have a private address; repeatable")
	f.DurationVar(&o.timeout, "timeout", 30*time.Second, "`DURATION` for all registry work together")
	f.StringVar(&o.repository, "repository", "", "ask GitHub which checks `OWNER/NAME` requires")
	f.StringVar(&o.branch, "branch", "", "with --repository: the `BRANCH` to ask about, if not the default one")
	f.BoolVar(&o.explain, "explain", false, "with jobs: print each image's route")
	f.StringVar(&o.stdinName, "stdin-filename", "", "with -: the `PATH` that standard input stands for")
	f.BoolVar(&o.version, "version", false, "print the version")
	f.BoolVarP(&o.help, "help", "h", false, "print this help")
	return f
}

// parse reads a command line. The command is its first word that is no flag.
func parse(args []string) (*options, error) {
	o := &options{}
	flags := o.flags()
	if err := flags.Parse(args); err != nil {
		var unknown *pflag.NotExistError
		if errors.As(err, &unknown) {
			var names []string
			flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
			err = fmt.Errorf("%w%s", err, suggest.DidYouMean("--"+unknown.GetSpecifiedName(), names))
		}
		return nil, err
	}
	o.args = flags.Args()
	if len(o.args) > 0 && flags.ArgsLenAtDash() != 0 && commands[o.args[0]].run != nil && o.args[0] != "" {
		o.command, o.args = o.args[0], o.args[1:]
	}
	if o.help || o.version {
		return o, nil
	}
	var misplaced error
	flags.Visit(func(f *pflag.Flag) {
		if slices.Contains(commands[o.command].refuses, f.Name) {
			misplaced = fmt.Errorf("--%s does not go with %s", f.Name, cmp.Or(o.command, "a check; it is for `matrixvet jobs`"))
		}
	})
	return o, errors.Join(misplaced, o.validate())
}

func oneOf(flag, given string, allowed []string) error {
	if slices.Contains(allowed, given) {
		return nil
	}
	return fmt.Errorf("%s is %q, but must be %s", flag, given, strings.Join(allowed, " or "))
}

func (o *options) validate() error {
	formats := commands[o.command].formats
	if formats == nil {
		formats = slices.Sorted(maps.Keys(report.Formats))
	}
	o.threshold = thresholds[o.failOn]
	errs := []error{oneOf("--format", o.format, formats), oneOf("--fail-on", o.failOn, []string{"error", "warning", "never"})}
	refuse := func(wrong bool, message string) {
		if wrong {
			errs = append(errs, errors.New(message))
		}
	}
	stdin := slices.Contains(o.args, "-")
	refuse(o.timeout <= 0, "--timeout must be more than 0, such as 30s")
	refuse(o.fix && o.diff, "--fix writes the fixes and --diff only prints them; give one")
	refuse(stdin && (o.fix || o.command == "update" && !o.diff), "standard input cannot be written to; use --diff")
	refuse(!stdin && o.stdinName != "", "--stdin-filename needs - as a path")
	refuse(o.command == "update" && o.offline, "update needs the registry, so it does not go with --offline")
	o.registry.AllowHosts, o.registry.Mirrors = o.allowHosts, map[string]*url.URL{}
	for _, mirror := range o.mirrors {
		host, address, _ := strings.Cut(mirror, "=")
		parsed, err := url.Parse(address)
		switch {
		// The value is not repeated, since it may hold a password.
		case host == "" || err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
			refuse(true, "--mirror takes HOST=URL, such as docker.io=https://mirror.example")
		case parsed.User != nil:
			refuse(true, "a --mirror URL cannot hold credentials; store them with docker login")
		default:
			o.registry.Mirrors[host] = parsed
		}
	}
	return errors.Join(errs...)
}
