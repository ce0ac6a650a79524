package knowledge

import (
	"slices"
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"acme/phoenix-lint": "acme phoenix lint", "nodeVersion": "node version", "K8S_VERSION": "k8s version",
		"test:e2e": "test e2e", "--": "", "größeMax": "größe max",
	} {
		if got := Words(name); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Words(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestNamed(t *testing.T) {
	for name, want := range map[string]*Language{
		"python_version": Python, "pyver": Python, "nodeVersion": Node, "node-js": Node, "k8s": Kubernetes,
		"rust-toolchain": Rust, "erlang": OTP, "gover": Go, "goos": nil, "node-count": nil, "version": nil, "": nil,
	} {
		if got := Named(name); got != want {
			t.Errorf("Named(%q) = %v, want %v", name, got, want)
		}
	}
}

func TestSeries(t *testing.T) {
	for _, c := range []struct {
		language   *Language
		text, want string
	}{
		{Python, "3.13t", "3.13"}, {Python, "3.14-dev", "3.14"}, {Python, "3.x", ""}, {Python, "pypy3.10", ""},
		{Go, "1.23.x", "1.23"}, {Go, "~1.24.1", "1.24"}, {Go, "^1.24", ""}, {Go, "stable", ""}, {Go, "go", ""},
		{Node, "^22", "22"}, {Node, ">=18", ""}, {Node, "18 || 20", ""}, {Ruby, "jruby-9.4", ""}, {Ruby, "ruby-3.3", "3.3"},
		{Java, "1.8", "8"}, {Java, "temurin-21.0.1", "21"}, {DotNet, "net8.0", "8.0"}, {DotNet, "8.x", "8.0"},
		{DotNet, "net48", ""}, {PHP, "8", "8.0"}, {PHP, "8.x", ""}, {Rust, "13.2", ""},
		{OTP, "OTP-27.1", "27"}, {Kubernetes, "v1.31.0", "1.31"},
	} {
		if got, _ := c.language.Series(c.text); got != c.want {
			t.Errorf("%s %q is of series %q, want %q", c.language.Title, c.text, got, c.want)
		}
	}
}

func TestCommandsMatchByWholeWords(t *testing.T) {
	if !Go.IsTest("go", "test", "./...") || Go.IsTest("go", "tester") || Go.IsTest("go") {
		t.Error("only go test is a test")
	}
}

func TestLanguagesDoNotOverlap(t *testing.T) {
	for _, l := range Languages {
		if l.Title == "" || l.SeriesLength == 0 || len(l.Products) == 0 || ByID(l.ID) != l {
			t.Errorf("%s is incomplete", l.ID)
		}
		for _, word := range l.Words {
			if Named(word) != l {
				t.Errorf("the word %s names two languages", word)
			}
		}
		for _, program := range l.Programs {
			if OfProgram(program) != l {
				t.Errorf("%s is a program of two languages", program)
			}
		}
	}
}
