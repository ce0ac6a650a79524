package tools

import (
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var installerAddress = regex.Lazy(`https://(astral\.sh/uv/([\d.]+/)?install\.sh|sh\.rustup\.rs)(/?$|/? )`)

// pipedInstaller reads a shell that is given the script which installs uv or rustup, and reports whether it is one.
func (o *Observer) pipedInstaller(gap *world.NotFollowed) bool {
	c, download := gap.Command, o.download
	if c == nil || download == nil || download.Step != c.Step || gap.Reason != world.UnknownCode || !among(c.Name(), "sh bash") {
		return false
	}
	o.download = nil
	match := installerAddress().FindStringSubmatch(arguments(download.Args).String())
	if match == nil {
		return false
	}
	if match[1] != "sh.rustup.rs" {
		return true
	}
	toolchain, given := arguments(c.Args).option("--default-toolchain")
	if !given || !isVersion(rust, toolchain.String()) {
		return false
	}
	o.activate(slot{tool: rust}, Setup, toolchain, "rustup-init", &c.Site)
	return true
}
