package main

import (
	"encoding/json"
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
				c.checkFindings(t)
				c.checkJobs(t)
			})
		}
	}
}

type testCase struct {
	dir     string
	mirrors []string
	header  map[string][][]string
}

var (
	headerWord = regexp.MustCompile(`"[^"]*"|\S+`)
	digestOf   = regexp.MustCompile(`@@digest (\S+?)@@`)
)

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
		words := headerWord.FindAllString(line, -1)
		for i := range words {
			words[i] = strings.Trim(words[i], `"`)
		}
		if len(words) > 0 {
			c.header[words[0]] = append(c.header[words[0]], words[1:])
		}
	}
	for _, words := range c.header["exists"] {
		publish(words[0], strings.Join(words[1:], ""))
	}
	var files []string
	pages := map[string]string{}
	for _, file := range archive.Files {
		if strings.HasPrefix(file.Name, "https://") {
			pages[file.Name] = string(file.Data)
		} else {
			files = append(files, file.Name, save(file.Name, withDigests(file.Data)))
		}
	}
	c.dir = repository(t, files...)
	c.mirrors = slices.Concat(website(t, pages), slices.Concat(c.header["flags"]...))
	for host, served := range registries {
		c.mirrors = append(c.mirrors, mirrorFlag(t, host, served))
	}
	return c
}

func satisfies(f finding, want []string) bool {
	covered := strings.Join(strings.Split(readFile(f.File), "\n")[f.Line-1:f.EndLine], "\n")
	ok, placed := f.Rule == want[0], false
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

func (c testCase) checkFindings(t *testing.T) {
	code, found := findings(t, append(c.mirrors, c.dir)...)
	if failing := slices.ContainsFunc(found, func(f finding) bool { return f.Severity == "error" }); failing != (code == 1) {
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
	var listing struct {
		Matrices []struct {
			Job  string
			Jobs []struct{ Images []string }
		}
	}
	_, stdout, _ := matrixvet(t, "jobs", "--format=json", c.dir)
	if err := json.Unmarshal([]byte(stdout), &listing); err != nil {
		t.Fatal(err)
	}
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
