package knowledge

import (
	"slices"
	"strings"
)

var bystanders = strings.Fields(`apt apt-get apt-key gpg apk brew choco dnf yum dpkg add-apt-repository git gh curl wget
	tar unzip zip gzip 7z jq yq ls cat cp mv rm mkdir chmod chown ln find grep sed awk head tail sort tee diff wc df du
	free nproc uname date sleep ps sysctl ulimit which tree env printenv systemctl service psql mysql redis-cli pg_isready
	openssl sha256sum lscpu id whoami ldconfig codecov coveralls goveralls gofmt goimports go-junit-report
	gocover-cobertura sccache rustfmt protoc ruff black isort flake8 twine corepack`)

// IsBystander reports whether a program is presumed to neither work with a language's version nor choose one.
// A type checker is none: what it finds depends on the version.
func IsBystander(program string) bool { return slices.Contains(bystanders, program) }

var bystanderActions = strings.Fields(`actions/download-artifact swatinem/rust-cache mozilla-actions/sccache-action
	hendrikmuhs/ccache-action shivammathur/cache-extensions shogo82148/actions-goveralls dorny/paths-filter
	docker/login-action docker/setup-buildx-action docker/setup-qemu-action pnpm/action-setup taiki-e/install-action
	mikepenz/action-junit-report enricomi/publish-unit-test-result-action jlumbroso/free-disk-space`)

// IsBystanderAction reports whether an action is known to run none of the project's code, and to set up no language.
func IsBystanderAction(action string) bool {
	return IsRecordingAction(action) || slices.Contains(bystanderActions, action)
}

var versionChoosers = strings.Fields(`just task mage tox nox hatch pdm poetry pipenv pixi rye conda mamba micromamba
	bazel bazelisk nix nix-shell devbox earthly dagger moon proto`)

// MayChooseVersions reports whether a program reads files of its own, which may choose any language's version.
func MayChooseVersions(program string) bool { return slices.Contains(versionChoosers, program) }

// The words of an action's name can make its effect less certain. They never prove that it runs nothing.
var (
	// InstallWords say that it installs something.
	InstallWords = strings.Fields("setup install installer toolchain prepare bootstrap env environment")
	// ManagerWords name a program that may install any language.
	ManagerWords = strings.Fields(`nix devbox devenv conda miniconda miniforge mamba micromamba pixi hermit aqua asdf
		mise rtx moonrepo flox pkgx sdkman graalvm`)
)
