package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/read/repo"
)

func read(name, text string) ([]Promise, int) {
	promises, unclear := Read(repo.New(fstest.MapFS{name: {Data: []byte(text)}}, "."), ".")
	return promises, len(unclear)
}

func TestWhatAManifestAdmits(t *testing.T) {
	for _, c := range []struct{ file, text, lowest, admits, refuses string }{
		{"pyproject.toml", "[project]\nrequires-python = '>=3.9,<3.13'", "python 3.9 at 2", "3.9 3.12", "3.8 3.13"},
		{"pyproject.toml", "\ufeffproject.requires-python = \"~=3.10\"\r\n", "python 3.10 at 1", "3.10 3.14", "3.9 4.0"},
		{"pyproject.toml", "[tool.poetry.dependencies]\npython = '^3.8.1'", "python 3.8 at 2", "3.8 3.14", "3.7"},
		{"pyproject.toml", "[tool.poetry.dependencies]\npython = '>=3.9, <3.12'", "python 3.9 at 2", "3.11", "3.12"},
		{"setup.py", "# python_requires='>=2'\nsetup(python_requires='>=2.7, !=3.0.*')", "python 2.7 at 2", "2.7 3.1", "3.0"},
		{"setup.cfg", "[options]\npython_requires = >= 3.8", "python 3.8 at 2", "3.8", "3.7"},
		{"setup.cfg", "classifiers =\n  Programming Language :: Python :: 3.1", "python 3.1 at 2", "3.1", "3.10 3.2"},
		{"package.json", "{\n\t\"engines\": {\"node\": \"^20.19.0 || >=22.12\"}}", "node 20 at 2", "20 22 24", "18 21"},
		{"package.json", `{"engines": {"node": ">18"}}`, "node 19 at 1", "19", "18"},
		{"composer.json", `{"require": {"php": "^7.4|~8.1"}}`, "php 7.4 at 1", "7.4 8.1 8.4", "7.3 8.0"},
		{"composer.json", `{"require": {"php": "~8.1.0 || 8.2.*"}}`, "php 8.1 at 1", "8.1 8.2", "8.3"},
		{"composer.json", `{"require": {"php": ">=7.2,<8.0@dev"}}`, "php 7.2 at 1", "7.4", "8.0"},
		{"go.mod", "module m\n\ngo 1.22.3\ntoolchain go1.25.0\n", "go 1.22 at 3", "1.22 1.26", "1.21"},
		{"Cargo.toml", "[workspace.package]\nrust-version = '1.70'\n[[bin]]\nname = 'a'", "rust 1.70 at 2", "1.70 1.100", "1.69"},
		{"a.gemspec", `s.required_ruby_version = Gem::Requirement.new([">= 2.7.0", '< 4']) # old`, "ruby 2.7 at 1", "2.7 3.4", "2.6 4.0"},
		{"mix.exs", `[app: :a, elixir: "~> 1.14.2-dev or ~> 1.16"]`, "elixir 1.14 at 1", "1.14 1.19", "1.13 1.15"},
	} {
		promises, _ := read(c.file, c.text)
		if len(promises) != 1 {
			t.Errorf("%q makes %d promises", c.text, len(promises))
			continue
		}
		p := promises[0]
		if got := fmt.Sprintf("%s %s at %d", p.Language.ID, p.Lowest, p.At.Line()); got != c.lowest {
			t.Errorf("%q starts with %s, want %s", c.text, got, c.lowest)
		}
		all := strings.Fields(c.admits + " " + c.refuses)
		if got := slices.DeleteFunc(all, func(s string) bool { return !p.Admits(s) }); strings.Join(got, " ") != c.admits {
			t.Errorf("%q admits %s, want %s", c.text, got, c.admits)
		}
	}
}

func TestWhatIsNoPromise(t *testing.T) {
	for _, c := range []struct {
		file, text        string
		promises, unclear int
	}{
		{"package.json", `{"engines": {"node": "*"}}`, 0, 0},
		{"package.json", `{"dependencies": {"node": ">=20"}}`, 0, 0},
		{"package.json", `{"engines": `, 0, 1},
		{"pyproject.toml", "[project\nrequires-python = '>=3.10'", 0, 1},
		{"package.json", `{"engines": {"node": ""}}`, 0, 0},
		{"package.json", `{"engines": {"node": "` + strings.Repeat("20 || ", 1000) + `22"}}`, 0, 1},
		{"package.json", `{"engines": {"node": "newest"}}`, 0, 1},
		{"a.gemspec", "s.required_ruby_version = OLDEST", 0, 1},
		{"Cargo.toml", "[package]\nrust-version.workspace = true", 0, 0},
		{"pyproject.toml", "[project]\nrequires-python = '>=3.10'\nclassifiers = ['Programming Language :: Python :: 3.9']", 1, 0},
	} {
		if promises, unclear := read(c.file, c.text); len(promises) != c.promises || unclear != c.unclear {
			t.Errorf("%q makes %d promises and %d unclear ones", c.text, len(promises), unclear)
		}
	}
}
