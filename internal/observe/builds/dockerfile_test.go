package builds

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const oneArgument = "ARG V=1\nFROM go:${V}\nRUN true\n"

func TestCommandLines(t *testing.T) {
	check(t, []example{
		{"programs", oneArgument, []string{
			"docker build .", "go:1",
			"docker -D --context x image build --build-arg V=«2» .", "go:«2»",
			"/usr/bin/docker buildx --builder b build --build-arg=V=«2» --push -qt a .", "go:«2»",
			"nerdctl build . --build-arg V=2 --build-arg V=3", "go:3",
			"podman build --layers", "go:1",
			"buildah bud --arch arm64 .", "go:1 linux/arm64",
			"podman build --pull=never .", "",
			"docker build --check .", "",
			"docker run build .", "",
			"docker", "",
			"make build .", "",
		}},
		{"values from the environment", oneArgument, []string{
			"V=«2» docker build --build-arg V .", "go:«2»",
			"V=«2» docker build .", "go:1",
			"docker build --build-arg V .", "go:1",
			"docker build --build-arg V=«» .", "go:«»",
		}},
		{"unknowns", oneArgument, []string{
			"docker build -t … --label a=… .", "go:1",
			"docker build --build-arg V=… .", "go:…",
			"docker build --build-arg … .", "go:…",
			"docker build … .", "unread a build whose options are not all known",
			"docker build --new-switch --build-arg=V=2 .", "go:2",
			"docker build --new-option a .", "unread a build whose options are not all known",
			"docker build -t --build-arg=V=2 .", "unread a build whose options are not all known",
			"docker build -f … .", "unread the Dockerfile ...",
			"docker build -f Dockerfile …", "go:1",
			"docker build https://example.com/a.git", "unread a Dockerfile from outside the repository",
			"podman build --from other .", "unread a build with --from, --build-arg-file or several Containerfiles",
		}},
		{"which file", "FROM top\n-- a/Dockerfile --\nFROM a\n-- a/Containerfile --\nFROM c\n-- a/other --\nFROM o\n", []string{
			"docker build a", "a",
			"CWD=a docker build ..", "top",
			"docker build -f Dockerfile a", "top",
			"docker build -fa/other .", "o",
			"docker build -f=a/other .", "o",
			"docker build -f other a", "unread the Dockerfile other",
			"podman build -f other a", "o",
			"podman build a", "c",
			"docker build b", "unread the Dockerfile b/Dockerfile",
		}},
		{"Podman's short names", "FROM ubi9/go AS a\nFROM localhost/b AS b\nFROM golang\nCOPY --from=a / /\nCOPY --from=b / /", []string{"podman build .", "golang"}},
	})
}

var stageExamples = []example{
	{"stages", `
FROM one AS Build
FROM two AS unused
FROM build AS test
RUN --mount=type=cache,target=/c --mount=type=bind,from=three:3,target=/t true
FROM scratch
COPY --from=TEST / /
COPY --chown=1 --from=four:4 / /
`, []string{
		"docker build .", "one; three:3; four:4",
		"docker build --target unused .", "two",
		"docker build --target … .", "unread the stages of the Dockerfile Dockerfile",
		"docker build --build-context build=docker-image://five --build-context docker.io/library/four:4=./dir .", "five; three:3",
	}},
	{"a stage by number, and one named as its image", "FROM node AS node\nFROM b\nFROM c\nCOPY --from=0 / /", []string{"docker build .", "c; node"}},
	{"an argument picks the stage", "ARG K=a\nFROM one AS base-a\nFROM two AS base-b\nFROM base-$K", []string{
		"docker build .", "one",
		"docker build --build-arg K=«b» .", "two",
	}},
	{"arguments build on one another", "ARG A=1 B=\"x\"\nARG C=${B}:$A\nARG A\nARG R\nFROM ${R}$C-$A", []string{
		"docker build .", "x:1-1",
		"docker build --build-arg A=«2» --build-arg R=r/ .", "r/x:«2»-«2»",
	}},
	{"lines", "# syntax=docker/dockerfile:1\n  from \\\n# note\n\n  on\\\ne  as  a\nRUN echo \\\nFROM no\nFROM a", []string{"docker build .", "one"}},
	{"another escape character", "# escape=`\nFROM `\n one AS a\nWORKDIR c:\\\nFROM two\nCOPY --from=a / /", []string{"docker build .", "two; one"}},
	{"here-documents", "FROM one\nRUN <<A cat && cat <<-'B'\nFROM no\nA\nfrom x import y\n\tB\nRUN echo '<<C' $((1<<2))\nCOPY --from=two / /", []string{"docker build .", "one; two"}},
}

func TestStages(t *testing.T) { check(t, stageExamples) }

func TestRefusedDockerfiles(t *testing.T) {
	var examples []example
	for _, text := range []string{
		"# syntax=example/frontend\nFROM a", "INCLUDE x\nFROM a", "FROM a b", "FROM", "FROM a\nRUN <<E\n", "ARG A", "RUN a\nFROM a", "FROM a\n{{ if x }}",
	} {
		examples = append(examples, example{text, text, []string{"docker build .", "unread the Dockerfile Dockerfile"}})
	}
	check(t, append(examples, example{"a blank spoils the name", "ARG V\nFROM go:$V", []string{"docker build .", ""}},
		example{"a brace is left open", "FROM go:${V", []string{"docker build .", "…"}}))
}

func TestSubstitution(t *testing.T) {
	for word, want := range map[string]string{
		"${V:-d}": "«1.2.3»", "${E:-d}": "d", "${E-d}": "", "${U-d}": "d", "${U:-${V}}": "«1.2.3»", "${V:+-$V}": "-«1.2.3»", "${E:+x}": "", "${E+x}": "x",
		"${V:?no}": "«1.2.3»", "${U?no}": "…", "${Q:-d}": "…", "${V%.*}": "«1.2»", "${V%%.*}": "«1»", "${V#*.}": "«2.3»", "${V##*.}": "«3»", "${V#x}": "«1.2.3»",
		"${V/./-}": "«1»-«2.3»", "${V//./}": "«123»", `"$V"`: "«1.2.3»", `'$V'`: "$V", `\$V`: "$V",
	} {
		files := treeOf("ARG V E Q\nFROM i:x" + word)
		if got := summary(new(Reader).Of(command(machine(files), "docker build --build-arg V=«1.2.3» --build-arg E= --build-arg Q=… ."))); strings.Split(got, ";")[0] != "i:x"+want {
			t.Errorf("%s gives %s, want i:x%s", word, got, want)
		}
	}
}

func TestPlatforms(t *testing.T) {
	check(t, []example{
		{"each stage has its own", "FROM --platform=$BUILDPLATFORM go AS a\nFROM --platform=linux/386 old AS b\nFROM base\nCOPY --from=a / /\nCOPY --from=b / /", []string{
			"docker build .", "base; go; old linux/386",
			"docker build --platform linux/arm64/v8,linux/arm --platform x86_64 .", "base linux/arm64 linux/arm/v7 linux/amd64; go; old linux/386",
			"DOCKER_DEFAULT_PLATFORM=linux/s390x docker build .", "base linux/s390x; go; old linux/386",
			"docker build --platform … .", "base any; go; old linux/386",
		}},
		{"automatic arguments", "ARG TARGETARCH\nFROM --platform=${TARGETPLATFORM} a:$TARGETOS-$TARGETARCH$TARGETVARIANT-$BUILDARCH", []string{
			"docker build .", "a:linux-amd64-amd64",
			"docker build --platform linux/«arm/v6» .", "a:linux-«armv6»-amd64 linux/arm/v6",
			"RUNNER_ARCH=… docker build .", "a:…-……-…",
		}},
	})
}

func TestLostArguments(t *testing.T) {
	const pass = "docker build --build-arg GO_VERSION=«2» ."
	check(t, []example{
		{"misspelt", "ARG OTHER\nARG GOLANG_VERSION=1\nFROM go:$GOLANG_VERSION", []string{
			pass, "go:1; GO_VERSION undeclared on line 2 GOLANG_VERSION",
			"docker build --build-arg GO_VERSION=2 .", "go:1",
			pass + " --build-arg GOLANG_VERSION=«2»", "go:«2»",
			"docker build --build-arg http_proxy=«a» --build-arg BUILDKIT_INLINE_CACHE=«1» --build-arg SOURCE_DATE_EPOCH=«1» .", "go:1",
		}},
		{"no ARG", "FROM go:1\nRUN true", []string{pass, "go:1; GO_VERSION undeclared on line 1"}},
		{"below the first FROM", "FROM a AS a\nARG GO_VERSION\nFROM go:${GO_VERSION:-1}", []string{
			pass, "go:1; GO_VERSION declared late on line 3",
			pass + " --target a", "a",
		}},
		{"not repeated in the stage", "ARG GO_VERSION\nFROM a\nRUN get $GO_VERSION", []string{pass, "a; GO_VERSION not repeated on line 3"}},
		{"never read", "ARG GO_VERSION\nFROM a\nRUN get $GO_VERSION_2", []string{pass, "a; GO_VERSION never read on line 1"}},
		{"a script may read it", "FROM a\nARG GO_VERSION\nRUN ./install", []string{pass, "a"}},
		{"its own ONBUILD", "FROM a AS a\nONBUILD ARG GO_VERSION\nFROM a", []string{pass, "a"}},
		{"the base image's ONBUILD", "FROM a:onbuild\nRUN true", []string{pass, "a:onbuild"}},
		{"the value picks the file", "-- 2/Dockerfile --\nFROM go:2\nRUN true", []string{"docker build --build-arg V=«2» «2»", "go:2"}},
	})
}

func TestFilesThatStepsChange(t *testing.T) {
	const file = world.Workspace + "/Dockerfile"
	m, r := machine(treeOf(oneArgument)), new(Reader)
	expect := func(want string) {
		t.Helper()
		if got := summary(r.Of(command(m, "docker build ."))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect("go:1")
	m.Write(file, textOf("\ufeffFROM go:«2»\r\nLABEL a=…\r\n"), &world.Site{})
	expect("go:«2»")
	m.Append(file, textOf("…\n"), &world.Site{})
	expect("unread the Dockerfile Dockerfile")
	m.Write(file, textOf("FROM go"), &world.Site{})
	m.Replace(file, &world.Site{})
	expect("unread the Dockerfile Dockerfile")

	for _, line := range []string{"docker build -", "docker build -f- ."} {
		c := command(m, line)
		if c.Stdin = textOf("FROM go:«3»\n"); summary(r.Of(c)) != "go:«3»" {
			t.Errorf("%s gives %s", line, summary(r.Of(c)))
		}
	}
}

func TestActions(t *testing.T) {
	m := machine(treeOf(oneArgument + "-- sub/Dockerfile --\nFROM sub AS a\nFROM last\n"))
	m.Write(world.Workspace+"/Dockerfile", textOf("ARG V=1\nFROM edited:$V"), &world.Site{})
	const docker, buildah = "docker/build-push-action", "redhat-actions/buildah-build"
	for _, test := range [][]string{
		{docker, "go:1"},
		{docker, "edited:1", "context", "."},
		{docker, "go:«2» linux/amd64 linux/arm64", "build-args", "\"A=a\nV=3\"\n\n V=«2» \nB=a,V=4", "platforms", "linux/amd64, linux/arm64"},
		{docker, "go:…", "build-args", "…"},
		{docker, "sub", "context", "{{ defaultContext }}:sub", "target", "a"},
		{docker, "last", "file", "./sub/Dockerfile"},
		{docker, "edited:1", "context", "sub", "file", "Dockerfile"},
		{docker, "unread a Dockerfile from outside the repository", "context", "https://example.com/a.git"},
		{buildah, "", "base-image", "a"},
		{buildah, "edited:«2» linux/arm64", "containerfiles", "./Dockerfile\n", "build-args", "V=«2»", "archs", "arm64"},
		{buildah, "sub", "dockerfiles", "sub/Dockerfile", "extra-args", "--target a"},
		{"actions/checkout", ""},
	} {
		var with []value.Field
		for i := 2; i < len(test); i += 2 {
			with = append(with, value.Field{Key: test[i], Value: value.OfText(textOf(test[i+1]))})
		}
		used := &world.ActionUsed{Site: site(m), Uses: world.Uses{Name: test[0], Ref: "v6"}, With: value.OfFields(with...)}
		if got := summary(new(Reader).Of(used)); got != test[1] {
			t.Errorf("%q gives %s", test, got)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	const want = "built …; unread the files of this build"
	check(t, []example{
		{"doubling", "ARG A=12345678\n" + strings.Repeat("ARG A=$A$A\n", 10) + strings.Repeat("ARG B=$A\n", 5000) + "FROM a", []string{"docker build .", want}},
		{"nesting", "FROM " + strings.Repeat("${A:-", 10000), []string{"docker build .", want}},
		{"a file that includes itself", "-- compose.yaml --\ninclude: [compose.yaml, compose.yaml]", []string{"docker compose up", want}},
	})
}
