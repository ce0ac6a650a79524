package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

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

const rulesIntroduction = `<!-- Made from internal/judge/rule by "go test . -update". -->
# Rules
Each thing that matrixvet reports is a finding, and each finding comes from one rule. A finding has one of three levels.

| level | meaning |
| --- | --- |
| error | It is proved that the job fails, or does not test what is written. |
| warning | Such a fault is very likely, or a host that should have answered did not. |
| notice | It is true but changes nothing that runs, or it cannot be known. A notice never fails a run. |

One cause gives one finding, however many jobs it reaches. No rule reports a fault that depends on a value which
matrixvet cannot know, such as a secret. [Configuration](configuration.md) shows how to change a rule's level or turn it off.

Each rule below has a wrong example, what matrixvet prints for it, and the example put right. The examples are cut
down to the lines that matter.

| rule | default | finds |
| --- | --- | --- |
`

// The page holds what each wrong example really gives.
func TestRuleExamples(t *testing.T) {
	registry := nodeRegistry("library/postgres:17.6", "library/mysql:8.4", "library/mysql:5.7=amd64")
	mirror := mirrorFlag(t, "docker.io", registry)
	check := func(t *testing.T, text string) (rules []string, output string) {
		// The page shows neither the stand-in's address nor its made-up digests.
		_, address, _ := strings.Cut(mirror, "://")
		marks := []string{"the mirror " + address + " of ", ""}
		example := report.ParseExample(regexp.MustCompile(`sha256:DIGEST-OF-\S+`).ReplaceAllStringFunc(text, func(mark string) string {
			digest := registry.Add("kindest/node:" + strings.TrimPrefix(mark, "sha256:DIGEST-OF-"))
			marks = append(marks, digest, mark, strings.Repeat("~", len(digest)-1), strings.Repeat("~", len(mark)-1))
			return digest
		}))
		files, pages := []string{workflowPath, example.Workflow}, map[string]string{}
		for _, file := range example.Beside {
			if file.IsPage() {
				pages[file.Name] = file.Content
			} else {
				files = append(files, file.Name, file.Content)
			}
		}
		if len(pages) == 0 {
			// An example about something else need not bring the lists that its setup steps read.
			files = append([]string{".github/matrixvet.yaml", "version: 1\nrules:\n  tool-missing: off\n"}, files...)
		}
		t.Chdir(repository(t, files...))
		flags := append(website(t, pages), mirror)
		_, all := findings(t, flags...)
		for _, f := range all {
			rules = append(rules, f.Rule)
		}
		_, output, _ = matrixvet(t, flags...)
		// The totals follow the last empty line.
		output = output[:strings.LastIndex(output, "\n\n")+1]
		return slices.Compact(rules), strings.NewReplacer(marks...).Replace(output)
	}
	index, pages := rulesIntroduction, ""
	shown := 0
	for _, r := range rule.All {
		index += fmt.Sprintf("| [`%s`](#%s) | %s | %s |\n", r.ID, r.ID, r.Severity, r.Summary)
		t.Run(r.ID, func(t *testing.T) {
			wrong, output := check(t, r.Wrong)
			right, _ := check(t, r.Right)
			if !slices.Equal(wrong, []string{r.ID}) || right != nil {
				t.Errorf("the wrong example gives %v, and the right one %v", wrong, right)
			}
			if strings.Contains(output, "127.0.0.1") {
				t.Errorf("the output names a stand-in, so the page would differ from run to run:\n%s", output)
			}
			pages += "\n" + report.RulePageWith(r, output)
			shown++
		})
	}
	// With -run, only some of the rules may have been tried.
	if shown == len(rule.All) {
		generated(t, "docs/rules.md", index+pages)
	}
}

func blocks(name, language string) (texts []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(readFile(name), -1) {
		texts = append(texts, match[1])
	}
	return texts
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	stdout, err := exec.Command("go", "run", "./demo").Output()
	shown := blocks("README.md", "text")
	if err != nil || len(shown) != 2 || !strings.Contains(string(stdout), shown[0]) {
		t.Errorf("the demo now gives %v\n%s", err, stdout)
	}
}

func TestTheReadmesWorkflowPassesZizmor(t *testing.T) {
	if _, err := exec.LookPath("zizmor"); err != nil {
		t.Skip("zizmor is not installed")
	}
	// Which commit to pin is the user's choice.
	dir := repository(t, workflowPath, blocks("README.md", "yaml")[0], ".github/zizmor.yml", "rules: {unpinned-uses: {disable: true}}\n")
	if out, err := exec.Command("zizmor", "--offline", dir).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	notInAnchor := regexp.MustCompile(`[^\w -]`)
	for _, page := range slices.Concat(must(filepath.Glob("*.md")), must(filepath.Glob("docs/*.md"))) {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(readFile(page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			text, _ := os.ReadFile(target) // a folder has no headings
			found := link[2] == ""
			for line := range strings.Lines(string(text)) {
				heading := notInAnchor.ReplaceAllString(strings.ToLower(strings.TrimLeft(line, "# ")), "")
				found = found || strings.HasPrefix(line, "#") && strings.ReplaceAll(heading, " ", "-") == link[2]
			}
			if err != nil || !found {
				t.Errorf("%s has the broken link %s", page, link[0])
			}
		}
	}
}

func TestRecipesPass(t *testing.T) {
	var files []string
	for i, block := range slices.Concat(blocks("README.md", "yaml"), blocks("docs/action.md", "yaml")) {
		if strings.Contains(block, "\njobs:") {
			files = append(files, fmt.Sprintf(".github/workflows/%d.yml", i), block)
		}
	}
	dir := repository(t, files...)
	if _, found := findings(t, "--offline", dir, "."); len(found) > 0 || len(files) < 2*5 {
		t.Errorf("%d recipes, and with this repository's own workflows they give %v", len(files)/2, found)
	}
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("actionlint is not installed")
	}
	if out, err := exec.Command("actionlint", must(filepath.Glob(dir+"/.github/workflows/*"))...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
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
		if isInput == slices.Contains([]string{"color", "stdin-filename", "version"}, name) {
			t.Errorf("--%s is an input: %v", name, isInput)
		}
	}
}
