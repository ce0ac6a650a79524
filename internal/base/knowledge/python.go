package knowledge

import (
	"slices"
	"strings"
)

// Python is CPython.
var Python = register(Language{
	ID: "python", Title: "Python", Words: []string{"python", "py", "cpython"},
	SeriesLength:    2,
	Prefixes:        []string{"cpython", "python"},
	Implementations: []string{"pypy", "graalpy", "pyodide"},
	Products:        []string{"python"},

	Setups: []Setup{
		{Action: "actions/setup-python", Input: "python-version", FileInput: "python-version-file",
			DefaultFiles: []string{".python-version"}},
		{Action: "astral-sh/setup-uv", Input: "python-version"},
	},
	Images:       []string{"python"},
	VersionFiles: []string{".python-version"},
	ProjectFiles: []string{"pyproject.toml", "setup.py", "setup.cfg", "tox.ini"},
	Extensions:   []string{".py"},
	Manifests: []Manifest{
		{File: "pyproject.toml", Key: "project.requires-python", Notation: PEP440},
		{File: "pyproject.toml", Key: "tool.poetry.dependencies.python", Notation: PoetryRange},
		{File: "setup.cfg", Pattern: `(?m)^python_requires *= *(.+)`, Notation: PEP440},
		{File: "setup.py", Pattern: `python_requires *= *["']([^"'{%]+)["']`, Notation: PEP440},
		{File: "{pyproject.toml,setup.cfg,setup.py}", Pattern: `Language :: Python :: (\d+\.\d+)`, Notation: OneSeries},
	},

	Programs: strings.Fields("python python3 pip pip3 pytest py.test coverage nose2"),
	// A module that python -m runs counts as a program.
	Tests:  slices.Concat(strings.Fields("pytest py.test unittest nose2"), []string{"coverage run"}),
	Chores: strings.Fields("pip pip3 ensurepip"),
})
