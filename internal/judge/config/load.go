package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// Version is the format's version.
const Version = 1

var names = []string{".github/matrixvet.yaml", ".github/matrixvet.yml"}

var severities = map[string]rule.Severity{"off": Off, "notice": rule.Notice, "warning": rule.Warning, "error": rule.Error}

// Load reads the file that is given, or else the repository's own config if it has one.
func Load(r *repo.Repo, given *source.File) (*Config, error) {
	if given != nil {
		return parse(r, given)
	}
	i := slices.IndexFunc(names, r.Exists)
	if i < 0 {
		return &Config{Repo: r}, nil
	}
	if slices.ContainsFunc(names[i+1:], r.Exists) {
		return nil, fmt.Errorf("there are both %s and %s; keep one", r.Name(names[0]), r.Name(names[1]))
	}
	file, err := r.File(names[i])
	if err != nil {
		return nil, err
	}
	return parse(r, file)
}

func parse(r *repo.Repo, file *source.File) (*Config, error) {
	doc, broken := r.Parse(file)
	if broken != nil {
		return nil, broken
	}
	p := parser{Config: &Config{Repo: r}}
	if doc.Root != nil {
		p.root(doc.Root)
	}
	return p.Config, p.err
}

// parser keeps the first error.
type parser struct {
	*Config
	err error
}

func (p *parser) fail(at *source.Node, format string, args ...any) {
	if p.err == nil {
		p.err = &source.Error{Span: at.Span, Message: fmt.Sprintf(format, args...)}
	}
}

func (p *parser) unknown(at *source.Node, what string, known []string) {
	hint := suggest.DidYouMean(at.Text, known)
	if hint == "" && len(known) < 7 {
		hint = "; write one of " + strings.Join(known, ", ")
	}
	p.fail(at, "unknown %s %q%s", what, at.Text, hint)
}

// mapping returns the pairs of a mapping whose keys are all known.
func (p *parser) mapping(n *source.Node, what string, known []string) []source.Pair {
	if n != nil && n.Kind != source.Mapping && n.Kind != source.Null {
		p.fail(n, "expected a mapping here, such as `%s: ...`", known[0])
	}
	for _, pair := range n.Entries() {
		if !slices.Contains(known, pair.Key.Text) {
			p.unknown(pair.Key, what, known)
		}
	}
	return n.Entries()
}

func (p *parser) root(n *source.Node) {
	// The version comes first: a later format may have keys that we don't know.
	version := n.Get("version")
	if version != nil && version.Text != strconv.Itoa(Version) {
		p.fail(version, "version %s is not known to this matrixvet, which reads version %d; upgrade matrixvet",
			version.Text, Version)
	}
	p.mapping(n, "key", []string{"version", "fail-on", "remote", "rules", "overrides", "ignore"})
	if version == nil {
		p.fail(n, "the file needs the line `version: %d`", Version)
	}
	if level := n.Get("fail-on"); level != nil {
		p.FailOn = p.level(level, "fail-on level", Thresholds)
	}
	if remote := n.Get("remote"); remote != nil {
		p.noRemote = strings.EqualFold(remote.Text, "false")
		if !remote.Is(source.Bool) {
			p.fail(remote, "remote must be true or false")
		}
	}
	p.rules = p.settings(n.Get("rules"))
	for _, entry := range p.list(n.Get("overrides"), "entry") {
		p.mapping(entry, "key", []string{"paths", "rules"})
		o := override{p.patterns(entry.Get("paths")), p.settings(entry.Get("rules"))}
		p.overrides = append(p.overrides, o)
		if len(o.paths) == 0 || len(o.rules) == 0 {
			p.fail(entry, "each entry of overrides needs both `paths` and `rules`")
		}
	}
	p.mapping(n.Get("ignore"), "key", []string{"paths", "images"})
	p.paths, p.images = p.patterns(n.Get("ignore").Get("paths")), p.patterns(n.Get("ignore").Get("images"))
}

func (p *parser) level(n *source.Node, what string, levels map[string]rule.Severity) rule.Severity {
	level, ok := levels[n.Text]
	if !ok {
		p.unknown(n, what, slices.Sorted(maps.Keys(levels)))
	}
	return level
}

func (p *parser) settings(n *source.Node) settings {
	all := settings{}
	for _, pair := range p.mapping(n, "rule", rule.IDs()) {
		if pair.Value.Is(source.Mapping) || pair.Value.Is(source.Sequence) {
			p.fail(pair.Value, "expected off, notice, warning or error here; settings for some paths go under `overrides`")
		}
		all[rule.ByID(pair.Key.Text)] = Setting{p.level(pair.Value, "level", severities), pair.Key.Span}
	}
	return all
}

func (p *parser) list(n *source.Node, item string) []*source.Node {
	if n != nil && n.Kind != source.Sequence && n.Kind != source.Null {
		p.fail(n, "expected a list here; start each %s with a dash", item)
	}
	return n.List()
}

func (p *parser) patterns(list *source.Node) (all patterns) {
	for _, n := range p.list(list, "pattern") {
		// Braces multiply the work of matching, and a pull request can write them.
		costly := len(n.Text) > 256 || strings.Count(n.Text, "{") > 3
		if !n.Is(source.String) || !doublestar.ValidatePattern(n.Text) || costly {
			p.fail(n, "%q is not a valid pattern", n.Text)
		}
		all = append(all, pattern{strings.TrimPrefix(n.Text, "./"), n.Inner()})
	}
	return all
}
