package main

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/report"
)

var update = flag.Bool("update", false, "rewrite the generated docs")

func generated(t *testing.T, name, want string) {
	if *update {
		writeFile(t, name, want)
	}
	if readFile(name) != want {
		t.Errorf("%s is stale; run go test . -update", name)
	}
}

func TestRulesPageIsCurrent(t *testing.T) {
	page := `<!-- Made from internal/judge/rule by "go test . -update". -->
# Rules
An error means that the job will fail, or will not test what is written. A warning is very likely a mistake. A
notice says that something could not be checked. One cause gives one finding, however many jobs it reaches, and
no rule speaks where the verdict depends on an unknown. The examples are the content of a workflow's ` + "`jobs`" + `.

| rule | default | finds |
| --- | --- | --- |
`
	for _, r := range rule.All {
		page += fmt.Sprintf("| [`%s`](#%s) | %s | %s |\n", r.ID, r.ID, r.Severity, r.Summary)
	}
	for _, r := range rule.All {
		page += "\n" + report.RulePage(r)
	}
	generated(t, "docs/rules.md", page)
}

func TestRuleExamples(t *testing.T) {
	registry := nodeRegistry("library/postgres:17.6", "library/mysql:8.4", "library/mysql:5.7=amd64")
	mirror := mirrorFlag(t, "docker.io", registry)
	found := func(example string) (rules []string) {
		beside := txtar.Parse([]byte(example))
		example = string(beside.Comment)
		files, pages := []string{}, map[string]string{}
		for _, file := range beside.Files {
			if pages[file.Name] = string(file.Data); !strings.HasPrefix(file.Name, "https://") {
				files = append(files, file.Name, string(file.Data))
			}
		}
		example = regexp.MustCompile(`sha256:DIGEST-OF-\S+`).ReplaceAllStringFunc(example, func(mark string) string {
			return registry.Add("kindest/node:" + strings.TrimPrefix(mark, "sha256:DIGEST-OF-"))
		})
		files = append(files, workflowPath, "on: pull_request\njobs:"+strings.ReplaceAll(example, "\n", "\n  "))
		_, all := findings(t, append(website(t, pages), mirror, repository(t, files...))...)
		for _, f := range all {
			rules = append(rules, f.Rule)
		}
		return slices.Compact(rules)
	}
	for _, r := range rule.All {
		if wrong, right := found(r.Wrong), found(r.Right); !slices.Equal(wrong, []string{r.ID}) || right != nil {
			t.Errorf("%s: the wrong example gives %v, and the right one %v", r.ID, wrong, right)
		}
	}
}

func blocks(name, language string) (texts []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(readFile(name), -1) {
		texts = append(texts, match[1])
	}
	return texts
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	t.Chdir("demo/example")
	if _, stdout, _ := matrixvet(t, "--offline"); !strings.HasPrefix(stdout, blocks("../../README.md", "text")[0]) {
		t.Errorf("the example now gives\n%s", stdout)
	}
}

func TestRecipesPass(t *testing.T) {
	var files []string
	for i, block := range blocks("docs/recipes.md", "yaml") {
		if strings.Contains(block, "\njobs:") {
			files = append(files, fmt.Sprintf(".github/workflows/%d.yml", i), block)
		}
	}
	dir := repository(t, files...)
	if _, found := findings(t, "--offline", dir, "."); len(found) > 0 || len(files) != 2*7 {
		t.Errorf("%d recipes, and with this repository's own workflows they give %v", len(files)/2, found)
	}
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("actionlint is not installed")
	}
	if out, err := exec.Command("actionlint", must(filepath.Glob(dir+"/.github/workflows/*"))...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestEveryLimitIsDocumented(t *testing.T) {
	for _, l := range limit.All {
		if row := fmt.Sprintf("| %s | %d %s |", l.Name, l.Max, l.Unit); !strings.Contains(readFile("docs/limits.md"), row) {
			t.Errorf("docs/limits.md lacks %s", row)
		}
	}
}

func TestEveryFlagIsDocumentedAndAnInput(t *testing.T) {
	_, help, _ := matrixvet(t, "--help")
	for _, match := range regexp.MustCompile(`(?m)^      --([a-z-]+)`).FindAllStringSubmatch(help, -1) {
		name := match[1]
		if !strings.Contains(readFile("docs/command.md"), "`--"+name) {
			t.Errorf("docs/command.md lacks --%s", name)
		}
		isInput := strings.Contains(readFile("action.yml"), "\n  "+name+":") && strings.Contains(readFile("docs/action.md"), "`"+name+"`")
		if isInput == slices.Contains([]string{"explain", "stdin-filename", "version"}, name) {
			t.Errorf("--%s is an input: %v", name, isInput)
		}
	}
}
