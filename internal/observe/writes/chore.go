package writes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var (
	// choreCommand matches the commands that install dependencies or compile, and write only to places of their own.
	choreCommand = regexp.MustCompile(`^((python[\d.]* -m |uv )?pip3? install|apt(-get)? (update|install)|brew install|corepack|rustup|bundle install|uv sync|` +
		`go (version|env|vet|build|install|mod download)|cargo (fetch|check|build)|\S+ --version)( |$)`)
	packageInstall = regexp.MustCompile(`^(npm (ci|install|i)|(yarn|pnpm) install|yarn)( -\S+)*$`)
	installHook    = regexp.MustCompile(`"((pre|post)?(install|prepare)|prepublish|workspaces)"\s*:`)
	choreAction    = regexp.MustCompile(`^(swatinem/rust-cache|ruby/setup-ruby|oven-sh/setup-bun|denoland/setup-deno|gradle/actions/setup-gradle|taiki-e/install-action)$`)
)

// isChore reports whether a command is presumed to put no folder or script beside the committed ones.
func isChore(c *world.Command) bool {
	if slices.ContainsFunc(c.Args, func(arg value.Text) bool {
		name, _, _ := strings.Cut(arg.String(), "=")
		return !arg.Known() || arg.Key() != "" || world.Names("-o -t --target --target-dir --prefix --path --src").Has(name)
	}) {
		return false
	}
	// What these start has events of its own.
	if world.Names("sudo make").Has(c.Name()) && c.Knowledge != world.Opaque {
		return true
	}
	line := value.Join(c.Args, " ").String()
	if packageInstall.MatchString(line) {
		// A project's own hook may generate anything.
		manifest := c.Stat(c.Path("package.json"))
		return c.Stat(c.Path("pnpm-workspace.yaml")).Lacking() && (manifest.Lacking() || manifest.Content().Known() && !installHook.MatchString(manifest.Content().String()))
	}
	return choreCommand.MatchString(line)
}
