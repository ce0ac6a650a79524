package knowledge

import (
	"path"
	"slices"
	"strings"
)

// testPrograms run tests, and belong to none of the languages that have a file here.
var testPrograms = strings.Fields("ctest bats prove busted kuttl chainsaw molecule pg_prove shellspec")

// taskRunners run tests if they are given a task that is named for that.
var taskRunners = strings.Fields(`
	make gmake rake nmake mingw32-make ninja just task mage meson cmake bazel bazelisk buck2 b2 xmake scons swift
	xcodebuild flutter dart zig cabal stack sbt mill lein clojure dune opam nimble dub crystal deno bun gleam
	rebar3 helm ct nix earthly invoke inv pixi mise`)

// launchers start the program or the task that follows them.
var launchers = []string{
	"bundle exec", "uv run", "uv tool run", "uvx", "poetry run", "pdm run", "pipenv run", "hatch run", "pipx run", "rye run",
	"conda run", "mamba run", "micromamba run", "pixi run", "npx", "bunx", "npm exec", "pnpm exec", "pnpm dlx", "yarn dlx",
	"composer exec", "opam exec", "mise exec", "cross-env",
}

// scriptRunners run a task of the project, which the next operand names.
var scriptRunners = []string{
	"npm run", "npm run-script", "pnpm run", "yarn run", "bun run", "composer run", "composer run-script", "deno task",
	"pnpm", "yarn", "composer", "turbo run", "nx",
}

// environmentRunners set up environments and, unless they are told otherwise, run tests in them.
var environmentRunners = strings.Fields("tox nox")

// choreWords name a task or an environment that runs no tests.
var choreWords = strings.Fields(`
	lint linting linters fmt format style flake8 ruff black isort mypy pyright pylint typing types typecheck docs
	doc docstrings pre precommit spelling codespell clean install release publish`)

// testWords name a test in a task or a script.
var testWords = strings.Fields("test tests runtest runtests unittest unittests selftest spec specs e2e check distcheck")

// chorePrograms lint, format, document, install or publish.
var chorePrograms = strings.Fields(`
	apk choco dnf yum pacman zypper snap dpkg add-apt-repository scoop winget vcpkg corepack rustup black flake8
	isort mypy pylint pyright ruff pre-commit codespell golangci-lint gofmt goimports staticcheck govulncheck
	eslint prettier stylelint biome markdownlint rubocop standardrb phpcs phpstan psalm php-cs-fixer parallel-lint
	clang-format clang-tidy rustfmt typos vale lychee mkdocs sphinx-build doxygen mdbook hugo jekyll typedoc twine
	goreleaser cosign codecov coveralls`)

// choreVerbs make any program with such a first argument do something else than test.
var choreVerbs = strings.Fields(`
	install ci add sync lock update upgrade restore fetch download get mod env config login version --version
	-version -V lint fmt format vet clippy audit doc docs publish pack release push pull tag info list show`)

// choreActions lint, document, install or publish.
var choreActions = strings.Fields(`
	actions/download-artifact actions/upload-pages-artifact actions/deploy-pages actions/configure-pages
	actions/labeler actions/stale actions/dependency-review-action actions/attest-build-provenance
	actions/create-release actions/upload-release-asset github/codeql-action/init github/codeql-action/autobuild
	github/codeql-action/analyze github/codeql-action/upload-sarif golangci/golangci-lint-action pre-commit/action
	astral-sh/ruff-action psf/black crate-ci/typos embarkstudios/cargo-deny-action rustsec/audit-check
	pypa/gh-action-pypi-publish rubygems/release-gem goreleaser/goreleaser-action softprops/action-gh-release
	ncipollo/release-action peaceiris/actions-gh-pages peter-evans/create-pull-request docker/login-action
	docker/metadata-action docker/setup-buildx-action docker/setup-qemu-action sigstore/cosign-installer
	ossf/scorecard-action swatinem/rust-cache taiki-e/install-action pnpm/action-setup ramsey/composer-install
	gradle/actions/setup-gradle gradle/actions/wrapper-validation dorny/paths-filter re-actors/alls-green`)

var testActions = strings.Fields(`
	julia-actions/julia-runtest cypress-io/github-action r-lib/actions/check-r-package threeal/ctest-action
	php-actions/phpunit`)

// NamesTest reports whether one of the words of a task's or a script's name is a word for tests,
// as in test-unit and ci/run_tests.sh.
func NamesTest(name string) bool {
	words := Words(path.Base(name))
	// On its own, check is make's word for tests. With others, as in check-format, it is not.
	if len(words) > 1 {
		words = slices.DeleteFunc(words, func(word string) bool { return word == "check" })
	}
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(testWords, word) })
}

// IsTestProgram reports whether a program of no particular language is there to run tests.
func IsTestProgram(name string) bool { return slices.Contains(testPrograms, name) }

// IsTaskRunner reports whether a program's arguments name the tasks to run.
func IsTaskRunner(name string) bool { return slices.Contains(taskRunners, name) }

// IsChoreProgram reports whether a program is known to run none of the project's tests.
func IsChoreProgram(name string) bool { return slices.Contains(chorePrograms, name) }

// IsChoreVerb reports whether a first argument makes any program do something else than test.
func IsChoreVerb(verb string) bool { return slices.Contains(choreVerbs, verb) }

// IsTestAction reports whether an action is there to run the project's tests.
func IsTestAction(action string) bool { return slices.Contains(testActions, action) }

// IsChoreAction reports whether an action is known to run none of the project's tests.
func IsChoreAction(action string) bool {
	return slices.Contains(choreActions, action) || IsRecordingAction(action)
}

// IsTestRunner reports whether a path is that of a program which runs the tests beside it, as test/runner is.
func IsTestRunner(name string) bool {
	return NamesTest(path.Dir(name)) && HasWord(path.Base(name), "run", "runner", "all")
}

// NamesChore reports whether a task's name starts with a word for something else than tests, as lint:css does.
func NamesChore(name string) bool {
	words := Words(name)
	return IsChoreProgram(name) || len(words) > 0 && slices.Contains(choreWords, words[0]) && !NamesTest(name)
}

// IsEnvironmentRunner reports whether a program runs the tests of some environments, as tox does.
func IsEnvironmentRunner(name string) bool { return slices.Contains(environmentRunners, name) }

// Launched returns the command that a program and its operands start, as `bundle exec rspec` starts rspec.
func Launched(command []string) ([]string, bool) { return after(command, launchers) }

// ScriptRun returns the task of the project that a command runs, as `npm run lint` runs lint.
func ScriptRun(command []string) ([]string, bool) { return after(command, scriptRunners) }

func after(command, starts []string) (rest []string, found bool) {
	for _, start := range starts {
		if !startsWith(command, start) {
			continue
		}
		if length := strings.Count(start, " ") + 1; len(command) > length {
			return command[length:], true
		}
	}
	return nil, false
}
