package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPHP(t *testing.T) {
	const action = "shivammathur/setup-php@v2"
	right, test := setup(action, "php-version: '$V'"), "vendor/bin/phpunit"
	usual := job{entry: `php: ["8.2"]`, steps: []string{right, "composer install", test}}
	tryVariants(t, usual, []variant{
		{"given", job{}, ""},
		{"replaced", steps(right, "composer install", setup(action, "php-version: '8.4'"), test), "8.4 by shivammathur/setup-php"},
		{"replaced by Composer's platform", steps(right, "uses: "+action, "composer test").
			with(files{"composer.json": `{"config": {"platform": {"php": "8.1.0"}}}`}), "8.1.0 by shivammathur/setup-php"},
		{"replaced by the newest", steps(right, "uses: "+action, test), "perhaps latest by shivammathur/setup-php"},
		{"given as a variable", steps("uses: "+action+" | env: {php-version: '$V'}", test), ""},
		{"replaced after the tests", steps(right, test, setup(action, "php-version: '8.4'"), "composer build"), ""},
		{"another PHP by its path", steps(right, setup(action, "php-version: '8.4'"), "/opt/php/bin/php "+test, test), ""},
	})
}

func TestElixirRunsOnOTP(t *testing.T) {
	beam := func(inputs string) string { return setup("erlef/setup-beam@v1", inputs) }
	tryVariants(t, job{entry: `otp: ["26"]`}, []variant{
		{"given", steps(beam("otp-version: '$V', elixir-version: '1.17'"), "mix test"), ""},
		{"fixed", steps(beam("otp-version: '27', elixir-version: '1.17'"), "mix test"), "27 by erlef/setup-beam"},
		{"from a file", steps(beam("version-file: .tool-versions"), "mix test").
			with(files{".tool-versions": "erlang 27.1\nelixir 1.17.3-otp-27\n"}), "27.1 by erlef/setup-beam"},
	})
}

func TestDotNet(t *testing.T) {
	sdk := func(text string) files { return files{"global.json": "\uFEFF{ // the SDK\n\"sdk\": {" + text + "}}"} }
	usual := steps(setup("actions/setup-dotnet@v5", "dotnet-version: '$V'"), "dotnet test")
	usual.entry, usual.files = `dotnet: ["9.0.x"]`, sdk(`"version": "8.0.100"`)
	tryVariants(t, usual, []variant{
		{"an older SDK", job{}, "8.0.100 by global.json"},
		{"an older runtime", job{entry: `dotnet: ["6.0.x"]`}, ""},
		{"the newest SDK", job{files: sdk(`"version": "8.0.100", "rollForward": "latestMajor"`)}, ""},
		{"any later SDK", job{files: sdk(`"version": "8.0.100", "rollForward": "major"`)}, ""},
		{"removed", steps(usual.steps[0], "rm global.json", "dotnet test"), ""},
	})
}

func TestPoetry(t *testing.T) {
	python, old := setup("actions/setup-python@v6", "python-version: '$V'"), "pipx install poetry==1.8.5"
	project := func(python string) files {
		return files{"pyproject.toml": "[tool.poetry.dependencies]\npython = '" + python + "'\n"}
	}
	const test = "poetry run pytest"
	usual := job{entry: `python: ["3.11"]`, steps: []string{python, "pip install poetry", test}, files: project("^3.9")}
	tryVariants(t, usual, []variant{
		{"in range", job{}, ""},
		{"below the range", job{files: project("^3.12")}, "may fail for ^3.12 by pyproject.toml"},
		{"above the range", job{files: project(">=3.8,<3.11")}, "may fail for >=3.8,<3.11 by pyproject.toml"},
		{"a later patch is in range", job{files: project("^3.11.4")}, ""},
		{"one of two ranges", job{files: project("~2.7 || ^3.6")}, ""},
		{"Poetry 1 from pipx", steps(old, python, test), "perhaps  by Poetry 1"},
		{"Poetry 1 from its action", steps(setup("snok/install-poetry@v1", "version: 1.8.3"), python, test), "perhaps  by Poetry 1"},
		{"Poetry 1 under the matrix's Python", steps(python, "pip install poetry==1.8.5", test), ""},
		{"the runner's Python is ruled out", steps(old, python, test).with(project(">=3.8,<3.12")), ""},
		{"cured by the cache", steps(old, setup("actions/setup-python@v6", "python-version: '$V', cache: poetry"), test), ""},
		{"cured by env use", steps(old, python, "poetry env use $V", test), ""},
		{"cured by a setting", steps(old, python, "poetry config virtualenvs.prefer-active-python true", test), ""},
		{"a fixed env use", steps(python, "poetry env use python3.13", test), "3.13 by poetry env use"},
		{"tox may choose", steps(python, "poetry run tox").with(project("^3.12")), ""},
	})
}

func TestHatch(t *testing.T) {
	python := setup("actions/setup-python@v6", "python-version: '$V'")
	run := func(command string) job { return steps(python, "pip install hatch", command) }
	usual := run("hatch run pytest")
	usual.entry = `python: ["3.12"]`
	usual.files = files{"hatch.toml": `
[envs.default]
python = "3.11"
[envs.unit]
[envs.free]
detached = true
[[envs.all.matrix]]
python = ["3.11", "3.12"]`}
	tryVariants(t, usual, []variant{
		{"the default environment", job{}, "3.11 by hatch.toml"},
		{"inherited", run("hatch run unit:test"), "3.11 by hatch.toml"},
		{"by option", run("hatch -e unit run test"), "3.11 by hatch.toml"},
		{"detached", run("hatch run free:test"), ""},
		{"a matrix of its own", run("hatch run all:test"), ""},
		{"hatch test", run("hatch test"), ""},
		{"the setting beats the variable", run("HATCH_PYTHON=$V hatch run pytest"), "3.11 by hatch.toml"},
		{"from pipx", steps(python, "pipx install hatch", "hatch run free:test"), "perhaps  by Hatch"},
		{"from pipx, with the variable", steps("pipx install hatch", "HATCH_PYTHON=$V hatch run free:test"), ""},
		{"from pipx, with a choice", steps(python, "pipx install hatch", "hatch test -py $V"), ""},
	})
}

func TestPDM(t *testing.T) {
	python := setup("actions/setup-python@v6", "python-version: '$V'")
	usual := job{entry: `python: ["3.11"]`, files: files{"pyproject.toml": "[project]\nrequires-python = '>=3.11'\n"}}
	tryVariants(t, usual, []variant{
		{"its action's Python", steps(python, "uses: pdm-project/setup-pdm@v4", "pdm run pytest"), "perhaps >=3.11 by pdm-project/setup-pdm"},
		{"left off PATH", steps(python, setup("pdm-project/setup-pdm@v4", "update-python: false"), "pdm run pytest"), ""},
		{"told which", steps(python, "uses: pdm-project/setup-pdm@v4", "pdm use $V", "pdm run pytest"), ""},
		{"ruled out", job{entry: `python: ["3.10"]`, steps: []string{python, "pdm install", "pdm test"}}, "may fail for >=3.11 by pyproject.toml"},
	})
}

func TestConda(t *testing.T) {
	conda := setup("conda-incubator/setup-miniconda@v3", "python-version: '$V'")
	usual := job{entry: `python: ["3.11"]`, steps: []string{conda, "conda info", "python -m unittest"}}
	tryVariants(t, usual, []variant{
		{"a plain shell", job{}, "perhaps default by the runner"},
		{"a login shell by default", job{head: "defaults: {run: {shell: 'bash -l {0}'}}"}, ""},
		{"conda run", steps(conda, "conda run -n test pytest", "python -m unittest"), ""},
		{"put on PATH", steps(conda, "export PATH=$CONDA/envs/test/bin:$PATH; pytest"), ""},
		{"put on PATH for later steps", steps(conda, "echo $CONDA/envs/test/bin >>$GITHUB_PATH", "pytest"), ""},
		{"a login shell inside", steps(conda, "bash -lc pytest"), ""},
		{"through make", steps(conda, "make test").with(files{"Makefile": "test:\n\tpytest\n"}), "perhaps default by the runner"},
		{"activated by hand", steps(conda, "source $CONDA/bin/activate test; pytest"), ""},
	})
}

func TestPnpmRuntime(t *testing.T) {
	manifest := func(pnpm, runtime string) files {
		const form = `{"packageManager": "pnpm@%s", "devEngines": {"runtime": %s}, "scripts": {"test": "node --test"}}`
		return files{"package.json": fmt.Sprintf(form, pnpm, runtime)}
	}
	const download = `{"name": "node", "version": "^24.4", "onFail": "download"}`
	node := setup("actions/setup-node@v5", "node-version: '$V'")
	tryVariants(t, job{entry: "node: [22]", steps: []string{node, "pnpm test"}, files: manifest("10.20.0", download)}, []variant{
		{"one runtime", job{}, "^24.4 by package.json"},
		{"a list", job{files: manifest("10.20.0", `[{"name": "bun"}, `+download+`]`)}, "^24.4 by package.json"},
		{"an old pnpm", job{files: manifest("9.15.0", download)}, ""},
		{"npm", steps(node, "npm test"), ""},
		{"set for the job", steps(node, "pnpm runtime set node $V", "pnpm test"), ""},
	})
}

func TestAFixedVersionCountsWhereTheJobIsNamedForIt(t *testing.T) {
	for name, want := range map[string]int{
		"MSRV": 1, "Rust 1.80": 1, "rust-1_80": 1, "Oldest": 1,
		"Lint": 0, "Rust 1.8": 0, "Admin": 0,
	} {
		j := steps("uses: dtolnay/rust-toolchain@1.80", "cargo test").with(files{"rust-toolchain": "stable\n"})
		j.entry, j.head = "shard: [1]", "name: "+name
		if got := len(j.facts(t).Titled); got != want {
			t.Errorf("the job %q has %d lost versions, want %d", name, got, want)
		}
	}
}

func TestTheVersionsThatCommandsRunUnder(t *testing.T) {
	python := setup("actions/setup-python@v6", "python-version: '$V'")
	for _, c := range []struct {
		job
		want string
	}{
		{job{steps: []string{python, "pytest"}}, "python 3.11"},
		{job{steps: []string{python, "uv run pytest"}, files: files{".python-version": "3.13"}}, "python 3.13"},
		{job{steps: []string{python, "nox"}}, "python 3.11?"},
		{job{steps: []string{setup("example/python-suite@v1", "python-version: '3.9'"), "pytest"}}, "python 3.9?"},
		{job{head: "container: 'python:$V-slim'", steps: []string{"pytest"}}, "python 3.11"},
		{job{head: "container: hexpm/elixir:1.14.5-erlang-25.3-alpine", steps: []string{"mix test"}}, "elixir 1.14.5, otp 25.3"},
		{job{steps: []string{setup("actions/setup-dotnet@v5", `dotnet-version: "6.0.x\n8.0.x"`), "dotnet test -f net6.0"}}, "dotnet net6.0"},
	} {
		c.entry = `v: ["3.11"]`
		var got []string
		for _, run := range c.facts(t).Ran {
			got = append(got, run.Tool+" "+run.Version.String()+map[bool]string{true: "?"}[run.Presumed])
		}
		if joined := strings.Join(slices.Compact(got), ", "); joined != c.want {
			t.Errorf("%q runs under %q, want %q", c.steps, joined, c.want)
		}
	}
}

func TestWhatIsCountedAsNotFollowed(t *testing.T) {
	setupGo := setup("actions/setup-go@v5", "go-version: '$V'")
	script := files{"ci.py": "import subprocess\n"}
	for _, c := range []struct {
		job
		want string
	}{
		{steps(setupGo, "python3 ci.py").with(script), "the script ci.py"},
		{steps(setupGo, "python3 ci.py", "go test").with(script), ""},
		{steps(setupGo, "mage test"), "what mage runs"},
		{steps(setupGo, "go test").with(files{"go.mod": "module m\nrequire (\n"}), "the file go.mod"},
		{steps("uses: jdx/mise-action@v4", "go test").with(files{"mise.toml": "[tools\n"}), "the file mise.toml"},
	} {
		c.entry = `go: ["1.24"]`
		var got []string
		for _, gap := range c.leg(t).Gaps {
			got = append(got, gap.What)
		}
		if joined := strings.Join(got, ", "); joined != c.want {
			t.Errorf("%q: %q is not followed, want %q", c.steps, joined, c.want)
		}
	}
}
