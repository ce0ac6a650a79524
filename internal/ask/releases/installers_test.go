package releases

import (
	"strings"
	"testing"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
)

func describe(v Verdict) string {
	words := []string{string(v.Status)}
	if v.Status == verify.Missing {
		words = append(words, [...]string{"", "no-platform", "unreadable", "prerelease", "old-installer"}[v.Obstacle])
		words = append(append(words, v.Alternatives[:min(1, len(v.Alternatives))]...), v.Runner)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// checkVerdicts reads lines of a request, "=>", and the status, obstacle, nearest version and other runner.
func checkVerdicts(t *testing.T, table string) {
	s := newSite(t, servePages)
	for line := range strings.Lines(strings.TrimSpace(table)) {
		request, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		if got := describe(s.verdict(requestOf(request))); got != want {
			t.Errorf("%s gives %q, not %q", request, got, want)
		}
	}
}

func TestGo(t *testing.T) {
	checkVerdicts(t, `
		go@v6 1.22 ubuntu-latest => found
		go@v6 1.22.x Ubuntu-Latest => found
		go@v6 v1.22.11 ubuntu-latest => found
		go@v6 >=1.23_<1.25 ubuntu-latest => found
		go@v6 1.20.0 ubuntu-latest => found
		go@v6 1.22.13 ubuntu-latest => missing 1.22.12
		go@v6 1.22.13 ubuntu-latest container => missing 1.22.12
		go@v6 1.23.x ubuntu-latest => missing 1.24.x
		go@v6 ^1.27 ubuntu-latest => missing ^1.25
		go@v6 1.26 ubuntu-latest => missing 1.26.0-rc.1
		go@v6 1.26.0-rc.1 ubuntu-latest => found
		go@v6 ~1.26.0-0 ubuntu-latest => found
		go@v6 1.26rc1 ubuntu-latest => missing unreadable 1.26.0-rc.1
		go@v6 go1.22 ubuntu-latest => missing unreadable 1.22
		go@v6 tip ubuntu-latest => missing unreadable
		go@v8 tip ubuntu-latest => skipped
		go@ tip ubuntu-latest => skipped
		go@ 1.22.13 ubuntu-latest => missing 1.22.12
		go@v6 stable ubuntu-latest => found
		go@v3 oldstable ubuntu-latest => found
		go@v3.4.0 stable ubuntu-latest => missing old-installer
		go@v6 1.15 macos-15 => missing 1.24 macos-15-intel
		go@v6 1.15 macos-15 architecture=x64 => found
		go@v6 1.20 ubuntu-latest architecture=amd64 => found
		go@v6 1.25 windows-2025 architecture=x32 => found
		go@v6 1.25 ubuntu-latest architecture=sparc => missing no-platform
		go@v3.2.0 1.25 ubuntu-latest architecture=sparc => found
		go@v6 1.22.13 ubuntu-latest go-download-base-url=https://example.com => skipped
		go@v1 1.22.13 ubuntu-latest => skipped`)
}

func TestOldReleasesOfSetupGoCannotFallBack(t *testing.T) {
	checkVerdicts(t, `
		go@v3 1.25.2 ubuntu-latest => missing old-installer 1.25.1
		go@v4.2.1 1.25.2 ubuntu-latest => missing old-installer 1.25.1
		go@v4 1.25.2 ubuntu-latest => found
		go@v4.3.0 1.25.2 ubuntu-latest => found
		go@v5.5.0 1.25.2 ubuntu-latest => missing old-installer 1.25.1
		go@v5.5.0 1.25.1 ubuntu-latest => found
		go@v5.5.0 1.25.9 ubuntu-latest => missing 1.25.1
		go@v5 1.25.2 ubuntu-latest => found
		go@v5.6.0 1.25.2 ubuntu-latest => found
		go@v6.0.0 1.25.2 ubuntu-latest => missing old-installer 1.25.1
		go@v6.1.0 1.25.2 ubuntu-latest => found
		go@ 1.25.2 ubuntu-latest => found`)
}

func TestPython(t *testing.T) {
	checkVerdicts(t, `
		python@v6 3.7 ubuntu-22.04 => found
		python@v6 3.7 ubuntu-24.04 => missing 3.8
		python@v6 3.7 ubuntu-latest => missing
		python@v6 3.7 ubuntu-24.04 container => skipped
		python@v6 2.7 ubuntu-24.04 => missing 3.8
		python@v6 3.7 macos-15 => missing 3.12 macos-15-intel
		python@v6 3.7 macos-15 architecture=x64 => found
		python@v6 3.7 macos-15 architecture=X64 => skipped
		python@v6 3.7 macos-15 architecture=? => skipped
		python@v6 3.7 windows-2022 architecture=x86 => found
		python@v6 3.12 ubuntu-24.04 architecture=x86 => missing no-platform
		python@v6 3.12.11 windows-2022 => missing 3.12.10
		python@v6 3.x ubuntu-24.04 => found
		python@v6 >=3.9,<3.13 ubuntu-24.04 => missing unreadable
		python@v6 3.15 ubuntu-24.04 => missing prerelease 3.15.0-rc.1
		python@v6 3.15 ubuntu-24.04 allow-prereleases=True => found
		python@v6 3.15 ubuntu-24.04 allow-prereleases=? => skipped
		python@v4.5.0 3.15 ubuntu-24.04 allow-prereleases=true => missing old-installer 3.15.0-rc.1
		python@v6 3.15-dev ubuntu-24.04 => found
		python@v6 3.14-dev ubuntu-24.04 => missing 3.13-dev
		python@v3 3.11-dev ubuntu-24.04 => found
		python@v6 3.15.0-rc.1 ubuntu-24.04 => found
		python@v6 3.15.0rc1 ubuntu-24.04 => missing 3.15.0-rc.1
		python@v6 3.15.0-alpha_-_3.15 ubuntu-24.04 => found
		python@v6 3.15.0-alpha_-_3.15.x ubuntu-24.04 => found
		python@v6 3.13t ubuntu-24.04 => found
		python@v6 3.13.5t ubuntu-24.04 => found
		python@v6 3.15t-dev ubuntu-24.04 => found
		python@v6 3.15t ubuntu-24.04 allow-prereleases=true => found
		python@v6 3.12t ubuntu-24.04 => missing 3.13t
		python@v6 3.12 ubuntu-24.04 freethreaded=true => missing 3.13
		python@v5.4.0 3.12 ubuntu-24.04 freethreaded=true => found
		python@v5.4.0 3.13t ubuntu-24.04 => missing old-installer
		python@v5 3.13t ubuntu-24.04 => found
		python@v6 graalpy-24.1 ubuntu-24.04 => skipped
		python@v1 3.7 ubuntu-24.04 => skipped`)
}

func TestPyPy(t *testing.T) {
	checkVerdicts(t, `
		python@v6 pypy3.10 ubuntu-24.04 => found
		python@v6 pypy-3.10 ubuntu-24.04-arm => found
		python@v6 pypy-3.10 windows-2025 => found
		python@v6 pypy-3.10-v7.3.x ubuntu-24.04 => found
		python@v6 pypy-3.10-v7.3.99 ubuntu-24.04 => missing
		python@v6 pypy-3.10-nightly ubuntu-24.04 => found
		python@v6 pypy-3.11 ubuntu-24.04 => missing prerelease pypy-3.10
		python@v6 pypy-3.11 ubuntu-24.04 allow-prereleases=true => found
		python@v6 pypy-3.11-v7.3.20rc1 ubuntu-24.04 => found
		python@v6 pypy3.12 ubuntu-24.04 => missing pypy3.10
		python@v6 pypy-3.6 macos-15 => missing macos-15-intel
		python@v6 pypy-3.10 windows-2025 architecture=x86 => skipped
		python@v6 pypy3 ubuntu-24.04 => missing unreadable
		python@v2 pypy3 ubuntu-24.04 => skipped`)
}

func TestNode(t *testing.T) {
	checkVerdicts(t, `
		node@v5 22 macos-15 => found
		node@v5 15 ubuntu-latest => found
		node@v5 0.10 ubuntu-latest => found
		node@v5 15 macos-15 => missing 16 macos-15-intel
		node@v5 15.x macos-15 => missing 16.x macos-15-intel
		node@v5 15 macos-15 architecture=x64 => found
		node@v1 15 macos-15 architecture=x64 => missing old-installer 16 macos-15-intel
		node@v5 15 macos-15 mirror=https://example.com => skipped
		node@v5 15 macos-15 mirror= => missing 16 macos-15-intel
		node@v5 21 windows-11-arm => found
		node@v5 21 windows-2025 architecture=x86 => found
		node@v5 v22.9.1 ubuntu-latest => missing v22.9.0
		node@v5 lts/* ubuntu-latest => found
		node@v5 lts/Gallium ubuntu-24.04-arm => found
		node@v5 lts/-1 macos-15 => found
		node@v5 lts/-2 macos-15 => missing macos-15-intel
		node@v5 lts/-3 ubuntu-latest => missing
		node@v5 lts/argon ubuntu-latest => missing
		node@v5 lts ubuntu-latest => missing unreadable
		node@v1 lts/* ubuntu-latest => missing old-installer
		node@v5 latest ubuntu-latest => found
		node@v2 latest ubuntu-latest => missing old-installer
		node@v5 25-nightly ubuntu-latest => skipped
		node@v5 24.0.0-rc.4 ubuntu-latest => skipped`)
}

func TestJava(t *testing.T) {
	checkVerdicts(t, `
		java@v5 8 ubuntu-latest distribution=temurin => found
		java@v5 8 macos-15 distribution=temurin => missing 11
		java@v5 8 macos-15 distribution=temurin architecture=x64 => found
		java@v2 8 macos-15 distribution=temurin => found
		java@ 8 macos-15 distribution=temurin => skipped
		java@v5 8 windows-11-arm distribution=temurin => skipped
		java@v6 latest ubuntu-latest distribution=temurin => found
		java@v6 17.0.12.7 ubuntu-latest distribution=temurin => found
		java@v6 newest ubuntu-latest distribution=temurin => missing unreadable
		java@v5 1.8 ubuntu-latest distribution=temurin => missing 8
		java@v1 1.8 ubuntu-latest => skipped
		java@v5 17.0.13 ubuntu-latest distribution=temurin => missing 17.0.12
		java@v5 17.0.12+7 ubuntu-latest distribution=temurin => found
		java@v5 21.0.4+7 ubuntu-latest distribution=temurin => skipped
		java@v5 17.0.13+7 ubuntu-latest distribution=temurin => missing 17.0.12
		java@v5 21-ea ubuntu-latest distribution=temurin => found
		java@v5 12-ea ubuntu-latest distribution=temurin => skipped
		java@v5 12 ubuntu-latest distribution=temurin container => skipped
		java@v5 12 ubuntu-latest distribution=temurin jdkFile=jdk.tgz => skipped
		java@v5 12 ubuntu-latest distribution=corretto => skipped
		java@v5 12 ubuntu-latest distribution=? => skipped
		java@v5 17.0.7+7 ubuntu-latest distribution=zulu => found
		java@v5 7 ubuntu-latest distribution=zulu => missing 8
		java@v4 7 ubuntu-latest distribution=zulu java-package=jdk+fx => found
		java@v5.5.0 7 ubuntu-latest distribution=zulu => found`)
}

func TestRuby(t *testing.T) {
	checkVerdicts(t, `
		ruby@v1 3.1 ubuntu-latest => found
		ruby@v1 3 ubuntu-latest => found
		ruby@v1 1.9 ubuntu-latest => found
		ruby@v1 3.5 ubuntu-latest => found
		ruby@v1 ruby ubuntu-latest => found
		ruby@v1 ruby-head ubuntu-latest => found
		ruby@v1 3.1.9 ubuntu-latest => missing 3.1.7
		ruby@v1 ruby-3.1.9 ubuntu-latest => missing ruby-3.1.7
		ruby@v1 3.1.x ubuntu-latest => missing 3.1
		ruby@v1 jruby-9.4.99 ubuntu-latest => missing jruby-9.4.12.1
		ruby@v1 jruby windows-2025 => found
		ruby@v1 rbx ubuntu-latest => missing
		ruby@v1 mswin windows-2025 => found
		ruby@v1 mswin ubuntu-latest => missing
		ruby@v1 3.1.6 windows-2025 => missing 3.1.7
		ruby@v1 3.1 windows-11-arm => missing 3.4 windows-2022
		ruby@v1 2.5 macos-15 => missing 2.6 macos-15-intel
		ruby@v1 truffleruby windows-2025 => missing
		ruby@v1 truffleruby macos-15-intel => missing macos-15
		ruby@v1 truffleruby-33 macos-15-intel => found
		ruby@v1 .ruby-version ubuntu-latest => skipped
		ruby@v1 3.1.9 ubuntu-latest self-hosted=true => skipped
		ruby@v1 3.1.9 ubuntu-latest self-hosted=false => missing 3.1.7
		ruby@v1 3.1.9 ubuntu-latest container => skipped
		ruby@v1.150.0 3.4 ubuntu-22.04 => missing old-installer 3.1
		ruby@v1.150.0 3.1 ubuntu-24.04 => skipped
		ruby@v1.150.0 3.1 ubuntu-26.04 => missing old-installer
		ruby@v1.151.0 3.4 ubuntu-latest => unverified
		ruby@../../x 3.4 ubuntu-latest => skipped
		ruby@ 3.1.9 ubuntu-latest => skipped`)
}

func TestEnvtest(t *testing.T) {
	checkVerdicts(t, `
		envtest 1.33 ubuntu-latest => found
		envtest 1.34.x! ubuntu-latest => found
		envtest ~1.34.1 ubuntu-latest => found
		envtest <=1.33.4 ubuntu-latest => found
		envtest latest ubuntu-latest => found
		envtest 1.33.4 ubuntu-latest => missing 1.33.0
		envtest 1.35.x ubuntu-latest => missing 1.34.x
		envtest v1.34.0 ubuntu-latest => missing unreadable 1.34.0
		envtest 1.33 macos-15 os=linux arch=amd64 => found
		envtest 1.33.4 ubuntu-latest index=https://example.com => skipped
		envtest 1.33.4 ubuntu-latest installed-only=true => skipped
		envtest latest-on-disk ubuntu-latest => skipped
		envtest@v0.17.0 1.33.4 ubuntu-latest => skipped`)
}

func TestWhatCannotBeSeenIsNeverMissing(t *testing.T) {
	checkVerdicts(t, `
		go@v6 1.22.13 self-hosted,linux,x64 => skipped
		go@v6 1.22.13 ubuntu-latest,gpu => skipped
		go@v6 1.22.13 big-runner => skipped
		go@v6 1.22.13 ubuntu-20.04 => skipped
		go@v6 1.22.13 ubuntu-latest doubt => skipped
		go@v6 1.22.12 ubuntu-latest doubt => found
		dotnet@v4 99 ubuntu-latest => skipped`)

	s := newSite(t, servePages)
	for text, want := range map[string]verify.Status{
		"run: ./build.sh ${{ runner.tool_cache }}/go": verify.Skipped,
		"env: {GO_DOWNLOAD_BASE_URL: x}":              verify.Skipped,
		"run: sudo rm -rf $AGENT_TOOLSDIRECTORY":      verify.Missing,
		"  # not in /opt/hostedtoolcache":             verify.Missing,
	} {
		r := requestOf("go@v6 1.22.13 ubuntu-latest")
		if r.At.File = source.NewFile("ci.yml", "ci.yml", text); s.verdict(r).Status != want {
			t.Errorf("beside %q it is not %s", text, want)
		}
	}
	for line, want := range map[string]verify.Status{
		"python@v6 >=3.9,<3.13 ubuntu-latest":            verify.Skipped,
		"java@v5 1.8 ubuntu-latest distribution=temurin": verify.Skipped,
		"python@v6 3.7 ubuntu-latest":                    verify.Missing,
	} {
		r := requestOf(line)
		if r.With = value.OfFields(r.With.Fields[1:]...); s.verdict(r).Status != want {
			t.Errorf("from a version file, %s is not %s", line, want)
		}
	}
}

func TestAnOldTableDoesNotSayWhatLatestMeans(t *testing.T) {
	s := newSite(t, servePages)
	written, _ := time.Parse(time.DateOnly, runner.AsOf)
	for request, want := range map[string]verify.Status{
		"python@v6 3.7 ubuntu-latest":                  verify.Skipped,
		"python@v6 3.7 ubuntu-24.04":                   verify.Missing,
		"java@v5 8 ubuntu-latest distribution=temurin": verify.Found,
	} {
		r := requestOf(request)
		if got := Ask(t.Context(), s.client, []*tools.Request{r}, written.AddDate(0, 7, 0)).Status(r); got != want {
			t.Errorf("%s is %s, want %s", request, got, want)
		}
	}
}
