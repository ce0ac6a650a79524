package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

// notFollowed returns what `jobs` could not follow in a repository, each as "what: reason".
func notFollowed(t *testing.T, dir string) (gaps []string) {
	_, stdout, stderr := matrixvet(t, "jobs", "--offline", "--format=json", dir)
	var report struct {
		NotFollowed []struct{ What, Reason string }
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, stderr)
	}
	for _, gap := range report.NotFollowed {
		gaps = append(gaps, gap.What+": "+gap.Reason)
	}
	return gaps
}

func TestAnImageThatIsGivenUpOnIsCounted(t *testing.T) {
	const name = "the name of an image"
	large := strings.Repeat("# padding\n", limit.FileSize.Max/10+1)
	for about, c := range map[string]struct {
		script, want string
		files        []string
	}{
		"a program's output":    {script: "docker pull postgres:$V-$(some-program)", want: name},
		"an unset variable":     {script: "docker run postgres:$V-$FLAVOUR", want: name},
		"an option new to us":   {script: "docker run --novel x postgres:$V", want: name},
		"a node image":          {script: up + "$(some-program $V)", want: name},
		"too many alternatives": {script: "case $GITHUB_REF in " + repeat(12, "a#) x=a#;; ") + "esac; docker pull db:$V-$x", want: name},
		"a base image": {script: "docker build --build-arg V=$V-$(some-program) .", want: name,
			files: []string{"Dockerfile", "ARG V\nFROM postgres:$V\nRUN true\n"}},
		"a large Dockerfile": {script: "docker build .", want: limit.FileSize.Name,
			files: []string{"Dockerfile", large + "FROM postgres:17\n"}},
		"a deep Compose file": {script: "docker compose up", want: limit.Nesting.Name,
			files: []string{"compose.yaml", "services: " + strings.Repeat("[", 100) + strings.Repeat("]", 100)}},

		"a known image":          {script: "docker pull postgres:$V"},
		"no value of the matrix": {script: "docker pull postgres:$(some-program)"},
		"a local registry":       {script: "docker pull localhost:5000/app:$V-$(some-program)"},
		"built by the job": {script: "docker build -t app:$V-$GITHUB_SHA .; docker run app:$V-$GITHUB_SHA",
			files: []string{"Dockerfile", "FROM scratch\n"}},
	} {
		t.Run(about, func(t *testing.T) {
			gaps := notFollowed(t, repository(t, append([]string{workflowPath, routeWorkflow(c.script)}, c.files...)...))
			if c.want == "" && gaps != nil || c.want != "" && (len(gaps) != 1 || !strings.Contains(gaps[0], c.want)) {
				t.Errorf("got %q, want %q", gaps, c.want)
			}
		})
	}
}
