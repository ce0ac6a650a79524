package world

import (
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/version"
)

var releaseName = regex.Lazy(`^v?\d{1,3}(\.\d+){0,2}$`)

// Release returns an action's own version, from its ref or the comment after a commit.
func (u Uses) Release() string {
	for _, name := range []string{u.Ref, u.Comment} {
		if releaseName().MatchString(name) {
			return name
		}
	}
	return ""
}

// Before reports whether an action is known to be older than a major version.
func (u Uses) Before(major int) bool {
	// A tag such as v3-node20 names no release, but it does tell the major.
	v, ok := version.Parse(u.Ref)
	if !ok || v.Prefix == "" {
		v, ok = version.Parse(u.Release())
	}
	return ok && !v.AtLeast(major)
}
