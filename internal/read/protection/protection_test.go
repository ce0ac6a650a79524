package protection_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/read/protection"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

const apache = `
github:
  protected_branches:
    branch-1.0: {required_status_checks: {contexts: [old]}}
    master:
      required_status_checks:
        contexts: [a]
        checks: [{context: b, app_id: -1}, {context: jenkins, app_id: 7}]
  rulesets:
    - {type: branch, required_status_checks: [c, {name: d, app_slug: github-actions}]}
    - {type: branch, branches: {includes: ["branch-*"], excludes: [branch-2.0]}, required_status_checks: [release]}
    - {type: tag, refs: {includes: ["~ALL"]}, required_status_checks: [tag]}
    - target: branch
      enforcement: evaluate
      conditions: {ref_name: {include: ["~ALL"]}}
      rules: [{type: required_status_checks, parameters: {required_status_checks: [{context: trial}]}}]`

const settings = `
repository: {default_branch: stable}
branches:
  - {name: main, protection: {required_status_checks: {contexts: [other]}}}
  - {name: stable, protection: {required_status_checks: {contexts: [a, ~, [x]]}}}
rulesets:
  - conditions: {ref_name: {include: ["~DEFAULT_BRANCH", refs/heads/next]}}
    rules: [{type: required_status_checks, parameters: {required_status_checks: [{context: b, integration_id: 15368}]}}]`

func TestRead(t *testing.T) {
	for _, c := range []struct{ file, content, branch, want string }{
		{".asf.yaml", apache, "", "a b c d"},
		{".asf.yaml", "\ufeff" + strings.ReplaceAll(apache, "\n", "\r\n"), "master", "a b c d"},
		{".asf.yaml", apache, "branch-1.0", "old release"},
		{".asf.yaml", apache, "branch-2.0", ""},
		{".github/settings.yml", settings, "", "a b"},
		{".github/settings.yml", settings, "next", "b"},
		{".github/settings.yml", settings, "main", "other"},
		{".github/settings.yml", "branches: [", "", ""},
		{".github/settings.yml", "required_status_checks: [", "", "unreadable"},
	} {
		checks, unreadable := protection.Read(repo.New(fstest.MapFS{c.file: {Data: []byte(c.content)}}, "."), protection.Branch{Name: c.branch})
		var got []string
		for _, check := range checks {
			if check.MayBeAJob() {
				got = append(got, check.Node.Span.Text())
			}
		}
		for range unreadable {
			got = append(got, "unreadable")
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s for %q gives %q, want %s", c.file, c.branch, got, c.want)
		}
	}
}
