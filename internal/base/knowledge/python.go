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
		// Source: actions/setup-python 7.0.0, src/setup-python.ts.
		{Action: "actions/setup-python", Input: "python-version", FileInput: "python-version-file",
			DefaultFiles: []string{".python-version"}, Lines: true, Switch: "update-environment"},
		// Source: pdm-project/setup-pdm 94a8231, src/setup-pdm.ts and src/utils.ts.
		{Action: "pdm-project/setup-pdm", Input: "python-version", FileInput: "python-version-file",
			DefaultFiles: []string{"pyproject.toml"}, Default: "3.x", Switch: "update-python",
			Lookalikes: []string{"version"}},
		{Action: "conda-incubator/setup-miniconda", Input: "python-version"},
		{Action: "astral-sh/setup-uv", Input: "python-version", Lookalikes: []string{"version"}},
	},
	Images:       []string{"python"},
	VersionFiles: []string{".python-version"},
	ProjectFiles: []string{"pyproject.toml", "setup.py", "setup.cfg", "tox.ini"},
	VersionKeys:  map[string][]string{"pyproject.toml": {"project.requires-python", "tool.poetry.dependencies.python"}},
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
	Tests:             slices.Concat(strings.Fields("pytest py.test unittest nose2"), []string{"coverage run", "manage.py test", "django-admin test", "poe test"}),
	OwnVersionActions: []string{"pypa/cibuildwheel"},
	Chores:            strings.Fields("pip pip3 ensurepip"),

	Switchers:   strings.Fields("pyenv conda mamba micromamba"),
	ChosenBy:    `UV_PYTHON|python-version|--python|python pin|venv`,
	InstalledIn: `(?i)python|pypy|conda|envs?/`,
})
