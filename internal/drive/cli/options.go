package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/judge/config"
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
	mirrors, allowHosts, onlyJobs              []string

	// token is the Action's input. No flag sets it, since others can read a command line.
	token string
	// threshold is 0 where --fail-on is not given, so that the config decides.
	threshold rule.Severity
	registry  registry.Options
}

var (
	repositoryName = regexp.MustCompile(`^[A-Za-z0-9][\w-]*/[\w.-]*[\w-][\w.-]*$`)
	// What git check-ref-format refuses in a branch's name.
	notInBranch = regexp.MustCompile(`[\x00-\x20\x7f~^:?*[\\]|\.\.|//|@\{|(^|/)\.|\.lock(/|$)|^[-/]|[/.]$`)
)

func (o *options) flags() *pflag.FlagSet {
	f := pflag.NewFlagSet("matrixvet", pflag.ContinueOnError)
	f.SortFlags = false
	f.SetOutput(io.Discard)
	f.StringVar(&o.format, "format", "text", "print the report as `FORMAT`: text, json, github or sarif")
	f.StringVar(&o.output, "output", "", "write the report to `FILE`")
	f.StringVar(&o.failOn, "fail-on", "", "fail on findings of this `LEVEL` or worse: error (the default), warning or never")
	f.StringVar(&o.against, "against", "", "compare with `BASE`, a git revision or a folder; only new findings fail")
	f.BoolVar(&o.fix, "fix", false, "make the fixes that have one right answer")
	f.BoolVar(&o.diff, "diff", false, "print the edits as a patch, and change no file")
	f.BoolVar(&o.offline, "offline", false, "use no network, so do not ask whether images and versions exist")
	f.StringArrayVar(&o.mirrors, "mirror", nil, "send the requests for a host to another address, given as `HOST=URL`; may be repeated")
	f.StringArrayVar(&o.allowHosts, "allow-host", nil, "allow the registry `HOST` to have a private address; may be repeated")
	f.DurationVar(&o.timeout, "timeout", 30*time.Second, "wait at most this `DURATION` for all requests together")
	f.StringVar(&o.repository, "repository", "", "ask GitHub which status checks the repository `OWNER/NAME` requires")
	f.StringVar(&o.branch, "branch", "", "with --repository, ask about this `BRANCH` and not the default one")
	f.StringArrayVar(&o.onlyJobs, "job", nil, "list only the job with this `ID`; may be repeated")
	f.BoolVar(&o.explain, "explain", false, "with jobs, show how each image was found and what could not be followed")
	f.StringVar(&o.stdinName, "stdin-filename", "", "with -, treat standard input as the file at `PATH`")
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
		if slices.Contains(commands[o.command].refuses, f.Name) || f.Name == "job" && o.command != "jobs" {
			misplaced = fmt.Errorf("--%s does not go with %s", f.Name, cmp.Or(o.command, "a check; it is for `matrixvet jobs`"))
		}
	})
	return o, errors.Join(misplaced, o.validate())
}

func oneOf(flag, given string, allowed []string) error {
	if slices.Contains(allowed, given) {
		return nil
	}
	last := len(allowed) - 1
	choices := strings.TrimPrefix(strings.Join(allowed[:last], ", ")+" or "+allowed[last], " or ")
	return fmt.Errorf("%s is %q, but must be %s", flag, given, choices)
}

func (o *options) validate() error {
	formats := commands[o.command].formats
	if formats == nil {
		formats = slices.Sorted(maps.Keys(report.Formats))
	}
	o.threshold = config.Thresholds[o.failOn]
	errs := []error{oneOf("--format", o.format, formats), oneOf("--fail-on", cmp.Or(o.failOn, "error"), []string{"error", "warning", "never"})}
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
	refuse(o.repository != "" && !repositoryName.MatchString(o.repository), "--repository takes OWNER/NAME, such as octo-org/octo-repo")
	refuse(notInBranch.MatchString(o.branch), fmt.Sprintf("--branch is %q, which git does not allow as a branch's name", o.branch))
	o.branch = strings.TrimPrefix(o.branch, "refs/heads/")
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
