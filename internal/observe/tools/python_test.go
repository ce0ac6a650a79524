package tools_test

import "testing"

func TestPython(t *testing.T) {
	python, test := setup("actions/setup-python@v6", `python-version: "$V"`), "uv run pytest"
	fixed := setup("actions/setup-python@v6", `python-version: "3.13"`)
	project := func(requires string) files {
		return files{"pyproject.toml": "[project]\nrequires-python = '" + requires + "'\n"}
	}
	pinned := files{".python-version": "# comment\n3.13\n", "pyproject.toml": "[project]\n"}
	const byFile = "3.13 by .python-version"
	tryVariants(t, job{entry: `python: ["3.10"]`, steps: []string{python, test}, files: pinned}, []variant{
		{"file", job{}, byFile},
		{"no file", job{files: project(">=3.9")}, ""},
		{"range in the file", job{files: files{".python-version": ">=3.9"}}, ""},
		{"file above the project", steps(python, "cd app && uv run pytest").with(files{".python-version": "3.13", "app/pyproject.toml": ""}), ""},
		{"uv from pip", steps(python, "pip install uv", "uv sync --locked", "uv run --with x python -m pytest"), byFile},
		{"uv python install", steps("uv python install $V", test), byFile},
		{"uv python install without a file", steps("uv python install $V", test).with(project(">=3.9")), ""},
		{"pin", steps(python, "uv python pin $V", test), ""},
		{"--python", steps(python, "uv run --python $V pytest"), ""},
		{"pytest's own -p", steps(python, "uv run pytest -p xdist"), byFile},
		{"--python only for sync", steps("uv sync --python $V", test), byFile},
		{"--no-sync", steps("uv sync --python $V", "uv run --no-sync pytest"), ""},
		{"--no-config", steps(python, "uv run --no-config pytest"), ""},
		{"environment entered", steps(python, "uv sync", "source .venv/bin/activate\npytest"), byFile},
		{"environment's command", steps(python, "uv sync", ".venv/bin/pytest"), byFile},
		{"system install", steps(python, "uv pip install --system .", "pytest", "uv run mypy"), ""},
		{"the value labels a report", job{head: `env: {COVERAGE_FILE: "cov.$V"}`, steps: []string{python, "uv run bash test.sh"}}, byFile},
		{"a script may read the value", job{head: `env: {PY: "$V"}`, steps: []string{python, "uv run bash test.sh"}}, ""},
		{"a variable carries it to the setup", job{head: `env: {PY: "$V"}`, steps: []string{setup("actions/setup-python@v6", `python-version: "${{ env.PY }}"`), "uv run poe test"}}, byFile},
		{"pytest from pip", steps(python, "pip install -r dev.txt", test), ""},
		{"tox", steps(python, "uv run tox"), ""},
		{"only a linter", steps(python, "uv run ruff check"), ""},
		{"requires-python", job{files: project(">=3.11")}, "not for >=3.11 by pyproject.toml"},
		{"requires-python with a request", steps(setup("astral-sh/setup-uv@v6", `python-version: "$V"`), test).with(project(">=3.11, <4")), "fails for >=3.11, <4 by pyproject.toml"},
		{"requires a patch", job{files: project(">=3.10.2,<3.10.9")}, ""},
		{"second setup", steps(python, fixed, "pip install .", "pytest"), "3.13 by actions/setup-python"},
		{"second setup after the install", steps(python, "pip install pytest", fixed, "pytest"), ""},
		{"second setup for tox", steps(python, fixed, "python -m tox", "python -m pytest"), ""},
		{"second setup that stays aside", steps(python, setup("actions/setup-python@v6", `python-version: "3.13", update-environment: false`), "pytest"), ""},
		{"first one's path is noted", steps(python, `echo "PY=$(which python)" >> $GITHUB_ENV`, fixed, "pytest"), ""},
		{"one of several", steps(setup("actions/setup-python@v6", `python-version: "$V\n3.13"`), "pytest"), ""},
		{"version joined to its option", steps(python, "uv run -p$V pytest"), ""},
	})
}
