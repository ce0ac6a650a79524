// Package config reads .github/matrixvet.yaml. A pull request can edit that file,
// so it holds no mirrors, hosts or credentials.
package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/read/source"
)

// Version is the format's version.
const Version = 1

var names = []string{".github/matrixvet.yaml", ".github/matrixvet.yml"}

// Off is the severity of a rule that is switched off.
const Off rule.Severity = 0

var severities = map[string]rule.Severity{"off": Off, "notice": rule.Notice, "warning": rule.Warning, "error": rule.Error}

// Config is one repository's settings. The zero Config changes nothing.
type Config struct {
	Severities    map[*rule.Rule]rule.Severity
	paths, images []string
	noRemote      bool
}

// Load reads a repository's config, if it has one.
func Load(r *repo.Repo) (*Config, error) {
	i := slices.IndexFunc(names, r.Exists)
	if i < 0 {
		return &Config{}, nil
	}
	if slices.ContainsFunc(names[i+1:], r.Exists) {
		return nil, fmt.Errorf("there are both %s and %s; keep one", r.Name(names[0]), r.Name(names[1]))
	}
	file, err := r.File(names[i])
	if err != nil {
		return nil, err
	}
	doc, broken := r.Parse(file)
	if broken != nil {
		return nil, broken
	}
	p := parser{Config: &Config{Severities: map[*rule.Rule]rule.Severity{}}}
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
	if hint == "" && len(known) < 5 {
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
		p.fail(version, "version %s is not known to this matrixvet, which reads version %d; upgrade matrixvet", version.Text, Version)
	}
	if p.mapping(n, "key", []string{"version", "rules", "ignore", "remote"}); version == nil {
		p.fail(n, "the file needs the line `version: %d`", Version)
	}
	for _, pair := range p.mapping(n.Get("rules"), "rule", rule.IDs()) {
		severity, ok := severities[pair.Value.Text]
		if !ok {
			p.unknown(pair.Value, "severity", slices.Sorted(maps.Keys(severities)))
		}
		p.Severities[rule.ByID(pair.Key.Text)] = severity
	}
	if remote := n.Get("remote"); remote != nil {
		if p.noRemote = strings.EqualFold(remote.Text, "false"); !remote.Is(source.Bool) {
			p.fail(remote, "remote must be true or false")
		}
	}
	p.mapping(n.Get("ignore"), "key", []string{"paths", "images"})
	p.paths, p.images = p.patterns(n.Get("ignore").Get("paths")), p.patterns(n.Get("ignore").Get("images"))
}

func (p *parser) patterns(list *source.Node) []string {
	if list != nil && list.Kind != source.Sequence && list.Kind != source.Null {
		p.fail(list, "expected a list here; start each pattern with a dash")
	}
	var patterns []string
	for _, n := range list.List() {
		// Braces multiply the work of matching, and a pull request can write them.
		if !n.Is(source.String) || !doublestar.ValidatePattern(n.Text) || len(n.Text) > 256 || strings.Count(n.Text, "{") > 3 {
			p.fail(n, "%q is not a valid pattern", n.Text)
		}
		patterns = append(patterns, strings.TrimPrefix(n.Text, "./"))
	}
	return patterns
}

func matches(patterns []string, names ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return doublestar.MatchUnvalidated(pattern, name) })
	})
}

// IgnoresPath reports whether a path from the root, or a folder above it, is ignored.
func (c *Config) IgnoresPath(name string) bool {
	for i := range name {
		if name[i] == '/' && matches(c.paths, name[:i], name[:i+1]) {
			return true
		}
	}
	return matches(c.paths, name)
}

// IgnoresImage reports whether an image is ignored, by its name or its whole reference.
func (c *Config) IgnoresImage(image *plan.Image) bool {
	ref := image.Reference
	return len(c.images) > 0 && (matches(c.images, image.Ref.String()) ||
		image.Invalid == nil && matches(c.images, ref.Name(), ref.String(), ref.Name()+":"+ref.Tag, ref.Host+"/"+ref.Name(), ref.Host+"/"+ref.Name()+":"+ref.Tag))
}

// FetchesRemote reports whether other repositories' actions and workflows may be fetched.
func (c *Config) FetchesRemote() bool { return !c.noRemote }
