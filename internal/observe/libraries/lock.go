package libraries

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Library holds what has been read of one repository. It is safe for concurrent use.
type Library struct {
	projects memo.Table[*source.File, *project]
	locks    memo.Table[*source.File, *lock]
}

// project is what uv reads of pyproject.toml. A group's entry may be a table that includes another group.
type project struct {
	Project struct {
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		UV struct {
			Managed       *bool
			DefaultGroups any `toml:"default-groups"`
		}
	}
}

// lock is uv.lock.
type lock struct {
	Package []struct {
		Name, Version string
		Dependencies  []struct{ Name, Marker string }
	}
}

// readTOML returns nil for a file that is not valid, or that a step may have changed.
func readTOML[T any](parsed *memo.Table[*source.File, *T], text value.Text) *T {
	file := text.UnchangedFile()
	if file == nil {
		return nil
	}
	return parsed.Get(file, func() *T {
		content := new(T)
		if toml.Unmarshal([]byte(file.Text), content) != nil {
			return nil
		}
		return content
	})
}

// synced is what a sync of a project's environment installs.
type synced struct {
	// names are the libraries that it surely installs.
	names []string
	// lock is nil where the repository has none, and uv takes the newest versions.
	lock *lock
}

// syncOf reads the project in a command's folder. It fails where the project is out of sight.
func (l *Library) syncOf(c *world.Command, options world.Options) (synced, bool) {
	p := readTOML(&l.projects, c.Stat(path.Join(c.Dir, "pyproject.toml")).Content())
	if p == nil || p.Tool.UV.Managed != nil {
		return synced{}, false
	}
	var s synced
	for _, r := range ParseRequirements(p.requirements(options)) {
		if !r.Conditional {
			s.names = append(s.names, r.Name)
		}
	}
	lockFile := c.Stat(path.Join(c.Dir, "uv.lock"))
	if lockFile.Lacking() {
		return s, true
	}
	s.lock = readTOML(&l.locks, lockFile.Content())
	if s.lock == nil {
		return synced{}, false
	}
	s.names = s.lock.withDependencies(s.names)
	return s, true
}

var ownProject = regex.Lazy(`^\./?(?:\[([\w, -]*)\])?$`)

// ownRequirements returns those of the project in the folder, for a command such as `pip install -e .[test]`.
func (l *Library) ownRequirements(c *world.Command, options world.Options) (requirements []Requirement) {
	for _, operand := range slices.Concat(options.Operands, options.All("-e")) {
		extras := ownProject().FindStringSubmatch(operand.String())
		if extras == nil || options.Has("--no-deps --override") {
			continue
		}
		p := readTOML(&l.projects, c.Stat(path.Join(c.Dir, "pyproject.toml")).Content())
		if p == nil {
			return nil
		}
		requirements = append(requirements, ParseRequirements(p.Project.Dependencies)...)
		for extra := range strings.SplitSeq(extras[1], ",") {
			requirements = append(requirements, ParseRequirements(p.Project.Extras[strings.TrimSpace(extra)])...)
		}
	}
	for i := range requirements {
		requirements[i].ofProject = true
	}
	return requirements
}

func (p *project) requirements(options world.Options) []string {
	lines := slices.Clone(p.Project.Dependencies)
	chosen := func(option world.Names, name string) bool {
		return slices.ContainsFunc(options.All(option), func(given value.Text) bool { return given.String() == name })
	}
	for name, extra := range p.Project.Extras {
		if options.Has("--all-extras") || chosen("--extra", name) {
			lines = append(lines, extra...)
		}
	}
	for name, group := range p.Groups {
		byDefault := name == "dev" && p.Tool.UV.DefaultGroups == nil && !options.Has("--no-dev --no-default-groups")
		if !byDefault && !options.Has("--all-groups") && !chosen("--group", name) {
			continue
		}
		for _, entry := range group {
			if line, isText := entry.(string); isText {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func (l *lock) withDependencies(names []string) []string {
	needs, seen := map[string][]string{}, map[string]bool{}
	for _, p := range l.Package {
		for _, dependency := range p.Dependencies {
			if dependency.Marker == "" {
				needs[p.Name] = append(needs[p.Name], dependency.Name)
			}
		}
	}
	for i := 0; i < len(names); i++ {
		if !seen[names[i]] {
			seen[names[i]] = true
			names = append(names, needs[names[i]]...)
		}
	}
	return names
}

// versionsOf returns the versions that are locked for a library: several where they differ by Python or system.
func (l *lock) versionsOf(name string) (versions []string) {
	for _, p := range l.Package {
		if p.Name == name {
			versions = append(versions, p.Version)
		}
	}
	return versions
}
