package beside

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// separator stands between the arguments of a recorded command.
const separator = "\x1f"

type realRun struct {
	commands []string
	files    map[string]string
	failed   bool
}

func (r realRun) String() string { return fmt.Sprintf("%q", r.commands) }

func write(t *testing.T, dir string, files map[string]string) {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
}

// stubs writes the scripts' own programs. Their paths are in their text, so that they work with any environment.
func stubs(t *testing.T) string {
	dir := t.TempDir()
	write(t, dir, map[string]string{
		"emit":    "#!/bin/sh\n{ for word; do printf '%s\\037' \"$word\"; done; printf '\\036'; } >>\"${0%/*}/../log\"\n",
		"ask":     "#!/bin/sh\n[ -e \"${0%/*}/../yes$1\" ]\n",
		"unknown": "#!/bin/sh\nif [ -e \"${0%/*}/../yes$1\" ]; then echo 1.5; else echo no; fi\n",
	})
	return dir
}

func realRuns(t *testing.T, bin string, c Case) (runs []realRun) {
	answers := [][]string{nil}
	for _, n := range []string{"1", "2"} {
		if text := c.String(); strings.Contains(text, "ask "+n) || strings.Contains(text, "unknown "+n) {
			for _, given := range answers {
				answers = append(answers, append([]string{n}, given...))
			}
		}
	}
	for _, yes := range answers {
		runs = append(runs, runReal(t, bin, c, yes))
	}
	return runs
}

func runReal(t *testing.T, bin string, c Case, yes []string) (run realRun) {
	root := t.TempDir()
	dir := filepath.Join(root, "repo")
	own := map[string]string{"step.sh": c.Script, "log": "", "repo/.keep": "", "bin/.keep": ""}
	for _, n := range yes {
		own["yes"+n] = ""
	}
	write(t, root, own)
	write(t, dir, c.Files)
	for _, name := range []string{"emit", "ask", "unknown"} {
		if err := os.Symlink(filepath.Join(bin, name), filepath.Join(root, "bin", name)); err != nil {
			t.Fatal(err)
		}
	}
	// Copying the files in a process of its own keeps another test's fork from holding one open for writing.
	bash := exec.CommandContext(t.Context(), "bash", "-c", `cp -r repo work && rm -r repo && mv work repo && cd repo && exec bash -e ../step.sh`)
	bash.Dir, bash.Env = root, []string{"PATH=" + filepath.Join(root, "bin") + ":" + os.Getenv("PATH"), "LC_ALL=C", "V=1.33.7"}
	var exit *exec.ExitError
	if err := bash.Run(); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	read := func(name string) (string, bool) {
		content, err := os.ReadFile(name)
		return strings.ReplaceAll(string(content), dir, world.Workspace), err == nil
	}
	log, _ := read(filepath.Join(root, "log"))
	run = realRun{strings.Split(log, "\x1e"), map[string]string{}, exit != nil}
	run.commands = run.commands[:len(run.commands)-1]
	for _, name := range watched {
		if content, exists := read(filepath.Join(dir, name)); exists {
			run.files[name] = content
		}
	}
	return run
}
