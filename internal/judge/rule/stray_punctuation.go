package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var strayPunctuation = &Rule{
	ID: "stray-punctuation", Severity: Error, Cause: true,
	Summary: "a comma, quote or bracket that became part of a value",
	Doc: "In a list that is written with dashes, a comma after a value does not separate anything. YAML keeps it as part of the value. The same goes for a closing quote or bracket that was never opened.\n\n" +
		"The rule looks only at values of one word. It reports a comma after a version or a runner label. After any other word, it reports a comma only if some value of the same key has none.\n\n" +
		"`--fix` removes the character.\n\n" +
		"A comma for a dot, as in `3,10`, leaves a piece of a version in a language's list. Such a piece is a warning.",
	Wrong: `
test:
  strategy:
    matrix:
      node:
        - 22.x,
        - 24.x
  steps:
    - run: nvm use ${{ matrix.node }}`,
	Right: `
test:
  strategy:
    matrix:
      node:
        - 22.x
        - 24.x
  steps:
    - run: nvm use ${{ matrix.node }}`,
	run: func(p *pass) {
		for _, job := range p.Jobs {
			if job.Matrix == nil {
				continue
			}
			p.reportBrokenVersions(job)
			byKey := map[string][]*source.Node{}
			var keys []string
			scalarsByKey(job.Matrix.Node, "", func(key string, n *source.Node) {
				byKey[key] = append(byKey[key], n)
				if len(byKey[key]) == 1 {
					keys = append(keys, key)
				}
			})
			for _, key := range keys {
				usual := slices.ContainsFunc(byKey[key], func(n *source.Node) bool { return n.Text != "" && !strings.HasSuffix(n.Text, ",") })
				for _, n := range byKey[key] {
					if f, ok := stray(n, usual); ok {
						p.report(job, f, legsWith(job.Legs, key, n.Text)...)
					}
				}
			}
		}
	},
}

func scalarsByKey(n *source.Node, key string, visit func(key string, n *source.Node)) {
	if n.IsScalar() {
		visit(key, n)
	}
	for _, item := range n.Items {
		scalarsByKey(item, key, visit)
	}
	for _, pair := range n.Pairs {
		scalarsByKey(pair.Value, pair.Key.Text, visit)
	}
}

func punctuationName(extra string) string {
	switch {
	case strings.ContainsAny(extra, `'"”’`):
		return "quote"
	case strings.Contains(extra, "]"):
		return "bracket"
	}
	return "comma"
}

var strayPattern = regex.Lazy(`^([“‘]?)(\w[\w./:@+*-]*?)(['"”’]?[,\]]?,?)$`)

// stray judges one value. usual means that other values of its key have no comma.
func stray(n *source.Node, usual bool) (Finding, bool) {
	if n.Kind != source.String || n.Style == source.Block || !strings.ContainsAny(n.Text, `,]'"”’`) {
		return Finding{}, false
	}
	match := strayPattern().FindStringSubmatch(n.Text)
	if match == nil || match[3] == "" || n.Inner().Text() != n.Text {
		return Finding{}, false
	}
	word, extra := match[2], match[1]+match[3]
	v, isVersion := version.Parse(word)
	telling := isVersion && len(v.Numbers) > 1 || runner.IsHosted(word)
	if n.Style == source.Quoted && (extra != "," || !telling) || extra == "," && !telling && !usual {
		return Finding{}, false
	}
	suggestion := word
	if n.Style == source.Plain {
		suggestion = plan.Scalar(word)
	}
	return Finding{
		Span: n.Inner(), Suggestion: suggestion, Fix: []source.Edit{{Span: n.Inner(), New: suggestion}},
		Message: fmt.Sprintf("the value %s has a stray %s", quote(n.Text), punctuationName(extra)),
		Effect:  fmt.Sprintf("YAML keeps it as part of the value, so the job gets %s and not %s", quote(n.Text), quote(word)),
		Advice:  "write " + suggestion,
	}, true
}
