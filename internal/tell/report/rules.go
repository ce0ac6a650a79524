package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

// RuleList prints one line for each rule.
func RuleList(w io.Writer) {
	rows := [][]string{{"RULE", "DEFAULT", "FINDS"}}
	for _, r := range rule.All {
		rows = append(rows, []string{r.ID, r.Severity.String(), r.Summary})
	}
	table(w, "", rows)
}

type jsonRule struct {
	ID       string `json:"id"`
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Page     string `json:"page"`
}

// RulesJSON prints rules with their pages.
func RulesJSON(w io.Writer, rules []*rule.Rule) {
	doc := struct {
		Version int        `json:"version"`
		Rules   []jsonRule `json:"rules"`
	}{Version: jsonVersion}
	for _, r := range rules {
		doc.Rules = append(doc.Rules, jsonRule{r.ID, r.Severity.String(), r.Summary, RulePage(r)})
	}
	writeJSON(w, doc)
}

// RulePage returns a rule's page in Markdown.
func RulePage(r *rule.Rule) string {
	return fmt.Sprintf("## %s\n\nDefault: %s. Finds: %s.\n\n%s\n\nWrong:\n\n```yaml\n%s\n```\n\nRight:\n\n```yaml\n%s\n```\n",
		r.ID, r.Severity, r.Summary, r.Doc, strings.TrimSpace(r.Wrong), strings.TrimSpace(r.Right))
}
