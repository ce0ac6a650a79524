// Package protection reads the status checks that files in a repository require of a branch.
package protection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// Check is one required status check.
type Check struct {
	Name string
	// App is the id or the name of the app that must report it. It is empty for any app.
	App string
	// Node is where the name is written. It is nil for one from GitHub's API.
	Node *source.Node
}

// MayBeAJob reports whether a job of GitHub Actions can satisfy the requirement.
func (c Check) MayBeAJob() bool {
	const anyApp, actionsID, actionsName = "-1", "15368", "github-actions"
	return slices.Contains([]string{"", anyApp, actionsID, actionsName}, c.App)
}

// Branch names the branch that is being checked.
type Branch struct {
	// Name is empty for the default branch where its name is not known.
	Name string
	// Default means that it is known to be the default branch.
	Default bool
}

var usualDefaults = []string{"main", "master", "trunk", "develop", "dev"}

// IsUsualDefault reports whether default branches often have this name.
func IsUsualDefault(name string) bool { return slices.Contains(usualDefaults, name) }

// Unreadable is a file whose requirements are not known.
type Unreadable struct {
	File *source.File
	Err  *source.Error
}

// Read returns what .asf.yaml and .github/settings.yml require of a branch. They may list
// other branches too, but those have workflows of their own.
func Read(r *repo.Repo, branch Branch) (checks []Check, unreadable []Unreadable) {
	root := func(name string) *source.Node {
		file, err := r.File(name)
		if err != nil || !strings.Contains(file.Text, "required_status_checks") {
			return nil
		}
		doc, broken := r.Parse(file)
		if broken != nil {
			unreadable = append(unreadable, Unreadable{file, broken})
			return nil
		}
		return doc.Root
	}
	return append(ofApache(root(".asf.yaml").Get("github"), branch), ofSettings(root(".github/settings.yml"), branch)...), unreadable
}

// ofApache follows the README, branch_protection.py and rulesets.py of apache/infrastructure-asfyaml.
func ofApache(github *source.Node, branch Branch) []Check {
	var names []string
	protected := github.Get("protected_branches")
	for _, pair := range protected.Entries() {
		names = append(names, pair.Key.Text)
	}
	branch = branch.among(names)
	return append(ofProtection(protected.Get(branch.Name)), ofRulesets(github.Get("rulesets"), branch)...)
}

// ofSettings follows lib/plugins/branches.js and docs/plugins/rulesets.md of repository-settings/app.
func ofSettings(root *source.Node, branch Branch) (checks []Check) {
	var names []string
	for _, entry := range root.Get("branches").List() {
		names = append(names, entry.Get("name").String())
	}
	if declared := root.Get("repository").Get("default_branch").String(); declared == "" {
		branch = branch.among(names)
	} else if branch.Name == "" || branch.Name == declared {
		branch = Branch{declared, true}
	}
	if i := slices.Index(names, branch.Name); i >= 0 {
		checks = ofProtection(root.Get("branches").Items[i].Get("protection"))
	}
	return append(checks, ofRulesets(root.Get("rulesets"), branch)...)
}

// among takes the default branch, if nobody has named it, to be the protected one with a usual name.
func (b Branch) among(protected []string) Branch {
	if b.Name != "" {
		return Branch{b.Name, b.Default || b.Name == "main" || b.Name == "master"}
	}
	if i := slices.IndexFunc(usualDefaults, func(name string) bool { return slices.Contains(protected, name) }); i >= 0 {
		b.Name = usualDefaults[i]
	}
	return Branch{b.Name, true}
}

func ofProtection(protection *source.Node) []Check {
	required := protection.Get("required_status_checks")
	return append(checksOf(required.Get("contexts")), checksOf(required.Get("checks"))...)
}

// checksOf reads a list of names, or of mappings that each hold a name and an app.
func checksOf(list *source.Node) (checks []Check) {
	for _, item := range list.List() {
		name := cmp.Or(item.Get("context"), item.Get("name"), item)
		app := cmp.Or(item.Get("app_id"), item.Get("integration_id"), item.Get("app_slug"))
		if name.IsScalar() && name.String() != "" {
			checks = append(checks, Check{name.Text, app.String(), name})
		}
	}
	return checks
}
