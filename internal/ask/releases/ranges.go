package releases

import (
	"strings"

	"deps.dev/util/semver"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

// versionRange is a range as node-semver reads it, which is what the actions use.
type versionRange struct {
	constraint *semver.Constraint
	// invalid means that node-semver surely refuses it. With neither field set, it is
	// one of the rare forms that only node-semver may be able to read.
	invalid bool
}

var (
	oneWord = regex.Lazy(`^[\w/.+*-]+$`)
	// node-semver drops these before it reads a range.
	dropped = regex.Lazy(`^vv|[^/]\*|^\*|\+|[.v][xX]`)
	// wildEnd matches a hyphen range's last wildcards, which change nothing.
	wildEnd = regex.Lazy(`( - v?\d+(?:\.\d+)?)(?:\.[xX*])+$`)
)

func parseRange(text string) versionRange {
	constraint, err := semver.NPM.ParseConstraint(wildEnd().ReplaceAllString(text, "$1"))
	if err != nil {
		return versionRange{invalid: strings.Contains(text, ",") || oneWord().MatchString(text) && !dropped().MatchString(text)}
	}
	return versionRange{constraint: constraint}
}

func (r versionRange) holds(text string) bool {
	return r.constraint != nil && r.constraint.Match(text)
}

func (r versionRange) holdsEntry(e entry) bool { return r.holds(e.version) }

// searchFor returns a search of some places for a range.
func (q question) searchFor(r versionRange, places ...place) search {
	if r.constraint == nil && (!r.invalid || !q.isFamiliar()) {
		return search{}
	}
	return search{places: places, unreadable: r.invalid}
}
