package libraries

import (
	"strings"

	"deps.dev/util/semver"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Requirement asks an installer for a library.
type Requirement struct {
	// Name is spelt as its registry compares it.
	Name string
	// Range is empty where any version will do.
	Range value.Text
	// Written is all of it, such as "Django~=5.2".
	Written value.Text
	// Conditional means that an environment marker may rule it out.
	Conditional bool
	// ofProject means that pyproject.toml has it, and the command only names the project.
	ofProject bool
	system    semver.System
}

// After PEP 508, without the forms that give an address.
var (
	pythonRequirement = regex.Lazy(`^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([<>=!~][^;]*|)(;.*)?$`)
	nameSeparators    = regex.Lazy(`[-_.]+`)
)

func normalName(name string) string {
	return nameSeparators().ReplaceAllString(strings.ToLower(name), "-")
}

func parsePython(written value.Text) (Requirement, bool) {
	written = written.TrimSpace()
	at := pythonRequirement().FindStringSubmatchIndex(written.String())
	if at == nil {
		return Requirement{}, false
	}
	return Requirement{
		Name: normalName(written.String()[:at[3]]), Range: written.Slice(at[4], at[5]).TrimSpace(), Written: written,
		Conditional: at[6] >= 0, system: semver.PyPI,
	}, true
}

// ParseRequirements reads those of some lines that are Python requirements.
func ParseRequirements(lines []string) (requirements []Requirement) {
	for _, line := range lines {
		if r, ok := parsePython(value.Plain(line)); ok {
			requirements = append(requirements, r)
		}
	}
	return requirements
}

// parseNPM reads NAME@RANGE, whose name may start with a scope.
func parseNPM(written value.Text) (Requirement, bool) {
	at := strings.LastIndexByte(written.String(), '@')
	if at <= 0 {
		return Requirement{}, false
	}
	return Requirement{Name: written.String()[:at], Range: written.From(at + 1), Written: written, system: semver.NPM}, true
}

// A longer range is none that people write.
const longestRange = 200

func (r Requirement) versions(text string) (semver.Set, bool) {
	if len(text) > longestRange {
		return semver.Set{}, false
	}
	constraint, err := r.system.ParseConstraint(text)
	if err != nil {
		return semver.Set{}, false
	}
	return constraint.Set(), true
}

// Admits reports whether the requirement surely allows a version.
func (r Requirement) Admits(version string) bool {
	if r.Range.Len() == 0 {
		return true
	}
	own, ok := r.versions(r.Range.String())
	if !ok {
		return false
	}
	matches, err := own.Match(version)
	return err == nil && matches
}

// Excludes reports whether the requirement surely allows no version of another range.
func (r Requirement) Excludes(other string) bool {
	if r.Range.Len() == 0 || other == "" {
		return false
	}
	own, ownOK := r.versions(r.Range.String())
	theirs, theirsOK := r.versions(other)
	if !ownOK || !theirsOK {
		return false
	}
	err := own.Intersect(theirs)
	return err == nil && own.Empty()
}

var lowerBound = regex.Lazy(`^(~=|>=|\^|~)\s*(\d+(?:\.\d+)*)($|[\s,])`)

// Floor returns the operator and the version of a range that starts at a version and goes on from there.
func (r Requirement) Floor() (operator, version string, ok bool) {
	parts := lowerBound().FindStringSubmatch(r.Range.String())
	if parts == nil {
		return "", "", false
	}
	return parts[1], parts[2], true
}

// Exactly returns the requirement for one version or one series, as its installer spells that.
func (r Requirement) Exactly(version string) string {
	if r.system != semver.PyPI {
		return r.Name + "@" + version
	}
	name := r.Written.String()[:strings.IndexAny(r.Written.String(), "<>=!~")]
	if strings.Count(version, ".") < 2 {
		version += ".*"
	}
	return name + "==" + version
}
