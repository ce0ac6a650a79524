package writes

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var (
	packageInstall = regex.Lazy(`^(npm (ci|install|i)|(yarn|pnpm) install|yarn)( -\S+)*$`)
	installHook    = regex.Rare(`"((pre|post)?(install|prepare)|prepublish|workspaces)"\s*:`)
)

// choreActions install dependencies too, or restore what was compiled.
const choreActions world.Names = `swatinem/rust-cache ruby/setup-ruby oven-sh/setup-bun denoland/setup-deno
	gradle/actions/setup-gradle taiki-e/install-action`

// installers set up a tool or a login, and put nothing in the workspace for a later step.
const installers world.Names = `actions/setup-go actions/setup-node actions/setup-python actions/setup-java actions/setup-dotnet
	actions/cache actions/cache/restore actions/cache/save astral-sh/setup-uv dtolnay/rust-toolchain pnpm/action-setup
	docker/login-action docker/metadata-action docker/setup-buildx-action docker/setup-qemu-action docker/setup-docker-action
	hashicorp/setup-terraform azure/setup-helm azure/setup-kubectl step-security/harden-runner
	aws-actions/configure-aws-credentials aws-actions/amazon-ecr-login`

// choreVerbs make a program install dependencies or compile, and write only to places of its own.
var choreVerbs = map[string]world.Names{
	"pip": "install", "pip3": "install", "apt": "update install", "apt-get": "update install", "brew": "install", "bundle": "install", "uv": "sync",
	"go": "version env vet build install", "cargo": "fetch check build",
}

// isChore reports whether a command is presumed to put no folder or script beside the committed ones.
func isChore(c *world.Command) bool {
	return isChoreProgram(c) && !slices.ContainsFunc(c.Args, func(arg value.Text) bool {
		name, _, _ := strings.Cut(arg.String(), "=")
		return !arg.Known() || arg.Key() != "" || world.Names("-o -t --target --target-dir --prefix --path --src").Has(name)
	})
}

func isChoreProgram(c *world.Command) bool {
	switch program, verb := c.Arg(0), c.Arg(1); {
	// What these start has events of its own.
	case c.Knowledge != world.Opaque && world.Names("sudo make").Has(c.Name()):
		return true
	case world.Names("npm yarn pnpm").Has(program) && packageInstall().MatchString(value.Join(c.Args, " ").String()):
		// A project's own hook may generate anything.
		manifest := c.Stat(c.Path("package.json"))
		hasNoHook := manifest.Lacking() || manifest.Content().Known() && !installHook(manifest.Content().String())
		return hasNoHook && c.Stat(c.Path("pnpm-workspace.yaml")).Lacking()
	case program == "uv" && verb == "pip":
		return c.Arg(2) == "install"
	case knowledge.WithoutVersion(program) == "python" && verb == "-m":
		return world.Names("pip pip3").Has(c.Arg(2)) && c.Arg(3) == "install"
	case program == "go" && verb == "mod":
		return c.Arg(2) == "download"
	default:
		return verb == "--version" || program == "corepack" || program == "rustup" || choreVerbs[program].Has(verb)
	}
}
