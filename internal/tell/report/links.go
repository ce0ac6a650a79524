package report

import (
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

const homePage = "https://github.com/matrixvet/matrixvet"

var (
	releaseName = regex.Lazy(`^v\d+\.\d+\.\d+$`)
	pageLink    = regex.Lazy(`\]\(([a-z-]+\.md)\b`)
	ruleLink    = regex.Lazy(`\]\((#[a-z-]+)\)`)
)

// manual returns the address of the docs, as they were at this release if it is one.
func (o Options) manual() string {
	if releaseName().MatchString(o.Version) {
		return homePage + "/blob/" + o.Version + "/docs/"
	}
	return homePage + "/blob/main/docs/"
}

func (o Options) ruleAddress(r *rule.Rule) string { return o.manual() + "rules.md#" + r.ID }

// RuleAddress returns the address of a rule's page in the manual of a version.
func RuleAddress(r *rule.Rule, version string) string {
	return Options{Version: version}.ruleAddress(r)
}

// withFullLinks makes the links of a rule's page work wherever it is shown.
func (o Options) withFullLinks(page string) string {
	return pageLink().ReplaceAllString(ruleLink().ReplaceAllString(page, "](rules.md$1)"), "]("+o.manual()+"$1")
}
