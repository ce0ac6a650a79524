package tox

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/observe/libraries"
)

// The plugins that pick environments by the job's Python.
const (
	actionsPlugin = "tox-gh-actions"
	ghPlugin      = "tox-gh"
)

// installation is what the job is seen to install of tox.
type installation struct {
	// requirement is the one that names tox itself, if any does.
	requirement libraries.Requirement
	plugins     []string
	// isolated means that tox has a Python of its own, as under pipx.
	isolated bool
}

func (i *installation) add(requirements []libraries.Requirement) {
	for _, r := range requirements {
		if r.Name == "tox" {
			i.requirement = r
		} else if strings.HasPrefix(r.Name, "tox-") && !i.has(r.Name) {
			i.plugins = append(i.plugins, r.Name)
		}
	}
}

func (i *installation) has(plugin string) bool { return slices.Contains(i.plugins, plugin) }

// hasStrangers reports whether a plugin may add environments or read variables.
func (i *installation) hasStrangers() bool {
	return slices.ContainsFunc(i.plugins, func(name string) bool {
		return !slices.Contains([]string{actionsPlugin, ghPlugin, "tox-uv", "tox-uv-bare"}, name)
	})
}

// isBefore4 reports whether it is surely tox 3 or older.
func (i *installation) isBefore4() bool { return i.requirement.Excludes(">=4") }

// isNewest reports whether the job installs tox in sight, with no upper bound below the next major version.
func (i *installation) isNewest() bool {
	return (i.requirement.Name != "" || i.plugins != nil) && i.requirement.Admits("4.999")
}
