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
func RulePage(r *rule.Rule) string { return RulePageWith(r, "") }

// RulePageWith returns a rule's page, with what a check of its wrong example prints.
func RulePageWith(r *rule.Rule, output string) string {
	wrong, right := ParseExample(r.Wrong), ParseExample(r.Right)
	var page strings.Builder
	fmt.Fprintf(&page, "## %s\n\nWhat it finds: %s. Its default level is %s.\n\n%s\n", r.ID, r.Summary, r.Severity, r.Doc)
	page.WriteString("\nWrong:\n")
	wrong.show(&page, Example{})
	if output != "" {
		page.WriteString("\nFor that, matrixvet prints:\n\n" + codeBlock("text", output))
	}
	page.WriteString("\nRight:\n")
	right.show(&page, wrong)
	return page.String()
}
