package builds

import (
	"cmp"
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// platform is what an image is pulled for. The zero platform is the runner's own.
type platform struct {
	// name is such as "linux/arm/v7".
	name    string
	unknown bool
	written value.Text
}

var (
	platformPattern = regex.Lazy(`^(?:(linux|windows|darwin|freebsd|wasip?\d?)/)?(\w+)(?:/([\w.]+))?$`)
	// Other names of an architecture, after containerd's platforms package.
	usualNames = map[string]string{
		"x86_64": "amd64", "amd64/v1": "amd64", "i386": "386", "aarch64": "arm64", "arm64/v8": "arm64", "arm64/8": "arm64",
		"arm": "arm/v7", "armhf": "arm/v7", "armel": "arm/v6", "arm/5": "arm/v5", "arm/6": "arm/v6", "arm/7": "arm/v7", "arm/8": "arm/v8",
	}
)

// runnersPlatform is the identity of BUILDPLATFORM, whether or not the runner's labels tell it.
const runnersPlatform = "the runner's platform"

func isRunnersPlatform(o *value.Origin) bool { return o.Identity == runnersPlatform }

// platformOf reads a platform as it is written.
func platformOf(text value.Text) platform {
	flat := strings.ToLower(text.String())
	if flat == "" || flat == "local" || flat == "linux" || text.Has(isRunnersPlatform) {
		return platform{written: text}
	}
	match := platformPattern().FindStringSubmatch(flat)
	if match == nil || match[1] == "" && match[3] != "" || flat == "windows" {
		return platform{unknown: true, written: text}
	}
	arch := path.Join(match[2], match[3])
	return platform{name: cmp.Or(match[1], "linux") + "/" + cmp.Or(usualNames[arch], arch), written: text}
}

// ownPlatform returns the name of the runner's platform, or "" if it is not known.
func (r *reading) ownPlatform() string {
	if system, _ := r.Getenv("RUNNER_OS"); system.String() != runner.Linux {
		return ""
	}
	arch, _ := r.Getenv("RUNNER_ARCH")
	return map[string]string{runner.X64: "linux/amd64", runner.ARM64: "linux/arm64"}[arch.String()]
}

// withPlatform sets the automatic arguments that start with BUILD or TARGET.
func (r *reading) withPlatform(env world.Env, prefix string, p platform) world.Env {
	name, whole := p.name, value.UnknownText(p.written)
	if name == "" && !p.unknown {
		name = r.ownPlatform()
		whole = value.Plain(cmp.Or(name, value.Hole)).Marked(func(o *value.Origin) { o.Identity = runnersPlatform })
	}
	pieces := append(strings.Split(name, "/"), "", "")
	for i, suffix := range []string{"OS", "ARCH", "VARIANT"} {
		text := p.asWritten(pieces[i])
		if name == "" {
			text = value.UnknownText(p.written)
		}
		env = env.Set(prefix+suffix, text)
	}
	if p.name != "" {
		whole = p.asWritten(name)
	}
	return env.Set(prefix+"PLATFORM", whole)
}

// asWritten returns a piece of the platform's name with its origin, if it is written that way.
func (p platform) asWritten(piece string) value.Text {
	if at := strings.LastIndex(p.written.String(), piece); at >= 0 && piece != "" {
		return p.written.Slice(at, at+len(piece))
	}
	return value.Plain(piece)
}
