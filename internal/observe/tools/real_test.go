package tools_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// trial is a situation that both the observer and the real program are put in. The
// versions do not exist, so the program names its choice in an error and fetches nothing.
type trial struct {
	script string
	files  files
}

func (c trial) real(t *testing.T, program string, env ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil || runtime.GOOS == "windows" {
		t.Skipf("%s is not installed", program)
	}
	dir := t.TempDir()
	for name, content := range c.files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", c.script)
	cmd.Dir, cmd.Env = dir, append(env, "PATH="+os.Getenv("PATH"), "HOME="+t.TempDir())
	output, _ := cmd.CombinedOutput() // it is meant to fail
	return string(output)
}

func (c trial) compare(t *testing.T, entry, setupStep, output string, choice *regexp.Regexp) {
	t.Helper()
	want, got := "", ""
	if match := choice.FindStringSubmatch(output); match != nil {
		want = strings.Join(match[1:], "")
	}
	for _, o := range (job{entry: entry, steps: []string{setupStep, c.script}, files: c.files}).facts(t).Overrides {
		got = o.Runs.String() + o.Needs
	}
	if got != want {
		t.Errorf("%s with %v: the observer says %q, and the program %q:\n%s", c.script, c.files, got, want, output)
	}
}

func TestBesideGo(t *testing.T) {
	choice := regexp.MustCompile(`downloading go(\S+)|requires go >= (\S+)`)
	for _, mode := range []string{"auto", "local", "go1.997.1+auto"} {
		for _, f := range []files{
			{"go.mod": "module m\ngo 1.21\n"},
			{"go.mod": "module m\ngo 1.998\n"},
			{"go.mod": "module m\ngo 1.21\ntoolchain go1.999.1\n"},
			{"go.mod": "module m\ngo 1.998.2\ntoolchain go1.21.0\n"},
			{"go.mod": "module m\ngo 1.21\ntoolchain default\n"},
			{"go.mod": "module m\ngo 1.21\ntoolchain go1.999.1\n", "go.work": "go 1.21\nuse .\n"},
			{"go.mod": "module m\ngo 1.21\n", "go.work": "go 1.998.0\nuse .\n"},
		} {
			c := trial{"GOTOOLCHAIN=" + mode + " go build ./...", f}
			entry := fmt.Sprintf("go: [%q]", strings.TrimPrefix(runtime.Version(), "go"))
			c.compare(t, entry, setup("actions/setup-go@v5", `go-version: "$V"`), c.real(t, "go", "GOPROXY=off", "GOFLAGS=-modcacherw"), choice)
		}
	}
}

func TestBesideRustup(t *testing.T) {
	choice := regexp.MustCompile(`toolchain '(1\.99\d\.0)`)
	both := files{"rust-toolchain": "1.991.0", "rust-toolchain.toml": "[toolchain]\nchannel = '1.992.0'", "a/rust-toolchain.toml": "[toolchain]\nchannel = '1.993.0'", "b/Cargo.toml": ""}
	for _, script := range []string{"cargo test", "cd a && cargo test", "cd b && cargo test", "RUSTUP_TOOLCHAIN=1.994.0 cargo test", "RUSTUP_TOOLCHAIN=1.994.0 cargo +1.995.0 test"} {
		c := trial{script, both}
		// A release that ignores the first variable finds no server at the second.
		c.compare(t, "rust: [1.82.0]", "rustup default $V", c.real(t, "rustup", "RUSTUP_AUTO_INSTALL=0", "RUSTUP_DIST_SERVER=file:///nonexistent"), choice)
	}
}

func TestBesideUV(t *testing.T) {
	choice := regexp.MustCompile(`found for Python (\S+)`)
	project := files{".python-version": "3.91", "pyproject.toml": "[project]\nname = 'a'\nversion = '1'\n", "a/.python-version": "3.92", "a/pyproject.toml": "[project]\nname = 'b'\nversion = '1'\n", "b/x": ""}
	for _, script := range []string{"uv run pytest", "cd b && uv run pytest", "uv --directory a run pytest", "uv run --project a pytest", "UV_PYTHON=3.93 uv run pytest", "UV_PYTHON=3.93 uv run -p 3.94 pytest"} {
		c := trial{script, project}
		c.compare(t, `python: ["3.10"]`, setup("actions/setup-python@v6", `python-version: "$V"`), c.real(t, "uv", "UV_OFFLINE=1", "UV_MANAGED_PYTHON=1", "UV_PYTHON_DOWNLOADS=never"), choice)
	}
}
