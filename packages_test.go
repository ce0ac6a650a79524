package main

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

// handover is a job that hands matrix.v to a program, with the one finding that it should get.
type handover struct {
	// want is a finding's level and rule, and then a part of its message. It is "" for a job with no fault.
	want                  string
	values, runner, steps string
	files                 []string
}

func (h handover) workflow() string {
	const head = "on: pull_request\njobs:\n  test:\n    runs-on: RUNNER\n    defaults: {run: {shell: bash}}\n" +
		"    strategy: {matrix: {v: [VALUES]}}\n    steps:\n      - uses: actions/checkout@v5\n"
	text := strings.NewReplacer("RUNNER", cmp.Or(h.runner, "ubuntu-24.04"), "VALUES", h.values).Replace(head)
	for step := range strings.SplitSeq(strings.ReplaceAll(h.steps, "@V", "${{ matrix.v }}"), "\n") {
		if !strings.HasPrefix(step, "{") {
			step = "run: |\n          " + step
		}
		text += "      - " + step + "\n"
	}
	return text
}

func checkHandovers(t *testing.T, cases map[string]handover) {
	for name, h := range cases {
		t.Run(name, func(t *testing.T) {
			_, found := findings(t, "--offline", repository(t, append([]string{workflowPath, h.workflow()}, h.files...)...))
			found = slices.DeleteFunc(found, func(f finding) bool { return f.Rule == "tool-unverified" })
			kind, part, _ := strings.Cut(h.want, ": ")
			isWanted := func(f finding) bool { return f.Severity+" "+f.Rule == kind && strings.Contains(f.Message, part) }
			if h.want == "" && len(found) > 0 || h.want != "" && (len(found) != 1 || !isWanted(found[0])) {
				t.Errorf("got %v, want %q", found, h.want)
			}
		})
	}
}

func TestTox(t *testing.T) {
	const (
		pythons = `"3.12", "3.13"`
		setup   = "{uses: actions/setup-python@v6, with: {python-version: '@V'}}\n"
		fixed   = "{uses: actions/setup-python@v6, with: {python-version: '3.13'}}\n"
		plugin  = "pip install tox tox-gh-actions\n"
		tests   = "[testenv]\ncommands = pytest\n"
		mapped  = "[gh-actions]\npython =\n  3.12: py312\n"
		djangos = "[tox]\nenvlist = py313-dj{51,52}\n" + tests + "deps =\n  dj51: Django~=5.1.0\n  dj52: Django~=5.2.0\n" +
			"[gh-actions]\npython = 3.13: py313\n[gh-actions:env]\nDJANGO =\n  5.1: dj51\n  5.2: dj52\n"
	)
	ini := func(text string) []string { return []string{"tox.ini", text} }
	both := "[tox]\nenvlist = py{312,313}\n" + tests
	python := func(want, steps string, files []string) handover {
		return handover{want: want, values: pythons, steps: setup + steps, files: files}
	}
	database := func(want, steps string, files []string) handover {
		return handover{want: want, values: "pg, lite", steps: fixed + "pip install tox\n" + steps, files: files}
	}
	checkHandovers(t, map[string]handover{
		"a fallback that is as good": python("notice version-ignored: same commands", plugin+"tox", ini(both+mapped)),
		"a fallback that lacks settings": python("warning version-ignored: lacks some settings", plugin+"python -m tox",
			ini("[tox]\nenvlist = py{312,313}-dj\n"+tests+"deps = dj: Django\n"+mapped)),
		"a fallback with no commands": python("error version-ignored: runs no tests", plugin+"tox",
			ini("[tox]\nenvlist = py{312,313}\n[testenv:py{312,313}]\ncommands = pytest\n"+mapped)),
		"the plugin from a file": python("notice version-ignored: maps no", "pip install -r ci.txt\ntox run",
			append(ini(both+mapped), "ci.txt", "tox>=4\ntox_gh_actions  # picks by Python\n")),
		"no plugin in sight": python("", "pip install tox\ntox", ini(both+mapped)),
		"a key for all of 3": python("", plugin+"tox", ini(both+"[gh-actions]\npython = 3: py312, py313\n")),
		"an entry that was copied": python("error version-ignored: runs Python 3.12", plugin+"tox",
			ini(both+mapped+"  3.13: py312\n")),
		"tox-gh with a copied entry": python("error version-ignored: runs Python 3.12", "pip install tox-gh\ntox",
			[]string{"tox.toml", "env_list = ['3.12', '3.13']\n[gh.python]\n'3.12' = ['3.12']\n'3.13' = ['3.12']\n"}),
		"tox-gh with no entry": python("", "pip install tox-gh\ntox", ini(both+"[gh]\npython = 3.12 = py312\n")),
		"a fixed environment":  python("error version-ignored: py312", "pip install tox\ntox --version\ntox -e py312", ini(both)),
		"base_python": python("error version-ignored: runs Python 3.12", "pip install tox\ntox -e py",
			[]string{"setup.cfg", "[tox:tox]\n" + tests + "basepython = python3.12\n"}),
		"base_python from a variable": python("", "pip install tox\ntox -e py", ini(tests+"basepython = {env:PY:python3.12}\n")),
		"the whole list":              python("", "pip install tox\ntox", ini(both)),
		"a dot, with tox pinned":      python("", "pip install tox==4.11.0\ntox -e py@V", ini(both)),
		"a dot, with no such twin":    python("", "pip install tox\ntox -e py@V", ini(tests)),
		"factors that nothing has": python("error version-ignored: has the factors", "pip install tox\ntox -f py$(echo @V | tr -d .)",
			ini("[tox]\nenvlist = py312-{a,b}\n"+tests)),

		"a name that is not there": database("error missing-target: sqlite-tests", "tox -e @V-tests",
			[]string{"pyproject.toml", "[tool.tox]\nlegacy_tox_ini = '''\n[tox]\nenvlist = {pg,sqlite}-tests\n'''\n"}),
		"a name from a condition":    database("", "tox -e py-@V", ini(tests+"deps =\n  pg: psycopg\n  !lite: other\n")),
		"a plugin that adds names":   database("", "pip install tox-ansible\ntox -e @V", ini(both)),
		"a variable that is dropped": database("warning value-ignored: pass_env", "{run: tox -e py, env: {DB: '@V'}}", ini(both)),
		"a variable that is passed":  database("", "DB=@V tox -e py", ini(both+"pass_env = CI, d*\n")),
		"a variable in the file":     database("", "DB=@V tox -e py", ini(both+"setenv = URL={env:DB}\n")),
		"a variable for others too":  database("", "export DB=@V; start-database; tox -e py", ini(both)),
		"a variable for a condition": database("", "echo DB=@V >>$GITHUB_ENV\ntox -e py\n{if: env.DB == 'pg', run: ls}", ini(both)),
		"TOXENV for another run":     database("", "export TOXENV=@V; tox; tox -e py", ini("[tox]\nenvlist = pg, lite\n"+tests)),

		"a value with no entry": {want: "warning value-ignored: DJANGO=6.0", values: `"5.1", "5.2", "6.0"`,
			steps: fixed + plugin + "{run: tox, env: {DJANGO: '@V'}}", files: ini(djangos)},
		"a value with no environment": {want: `warning version-ignored: for "6.0" (matrix.v)`, values: `"5.1", "5.2", "6.0"`,
			steps: fixed + plugin + "DJANGO=@V tox", files: ini(djangos + "  6.0: dj60\n")},
	})
}

func TestALibrarysVersion(t *testing.T) {
	const project = "[project]\nname = 'app'\ndependencies = ['django-filter']\n"
	const lock = "[[package]]\nname = 'django-filter'\nversion = '25.1'\ndependencies = [{name = 'django'}]\n" +
		"[[package]]\nname = 'django'\nversion = '6.0.1'\n"
	locked := []string{"pyproject.toml", project, "uv.lock", lock}
	django := func(want, steps string, files ...string) handover {
		return handover{want: want, values: `"5.1", "5.2"`, steps: steps, files: files}
	}
	const install, uvInstall = "pip install 'Django==@V.*'\n", "uv sync\nuv pip install 'django==@V.*'\n"
	checkHandovers(t, map[string]handover{
		"an open range":       django("error value-ignored: also admits 5.2", "python -m pip install 'django[bcrypt]>=@V'\npytest"),
		"a range of npm":      django("error value-ignored: typescript@${{ matrix.v }}", "npm install -D typescript@^@V\nnpm test"),
		"a range for one run": django("error value-ignored: also admits", "uv run --with 'django~=@V' pytest"),
		"ranges in the matrix": {want: "error value-ignored: Django==5.1.*", values: `"Django~=5.1", "Django~=5.2"`,
			steps: "pip install '@V'\npytest"},
		"the last of each major": {values: `"4.2", "5.2"`, steps: "pip install 'Django~=@V'\npytest"},
		"a patch of npm":         django("", "npm install typescript@~@V\nnpm test"),
		"the lowest versions":    django("", "uv pip install --resolution lowest-direct 'django>=@V'\npytest"),
		"constraints":            django("", "pip install -c pins.txt 'django>=@V'\npytest"),

		"a later pin": django("error value-ignored: Django==6.0.1", install+"pip install -r dev.txt\npytest",
			"dev.txt", "-r base.txt\npytest\n", "base.txt", "Django==6.0.1 \\\n  --hash=sha256:00\n"),
		"the project's own floor": django("error value-ignored: Django==5.1.* is not tested", install+"pip install -e '.[web]'\npytest",
			"pyproject.toml", "[project.optional-dependencies]\nweb = ['Django>=5.2']\n"),
		"a file that includes itself": django("", install+"pip install -r dev.txt\npytest", "dev.txt", "-r dev.txt\n"),
		"a later floor":               django("error value-ignored: django>=6", install+"pip install 'django>=6'\npytest"),
		"a later upgrade":             django("warning value-ignored: upgrades", install+"pip install -U django\npytest"),
		"a range that is met":         django("", install+"pip install -r dev.txt\npytest", "dev.txt", "Django>=4.2\n"),
		"a pin with a marker":         django("", install+"pip install -r dev.txt\npytest", "dev.txt", "Django==6.0; os_name=='nt'\n"),
		"a pin after tests":           django("", install+"pytest\npip install django==6.0\npytest"),
		"a pin that is undone":        django("", install+"pip install django==6.0\n"+install+"pytest"),
		"a pin elsewhere":             django("", install+"docs/bin/pip install django==6.0\npytest"),

		"a locked dependency's own": django("error value-ignored: 6.0.1", uvInstall+"uv run --frozen pytest", locked...),
		"no lock": django("warning value-ignored: locks the newest", uvInstall+"uv run pytest",
			"pyproject.toml", "[dependency-groups]\ndev = ['Django']\n"),
		"an extra that is not synced": django("", uvInstall+"uv run pytest",
			"pyproject.toml", "[project.optional-dependencies]\nweb = ['django']\n", "uv.lock", lock),
		"a version that is added": django("", "uv add 'django==@V.*'\nuv run pytest", locked...),
		"asked for again":         django("", uvInstall+"uv run --with 'django==@V.*' pytest", locked...),
		"tests before the sync":   django("", uvInstall+".venv/bin/pytest\nuv run coverage xml", locked...),
	})
}

func TestCompilersAndTargets(t *testing.T) {
	makefile := func(want, steps, assignment string) handover {
		return handover{want: want, values: "gcc, clang", steps: steps,
			files: []string{"Makefile", assignment + "\napp:\n\t$(CC) $(CFLAGS) -o app app.c\n", "app.c", ""}}
	}
	standard := func(want, lists string) handover {
		return handover{want: want, values: "17, 20", steps: "cmake -S . -B out -D CMAKE_CXX_STANDARD=@V\ncmake --build out",
			files: []string{"CMakeLists.txt", "project(app CXX)\n" + lists + "\nadd_executable(app app.cc)\n"}}
	}
	buildType := func(want, runner, configure, build string) handover {
		return handover{want: want, values: "Debug, Release", runner: runner, files: []string{"CMakeLists.txt", "project(app)\n"},
			steps: "cmake -B out -DCMAKE_BUILD_TYPE=@V " + configure + "\ncmake --build out " + build}
	}
	const install = "{uses: dtolnay/rust-toolchain@stable, with: {targets: '@V'}}\n"
	target := func(want, steps string, files ...string) handover {
		return handover{want: want, values: "x86_64-unknown-linux-gnu, wasm32-wasip1", steps: steps, files: files}
	}
	checkHandovers(t, map[string]handover{
		"an assignment":     makefile("error value-ignored: recipes use gcc", "export CC=@V; $CC --version; make; ./app", "CC := gcc"),
		"a default":         makefile("", "CC=@V make", "CC ?= gcc"),
		"make -e":           makefile("", "CC=@V make -e", "CC = gcc"),
		"another build too": makefile("", "export CC=@V; make; meson setup out", "CC = gcc"),
		"a choice by it":    makefile("", "CC=@V make", "ifeq ($(CC),clang)\nCC = clang-18\nendif"),
		"assigned flags": {want: "error value-ignored: CFLAGS", values: "c99, c11", steps: "CFLAGS=-std=@V make",
			files: makefile("", "", "CFLAGS = -O2").files},
		"a variable of the project's": {want: "warning value-ignored: STD", values: "c99, c11", steps: "STD=@V make",
			files: makefile("", "", "STD = c99\nCFLAGS = -std=$(STD)").files},
		"added flags": {values: "c99, c11", steps: "CFLAGS=-std=@V make", files: makefile("", "", "CFLAGS += -O2").files},

		"a plain set":      standard("warning value-ignored: built with 17", "set(CMAKE_CXX_STANDARD 17) # always"),
		"a guarded set":    standard("", "if(NOT CMAKE_CXX_STANDARD)\n  set(CMAKE_CXX_STANDARD 17)\nendif()"),
		"a set in a cache": standard("", `set(CMAKE_CXX_STANDARD 17 CACHE STRING "")`),

		"Visual Studio":    buildType("error value-ignored: builds Debug, not Release", "windows-2025", "", "-j 4"),
		"a fixed --config": buildType("error value-ignored: builds Release, not Debug", "macos-15", "-G Xcode", "--config Release"),
		"Ninja on Windows": buildType("", "windows-2025", "-GNinja", ""),
		"MSBuild's option": buildType("", "windows-2025", "", "-- /p:Configuration=@V"),
		"makefiles":        buildType("", "", "", ""),

		"--config alone": {want: "warning value-ignored: ignores --config", values: "Debug, Release",
			steps: "cmake -B out\ncmake --build out --config @V", files: standard("", "").files},
		"a compiler for the build alone": {want: "warning value-ignored: only the build", values: "g++, clang++",
			steps: "cmake -B out\nCXX=@V cmake --build out", files: standard("", "").files},

		"a target for nothing": target("warning value-ignored: wasm32-wasip1", install+"cargo build --release"),
		"a target by rustup":   target("warning value-ignored: --target", "rustup target add @V\ncargo fmt\ncargo test"),
		"an argument that some legs lack": {want: "warning value-ignored: no cargo", values: "wasm32-wasip1, wasm32-wasip2",
			steps: install + "cargo build ${{ matrix.v == 'wasm32-wasip1' && '--release' || '' }}"},
		"--target":         target("", install+"cargo test\ncargo build --target=@V"),
		"Cargo's variable": target("", install+"CARGO_BUILD_TARGET=@V cargo build"),
		"Cargo's file":     target("", install+"cargo build", ".cargo/config.toml", "[build]\ntarget = 'wasm32-wasip1'\n"),
		"another builder":  target("", install+"cargo build\ncargo xtask dist"),
	})
}

func TestAnArgumentBelowAFixedBase(t *testing.T) {
	build := func(want, lines string) handover {
		return handover{want: want, values: `"3.12", "3.13"`, steps: "docker build --build-arg PYTHON_VERSION=@V .",
			files: []string{"Dockerfile", lines}}
	}
	checkHandovers(t, map[string]handover{
		"unread":        build("error version-ignored: names a fixed image", "FROM python:3.12\nARG PYTHON_VERSION\nRUN pytest\n"),
		"read by a RUN": build("", "FROM python:3.12\nARG PYTHON_VERSION\nRUN uv python install $PYTHON_VERSION\n"),
		"for a script":  build("", "FROM debian:13\nARG PYTHON_VERSION\nRUN ./install.sh\n"),
	})
}

func TestAHandoverOutOfSightIsCounted(t *testing.T) {
	for want, steps := range map[string]string{
		"tox environments":     "tox -e $(some-program @V)",
		"libraries to install": "pip install django==@V\npip install -r generated.txt\npytest",
		"what CMake makes":     "cmake --preset @V",
		"a Rust target":        "rustup target add @V\ncargo xtask test",
	} {
		workflow := handover{values: "a, b", steps: steps}.workflow()
		gaps := notFollowed(t, repository(t, workflowPath, workflow, "tox.ini", "[tox]\n"))
		if len(gaps) != 1 || !strings.Contains(gaps[0], want) {
			t.Errorf("got %q, want %q", gaps, want)
		}
	}
}
