package releases

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
)

const (
	goManifest     = "/raw.githubusercontent.com/actions/go-versions/main/versions-manifest.json"
	pythonManifest = "/raw.githubusercontent.com/actions/python-versions/main/versions-manifest.json"
	nodeManifest   = "/raw.githubusercontent.com/actions/node-versions/main/versions-manifest.json"
	envtestIndex   = "/raw.githubusercontent.com/kubernetes-sigs/controller-tools/HEAD/envtest-releases.yaml"
	temurinPath    = "/api.adoptium.net/v3/assets/version/[1.0,100.0]"
)

// manifestOf writes a manifest from lines of a version, builds as SYSTEM[@RELEASE]/ARCH, and an LTS name.
func manifestOf(lines ...string) string {
	var items []string
	for _, line := range lines {
		words, lts := strings.Fields(line), ""
		var files []string
		for _, word := range words[1:] {
			system, arch, isBuild := strings.Cut(word, "/")
			if system, release, _ := strings.Cut(system, "@"); isBuild {
				files = append(files, fmt.Sprintf(`{"platform":%q,"platform_version":%q,"arch":%q}`, system, release, arch))
			} else {
				lts = word
			}
		}
		items = append(items, fmt.Sprintf(`{"version":%q,"stable":%t,"lts":%q,"files":[%s]}`, words[0], !strings.Contains(words[0], "-"), lts, strings.Join(files, ",")))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func envtestOf(versions ...string) string {
	text := "releases:\n"
	for _, v := range versions {
		text += fmt.Sprintf("  v%s:\n    envtest-v%[1]s-linux-amd64.tar.gz:\n      hash: abc\n      selfLink: https://example.com/%[1]s.tar.gz\n", v)
	}
	return text
}

func temurinOf(versions ...string) string {
	var items []string
	for _, v := range versions {
		items = append(items, fmt.Sprintf(`{"binaries":[{}],"version_data":{"semver":%q}}`, v))
	}
	return "[" + strings.Join(items, ",") + "]"
}

// pages are small invented lists, by path. One with a query needs that parameter.
var pages = map[string]string{
	goManifest: manifestOf("1.25.1 linux/x64 darwin/arm64", "1.24.6 linux/x64 darwin/arm64", "1.22.12 linux/x64", "1.22.11 linux/x64", "1.15.15 linux/x64 darwin/x64"),
	"/go.dev/dl/": `[{"version":"go1.26rc1","files":[{"os":"linux","arch":"amd64"}]},{"version":"go1.25.2","files":[{"os":"linux","arch":"amd64"},{"os":"windows","arch":"386"}]},
		{"version":"go1.20","files":[{"os":"","arch":""},{"os":"linux","arch":"amd64"}]},{"version":"go1","files":[{"os":"","arch":""}]}]`,
	pythonManifest: manifestOf("3.15.0-rc.1 linux@24.04/x64 linux@24.04/x64-freethreaded", "3.13.5 linux@24.04/x64 linux@24.04/x64-freethreaded darwin/arm64",
		"3.12.11 linux@24.04/x64", "3.12.10 linux@24.04/x64 darwin/arm64 win32/x64", "3.8.18 linux@24.04/x64 linux@22.04/x64", "3.7.17 linux@22.04/x64 darwin/x64", "3.7.9 win32/x86"),
	"/downloads.python.org/pypy/versions.json": `[{"pypy_version":"7.3.20rc1","python_version":"3.11.13","files":[{"platform":"linux","arch":"x64"}]},
		{"pypy_version":"7.3.19 ","python_version":"3.10.16","files":[{"platform":"linux","arch":"x64"},{"platform":"linux","arch":"aarch64"},{"platform":"win64","arch":"x64"}]},
		{"pypy_version":"nightly","python_version":"3.10","files":[{"platform":"linux","arch":"x64"}]},
		{"pypy_version":"7.3.3","python_version":"3.6.12","files":[{"platform":"darwin","arch":"x64"},{"platform":"win32","arch":"x86"}]}]`,
	nodeManifest: manifestOf("24.1.0 linux/x64", "22.9.0 linux/x64 darwin/arm64 Jod", "16.20.2 linux/x64 darwin/arm64 Gallium", "14.21.3 linux/x64 darwin/x64 Fermium"),
	"/nodejs.org/dist/index.json": `[{"version":"v21.7.3","files":["linux-x64","win-arm64-zip","win-x86-exe"]},{"version":"v16.20.2","files":["linux-arm64"]},
		{"version":"v15.14.0","files":["linux-x64","osx-x64-tar"]},{"version":"v0.10.48","files":["linux-x64"]}]`,
	"/raw.githubusercontent.com/ruby/setup-ruby/v1/ruby-builder-versions.json": `{"ruby":["1.9.3-p551","2.5.9","2.6.10","3.1.6","3.1.7","3.4.1","3.5.0-preview1","head"],
		"jruby":["9.4.12.0","9.4.12.1","head"],"truffleruby":["33.0.0","34.0.0","head"]}`,
	"/raw.githubusercontent.com/ruby/setup-ruby/v1.150.0/ruby-builder-versions.json": `{"ruby":["3.1.6"]}`,
	"/raw.githubusercontent.com/ruby/setup-ruby/v1/windows-versions.json":            `{"3.1.7":{"x64":"a"},"3.4.1":{"x64":"a","arm64":"a"},"mswin":{"x64":"a"}}`,
	envtestIndex:                                          envtestOf("1.33.0", "1.34.0", "1.34.1", "1.35.0-alpha.3"),
	temurinPath + "?architecture=x64":                     temurinOf("21.0.4+7.0.LTS", "17.0.12+7", "17.0.11+9", "8.0.422+5"),
	temurinPath + "?architecture=aarch64":                 temurinOf("21.0.4+7.0.LTS", "11.0.24+8"),
	"/api.azul.com/metadata/v1/zulu/packages/":            `[{"java_version":[17,0,7],"openjdk_build_number":7},{"java_version":[8,0,422]}]`,
	"/api.azul.com/zulu/download/community/v1.0/bundles/": `[{"jdk_version":[17,0,7,7]},{"jdk_version":[7,0,352,1]}]`,
}

func servePages(w http.ResponseWriter, r *http.Request) {
	for _, name := range []string{r.URL.Path, r.URL.Path + "?architecture=" + r.URL.Query().Get("architecture")} {
		if page, ok := pages[name]; ok {
			fmt.Fprint(w, page)
			return
		}
	}
	http.NotFound(w, r)
}

// site stands in for every host, and notes what it is asked.
type site struct {
	client *web.Client
	mutex  sync.Mutex
	asked  []*http.Request
}

func newSite(t *testing.T, handler http.HandlerFunc) *site {
	s := &site{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.asked = append(s.asked, r)
		s.mutex.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	mirrors := map[string]*url.URL{}
	for _, host := range []string{web.Raw, "go.dev", "nodejs.org", "downloads.python.org", "api.adoptium.net", "api.azul.com"} {
		mirrors[host], _ = url.Parse(server.URL + "/" + host)
	}
	s.client = web.New(web.Options{Mirrors: mirrors, Token: "secret"})
	return s
}

func (s *site) requests() []*http.Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.asked
}

func (s *site) ask(requests ...*tools.Request) Answers {
	return Ask(context.Background(), s.client, requests, time.Time{})
}

func (s *site) verdict(r *tools.Request) Verdict { return s.ask(r).Of(r) }

// requestOf reads "TOOL@RELEASE VERSION LABEL INPUT=VALUE...", with _ for a space and ? for an unknown.
func requestOf(line string) *tools.Request {
	words := strings.Fields(line)
	tool, release, _ := strings.Cut(words[0], "@")
	text := strings.ReplaceAll(words[1], "_", " ")
	r := &tools.Request{Installer: "actions/setup-" + tool, Release: release, Version: value.Plain(text), Labels: strings.Split(words[2], ",")}
	switch tool {
	case "ruby":
		r.Installer = "ruby/setup-ruby"
	case "envtest":
		r.Installer = "setup-envtest"
	}
	fields := []value.Field{{Key: tool + "-version", Value: value.OfString(text)}}
	for _, word := range words[3:] {
		key, input, _ := strings.Cut(word, "=")
		r.InContainer, r.Doubt = r.InContainer || key == "container", r.Doubt || key == "doubt"
		fields = append(fields, value.Field{Key: key, Value: value.OfString(strings.ReplaceAll(input, "?", value.Hole))})
	}
	r.With = value.OfFields(fields...)
	return r
}

func asJSON(t *testing.T, v [2][]string) string {
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
