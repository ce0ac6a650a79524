package main

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
	"github.com/matrixvet/matrixvet/registry"
)

// Each case runs as it is written, and as Windows editors save it.
var savings = map[string]func(name, text string) string{
	"lf":       func(_, text string) string { return text },
	"bom-crlf": func(_, text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
}

func TestCases(t *testing.T) {
	for _, name := range must(filepath.Glob("testdata/cases/*/*.txtar")) {
		for saving, save := range savings {
			t.Run(strings.TrimPrefix(filepath.ToSlash(name), "testdata/cases/")+"/"+saving, func(t *testing.T) {
				t.Parallel()
				c := openCase(t, must(txtar.ParseFile(name)), save)
				c.checkEdits(t)
				c.checkFindings(t)
				c.checkCoverage(t)
				c.checkJobs(t)
			})
		}
	}
}

type testCase struct {
	dir     string
	mirrors []string
	// flags are the mirrors, the base to compare with, and the case's own.
	flags  []string
	header map[string][][]string
}

var (
	quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'`)
	headerWord = regexp.MustCompile(`(?:` + quotedText.String() + `|\S)+`)
	digestOf   = regexp.MustCompile(`@@digest (\S+?)@@`)
)

// wordsOf splits a line of a header as a shell would.
func wordsOf(line string) []string {
	words := headerWord.FindAllString(line, -1)
	for i, word := range words {
		words[i] = quotedText.ReplaceAllStringFunc(word, func(quoted string) string {
			inner := quoted[1 : len(quoted)-1]
			if quoted[0] == '"' {
				return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(inner)
			}
			return inner
		})
	}
	return words
}

func openCase(t *testing.T, archive *txtar.Archive, save func(name, text string) string) testCase {
	registries := map[string]*fakeregistry.Registry{registry.DockerHub: nodeRegistry()}
	publish := func(image, platform string) string {
		ref := must(registry.ParseReference(image))
		if registries[ref.Host] == nil {
			registries[ref.Host] = fakeregistry.New()
		}
		return registries[ref.Host].Add(ref.Repository + ":" + ref.Tag + "=" + strings.ReplaceAll(platform, "linux/", ""))
	}
	withDigests := func(text []byte) string {
		return digestOf.ReplaceAllStringFunc(string(text), func(mark string) string { return publish(digestOf.FindStringSubmatch(mark)[1], "") })
	}
	c := testCase{header: map[string][][]string{}}
	for line := range strings.Lines(withDigests(archive.Comment)) {
		if words := wordsOf(line); len(words) > 0 {
			c.header[words[0]] = append(c.header[words[0]], words[1:])
		}
	}
	for _, words := range c.header["exists"] {
		publish(words[0], strings.Join(words[1:], ""))
	}
	var files, earlier []string
	pages := map[string]string{}
	for _, file := range archive.Files {
		if strings.HasPrefix(file.Name, "https://") {
			pages[file.Name] = string(file.Data)
			continue
		}
		text := withDigests(file.Data)
		files = append(files, file.Name, save(file.Name, text))
		earlier = append(earlier, file.Name, save(file.Name, c.earlierText(t, file.Name, text)))
	}
	c.dir = repository(t, files...)
	c.mirrors = website(t, pages)
	for host, served := range registries {
		c.mirrors = append(c.mirrors, mirrorFlag(t, host, served))
	}
	c.flags = slices.Concat(c.mirrors, slices.Concat(c.header["flags"]...))
	if c.header["was"] != nil {
		c.flags = append(c.flags, "--against="+repository(t, earlier...))
	}
	return c
}

// earlierText returns a file as the header's `was` lines say that it was.
func (c testCase) earlierText(t *testing.T, name, text string) string {
	for _, was := range c.header["was"] {
		if was[0] != name {
			continue
		}
		if !strings.Contains(text, was[1]) {
			t.Fatalf("%s lacks %q", name, was[1])
		}
		text = strings.ReplaceAll(text, was[1], was[2])
	}
	return text
}

// decoded runs a command on the case, and reads the JSON that it prints.
func decoded[T any](t *testing.T, c testCase, args ...string) (code int, document T) {
	code, stdout, stderr := matrixvet(t, slices.Concat(args, []string{"--format=json", c.dir})...)
	if err := json.Unmarshal([]byte(stdout), &document); err != nil {
		t.Fatalf("exit %d: %v\n%s", code, err, stderr)
	}
	return code, document
}

func (c testCase) checkEdits(t *testing.T) {
	for _, args := range c.header["first"] {
		matrixvet(t, slices.Concat(args, c.mirrors, []string{c.dir})...)
	}
	for keyword, wanted := range map[string]bool{"has": true, "lacks": false} {
		for _, words := range c.header[keyword] {
			if text := readFile(filepath.Join(c.dir, words[0])); strings.Contains(text, words[1]) != wanted {
				t.Errorf("it is not true that %s %s %q:\n%s", words[0], keyword, words[1], text)
			}
		}
	}
}

func satisfies(f finding, want []string) bool {
	covered := strings.Join(strings.Split(readFile(f.File), "\n")[f.Line-1:f.EndLine], "\n")
	ok, placed := slices.Contains(strings.Split(want[0], "|"), f.Rule), false
	for _, word := range want[1:] {
		if suggested, is := strings.CutPrefix(word, "suggest="); is {
			ok = ok && strings.Contains(f.Suggestion, suggested)
		} else if level, is := strings.CutPrefix(word, "level="); is {
			ok = ok && f.Severity == level
		} else {
			placed = placed || strings.Contains(covered, word)
		}
	}
	return ok && placed
}

type caseReport struct {
	Findings []struct {
		finding
		New *bool
	}
	NoLongerTested []struct {
		Text, Tool, Value string
		Systems           []string
	}
	NotCompared []string
}

func (c testCase) checkComparison(t *testing.T, report caseReport) {
	var lost, wanted []string
	for _, loss := range report.NoLongerTested {
		if loss.Tool != "" && len(loss.Systems) == 0 {
			lost = append(lost, loss.Tool+" "+loss.Value)
		}
		if c.header["nothing-lost"] != nil {
			t.Errorf("says that %s is lost", loss.Text)
		}
	}
	for _, words := range c.header["lost"] {
		wanted = append(wanted, strings.Join(words, " "))
	}
	slices.Sort(lost)
	slices.Sort(wanted)
	if !slices.Equal(lost, wanted) {
		t.Errorf("says that %q are lost, not %q", lost, wanted)
	}
	if c.header["not-compared"] != nil && len(report.NotCompared) == 0 {
		t.Error("does not say that it could not compare")
	}
}

type coverageRow struct {
	Tool, Version, Life string
	Tested              []string
	Promised            []struct{ File string }
}

// facts returns the row in the words of a header's `row` line.
func (row coverageRow) facts() []string {
	var systems []string
	for _, platform := range row.Tested {
		systems = append(systems, path.Dir(platform))
	}
	slices.Sort(systems)
	promised := "no"
	if len(row.Promised) > 0 {
		promised = "yes"
	}
	tested := cmp.Or(strings.Join(slices.Compact(systems), ","), "none")
	return []string{"tested=" + tested, "promised=" + promised, "life=" + row.Life}
}

func (c testCase) checkCoverage(t *testing.T) {
	if c.header["row"] == nil {
		return
	}
	_, table := decoded[struct{ Coverage []coverageRow }](t, c, append([]string{"coverage"}, c.flags...)...)
	rows := map[string][]string{}
	for _, row := range table.Coverage {
		rows[row.Tool+" "+row.Version] = row.facts()
	}
	for _, want := range c.header["row"] {
		facts := rows[want[0]+" "+want[1]]
		if facts == nil || slices.ContainsFunc(want[2:], func(fact string) bool { return !slices.Contains(facts, fact) }) {
			t.Errorf("the row of %s %s has %q, not %q", want[0], want[1], facts, want[2:])
		}
	}
}

func (c testCase) checkFindings(t *testing.T) {
	code, report := decoded[caseReport](t, c, c.flags...)
	c.checkComparison(t, report)
	var found []finding
	failing := false
	for _, f := range report.Findings {
		found = append(found, f.finding)
		failing = failing || f.Severity == "error" && (f.New == nil || *f.New)
	}
	if failing != (code == 1) {
		t.Errorf("exit %d does not fit the findings", code)
	}
	for _, want := range c.header["want"] {
		if i := slices.IndexFunc(found, func(f finding) bool { return satisfies(f, want) }); i >= 0 {
			found = slices.Delete(found, i, i+1)
		} else {
			t.Errorf("missed %q", want)
		}
	}
	for _, f := range found {
		if f.Severity != "notice" && !slices.Contains(slices.Concat(c.header["allow"]...), f.Rule) {
			t.Errorf("not wanted: %s %s at line %d: %s", f.Severity, f.Rule, f.Line, f.Message)
		}
	}
}

func (c testCase) checkJobs(t *testing.T) {
	type jobListing struct {
		Matrices []struct {
			Job  string
			Jobs []struct{ Images []string }
		}
	}
	_, listing := decoded[jobListing](t, c, "jobs")
	jobs, images := map[string]int{}, map[string][]string{}
	for _, m := range listing.Matrices {
		jobs[m.Job] += len(m.Jobs)
		for _, job := range m.Jobs {
			images[m.Job] = slices.Compact(slices.Sorted(slices.Values(append(images[m.Job], job.Images...))))
		}
	}
	for _, want := range c.header["jobs"] {
		if strconv.Itoa(jobs[want[0]]) != want[1] {
			t.Errorf("%s has %d jobs, not %s", want[0], jobs[want[0]], want[1])
		}
	}
	for _, want := range c.header["images"] {
		if strconv.Itoa(len(images[want[0]])) != want[1] {
			t.Errorf("%s lists %q, not %s images", want[0], images[want[0]], want[1])
		}
	}
	for _, want := range c.header["image"] {
		if !slices.Contains(images[want[0]], want[1]) {
			t.Errorf("%s lists %q, not %s", want[0], images[want[0]], want[1])
		}
	}
}
