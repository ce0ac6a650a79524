package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/judge/config"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/registry"
)

// options are one run's settings, from flags or from the Action's inputs.
type options struct {
	command command
	args    []string

	format, failOn, against, output, stdinName string
	offline, fix, diff, help, version          bool
	quiet, completeWords                       bool
	color, config                              string
	repository, branch                         string
	timeout                                    time.Duration
	mirrors, allowHosts                        []string

	jobsOptions
	updateOptions

	// token is the Action's input. No flag sets it, since others can read a command line.
	token string
	// threshold is 0 where --fail-on is not given, so that the config decides.
	threshold rule.Severity
	registry  registry.Options
}

var (
	repositoryName = regex.Lazy(`^[A-Za-z0-9][\w-]*/[\w.-]*[\w-][\w.-]*$`)
	// What git check-ref-format refuses in a branch's name.
	notInBranch = regex.Lazy(`[\x00-\x20\x7f~^:?*[\\]|\.\.|//|@\{|(^|/)\.|\.lock(/|$)|^[-/]|[/.]$`)
)

func (o *options) flags() *pflag.FlagSet {
	f := pflag.NewFlagSet("matrixvet", pflag.ContinueOnError)
	f.SortFlags = false
	f.SetOutput(io.Discard)
	f.StringVar(&o.format, "format", "text", "print the report as `FORMAT`: text, json, github or sarif")
	f.StringVar(&o.output, "output", "", "write the report to `FILE`")
	f.StringVar(&o.color, "color", "auto", "use colours `WHEN`: auto, always or never")
	f.BoolVarP(&o.quiet, "quiet", "q", false, "print the findings, and no totals, hints or progress")
	f.StringVar(&o.config, "config", "", "read the settings from `FILE` and not from .github/matrixvet.yaml")
	f.StringVar(&o.failOn, "fail-on", "",
		"fail on findings of this `LEVEL` or worse: error (the default), warning or never")
	f.StringVar(&o.against, "against", "", "compare with `BASE`, a git revision or a folder; only new findings fail")
	f.BoolVar(&o.fix, "fix", false, "make the fixes that have one right answer")
	f.BoolVar(&o.diff, "diff", false, "print the edits as a patch, and change no file")
	f.BoolVar(&o.offline, "offline", false, "use no network, so do not ask whether images and versions exist")
	f.StringArrayVar(&o.mirrors, "mirror", nil,
		"send the requests for a host to another address, given as `HOST=URL`; may be repeated")
	f.StringArrayVar(&o.allowHosts, "allow-host", nil,
		"allow the registry `HOST` to have a private address; may be repeated")
	f.DurationVar(&o.timeout, "timeout", 30*time.Second, "wait at most this `DURATION` for all requests together")
	f.StringVar(&o.repository, "repository", "", "ask GitHub which status checks the repository `OWNER/NAME` requires")
	f.StringVar(&o.branch, "branch", "", "with --repository, ask about this `BRANCH` and not the default one")
	for _, c := range commands() {
		if c.ownFlags != nil {
			c.ownFlags(f, o)
		}
	}
	f.StringVar(&o.stdinName, "stdin-filename", "", "with -, treat standard input as the file at `PATH`")
	f.BoolVar(&o.version, "version", false, "print the version")
	f.BoolVarP(&o.help, "help", "h", false, "print this help")
	return f
}

// parse reads a command line. The command is its first word that is no flag.
func parse(args []string) (*options, error) {
	o := &options{command: checkCommand()}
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
	o.takeCommand(flags)
	if o.help || o.version {
		return o, nil
	}
	var misplaced error
	flags.Visit(func(f *pflag.Flag) { misplaced = cmp.Or(misplaced, o.command.refuse(f.Name)) })
	return o, errors.Join(misplaced, o.validate())
}

// takeCommand splits the words that are no flags into the command and its arguments.
func (o *options) takeCommand(flags *pflag.FlagSet) {
	o.args = flags.Args()
	if len(o.args) > 0 && flags.ArgsLenAtDash() != 0 && o.args[0] != "" {
		if named, ok := commandNamed(o.args[0]); ok {
			o.command, o.args = named, o.args[1:]
		}
	}
}

// refuse fails for a flag that the command does not take.
func (c command) refuse(flag string) error {
	name := cmp.Or(c.name, "a check")
	for _, other := range commands() {
		if other.name != c.name && other.owns(flag) {
			return fmt.Errorf("--%s does not go with %s; it is for `matrixvet %s`", flag, name, other.name)
		}
	}
	if slices.Contains(c.refuses, flag) {
		return fmt.Errorf("--%s does not go with %s", flag, name)
	}
	return nil
}

var errReadOnlyInput = errors.New("standard input cannot be written to; use --diff")

// either lists some choices, as "a, b or c".
func either(choices []string) string {
	last := len(choices) - 1
	return strings.TrimPrefix(strings.Join(choices[:last], ", ")+" or "+choices[last], " or ")
}

func oneOf(flag, given string, allowed []string) error {
	if slices.Contains(allowed, given) {
		return nil
	}
	return fmt.Errorf("%s is %q, but must be %s", flag, given, either(allowed))
}

func (o *options) validate() error {
	o.threshold = config.Thresholds[o.failOn]
	errs := []error{
		oneOf("--format", o.format, o.command.choices("format")),
		oneOf("--fail-on", cmp.Or(o.failOn, "error"), o.command.choices("fail-on")),
		oneOf("--color", o.color, o.command.choices("color")),
	}
	refuse := func(wrong bool, message string) {
		if wrong {
			errs = append(errs, errors.New(message))
		}
	}
	stdin := slices.Contains(o.args, "-")
	refuse(o.timeout <= 0, "--timeout must be more than 0, such as 30s")
	refuse(o.fix && o.diff, "--fix writes the fixes and --diff only prints them; give one")
	refuse(stdin && o.fix, errReadOnlyInput.Error())
	refuse(!stdin && o.stdinName != "", "--stdin-filename needs - as a path")
	if o.command.validate != nil {
		errs = append(errs, o.command.validate(o))
	}
	refuse(o.repository != "" && !repositoryName().MatchString(o.repository),
		"--repository takes OWNER/NAME, such as octo-org/octo-repo")
	refuse(notInBranch().MatchString(o.branch),
		fmt.Sprintf("--branch is %q, which git does not allow as a branch's name", o.branch))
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
