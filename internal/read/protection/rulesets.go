package protection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// ofRulesets reads rulesets as GitHub's API takes them, and in the short form of .asf.yaml.
func ofRulesets(rulesets *source.Node, branch Branch) (checks []Check) {
	for _, ruleset := range rulesets.List() {
		target := cmp.Or(ruleset.Get("target").String(), ruleset.Get("type").String(), "branch")
		if target != "branch" || cmp.Or(ruleset.Get("enforcement").String(), "active") != "active" || !covers(ruleset, branch) {
			continue
		}
		checks = append(checks, checksOf(ruleset.Get("required_status_checks"))...)
		for _, rule := range ruleset.Get("rules").List() {
			if rule.Get("type").String() == "required_status_checks" {
				checks = append(checks, checksOf(rule.Get("parameters").Get("required_status_checks"))...)
			}
		}
	}
	return checks
}

func covers(ruleset *source.Node, branch Branch) bool {
	if refs := ruleset.Get("conditions").Get("ref_name"); refs != nil {
		return branch.isIn(refs.Get("include")) && !branch.isIn(refs.Get("exclude"))
	}
	refs := cmp.Or(ruleset.Get("branches"), ruleset.Get("refs"))
	included := branch.isIn(refs.Get("includes")) || refs.Get("includes") == nil && branch.Default
	return included && !branch.isIn(refs.Get("excludes"))
}

func (b Branch) isIn(patterns *source.Node) bool {
	return slices.ContainsFunc(patterns.List(), func(item *source.Node) bool {
		switch pattern := strings.TrimPrefix(item.String(), "refs/heads/"); {
		case pattern == "~ALL":
			return true
		case pattern == "~DEFAULT_BRANCH":
			return b.Default
		case b.Name == "":
			return IsUsualDefault(pattern)
		default:
			// Braces are plain characters to GitHub.
			return doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "{", `\{`), b.Name)
		}
	})
}
