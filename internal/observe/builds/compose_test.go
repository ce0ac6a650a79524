package builds

import (
	"testing"

	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// projectExamples are also put to the real Compose.
var projectExamples = []example{
	{"which files", `
-- compose.yaml --
services: {a: {image: a}, b: {image: b}}
-- docker-compose.yml --
services: {a: {image: older}}
-- compose.override.yml --
services: {b: {image: "over:${V:-1}"}}
-- ci/x.yml --
services: {a: {image: "x:${V:-1}"}}
-- ci/.env --
V=ci
-- named/.env --
COMPOSE_FILE=../ci/x.yml
-- other.env --
V=other
`, []string{
		"docker compose up", "a; over:1",
		"CWD=ci docker-compose up", "a; over:ci",
		"CWD=named docker compose up", "x:ci",
		"docker compose -f compose.yaml up", "a; b",
		"docker compose -f ci/x.yml up", "x:ci",
		"V=«2» docker compose -f ci/x.yml up", "x:«2»",
		"docker compose -f compose.yaml --file=ci/x.yml up", "x:1; b",
		"COMPOSE_FILE=compose.yaml:ci/x.yml docker compose up", "x:1; b",
		"docker compose --project-directory . -f ci/x.yml up", "x:1",
		"docker compose --env-file ci/.env --env-file other.env up", "a; over:other",
	}},
	{"variables", `
-- .env --
# note
export A = 1 # note
B="${A}b"
C='c'
D: ${V:-d}
V=file
E=
F
G="two
H=lines"
-- compose.yaml --
services:
  a:
    image: "a:$A-${B}-$C-$D-${E:-e}-${E-no}${F-f}-${H-h}${A:+p}${F:+no}-${U:-${A}}-${A:?no}"
    command: echo $$A
  b:
    image: >-
      b:${V}
`, []string{
		"docker compose up", "a:1-1b-c-d-e-f-hp-1-1; b:file",
		"V=«2» docker compose up", "a:1-1b-c-«2»-e-f-hp-1-1; b:«2»",
	}},
	{"which services", `
-- compose.yaml --
services:
  app:
    image: app
    depends_on: {db: {condition: service_started}, debug: {condition: service_started, required: false}}
    links: ["cache:alias"]
  db: {image: db, network_mode: "service:net"}
  cache: {image: cache}
  net: {image: net}
  debug: {image: debug, profiles: [debug]}
  test: {image: test, profiles: [ci], depends_on: [helper]}
  helper: {image: helper, profiles: [ci]}
`, []string{
		"docker compose up", "app; db; cache; net",
		"docker compose up app", "app; db; cache; net",
		"docker compose up db", "db; net",
		"docker compose up test", "test; helper",
		"docker compose --profile debug up", "app; db; cache; net; debug",
		"docker compose --profile * up", "app; db; cache; net; debug; test; helper",
		"COMPOSE_PROFILES=x,ci docker compose up", "app; db; cache; net; test; helper",
	}},
	{"anchors and tags", `
-- compose.yaml --
x-a: &a {image: a, profiles: [off]}
x-b: &b
  image: b
  environment: {http_proxy: a, HTTP_PROXY: a}
services:
  one:
    <<: [*b, *a]
  two:
    image: two
    <<: *b
  three: *b
-- compose.override.yaml --
services:
  one:
    profiles: !reset []
  two: !override
    image: new
  three: !reset null
`, []string{"docker compose up", "b; new"}},
	{"extends and include", `
-- compose.yaml --
include:
  - sub/compose.yaml
  - {path: [sub/more.yaml], env_file: sub/more.env}
services:
  a:
    extends: {file: sub/base.yaml, service: base}
  b:
    extends: a
    image: b
-- sub/base.yaml --
services:
  root: {image: "root:${V:-1}"}
  base: {extends: {service: root}}
-- sub/compose.yaml --
services: {sub: {image: "sub:$V"}}
-- sub/more.yaml --
services: {more: {image: "more:$V"}}
-- sub/.env --
V=sub
-- sub/more.env --
V=more
`, []string{
		"docker compose up", "sub:sub; more:more; root:1; b",
		"V=«2» docker compose up", "sub:«2»; more:«2»; root:«2»; b",
	}},
}

func TestProjects(t *testing.T) { check(t, projectExamples) }

func TestComposeVerbs(t *testing.T) {
	check(t, []example{
		{"pulls", `
-- compose.yaml --
services:
  a: {image: a, depends_on: [b]}
  b: {image: b, platform: linux/arm64}
  c: {image: c, pull_policy: never}
`, []string{
			"docker compose up -d --wait --exit-code-from a", "a; b linux/arm64",
			"docker compose up --no-deps a", "a",
			"docker compose up --pull never", "",
			"docker compose create --pull always c", "c",
			"docker compose run --rm -e A=… a echo … --no-deps", "a; b linux/arm64",
			"docker compose pull a", "a",
			"docker compose pull --include-deps a", "a; b linux/arm64",
			"docker compose pull --ignore-pull-failures", "",
			"docker compose build", "",
			"docker compose down", "",
			"docker compose --dry-run up", "",
			"DOCKER_DEFAULT_PLATFORM=linux/386 docker compose up", "a linux/386; b linux/arm64",
			"docker compose up …", "unread a Compose command whose options are not all known",
			"docker compose … up", "unread a Compose command whose options are not all known",
			"docker compose up d", "unread the Compose service d",
			"docker compose -f compose.yaml -f lacking.yml up", "unread the Compose file lacking.yml",
		}},
		{"builds", `
-- compose.yaml --
services:
  app:
    image: acme/app
    build: {context: app, target: dev, args: [V], platforms: [linux/amd64, linux/arm64]}
  worker: {image: "acme/app:latest"}
  inline:
    profiles: [x]
    build:
      args: {GO: "${V}"}
      dockerfile_inline: |
        ARG GOLANG=1
        FROM go:$${GOLANG}
-- app/Dockerfile --
ARG V=1
FROM go:$V AS dev
FROM other
`, []string{
			"V=«2» docker compose up", "go:«2»; built acme/app",
			"docker compose up", "built acme/app",
			"docker compose up --build", "go:1; built acme/app",
			"docker compose build --build-arg V=3", "go:3 linux/amd64 linux/arm64; built acme/app",
			"V=«2» docker compose up --no-build", "",
			"V=«2» docker compose pull", "",
			"V=«2» docker compose build inline", "go:1; built …-inline; built …_inline; GO undeclared on line 11 GOLANG",
		}},
		{"paths start at the file that is extended", `
-- compose.yaml --
services: {a: {image: a, extends: {file: sub/base.yml, service: a}, build: {dockerfile: Other}}}
-- sub/base.yml --
services: {a: {build: .}}
-- sub/Other --
FROM sub
`, []string{"docker compose build", "sub; built a"}},
		{"faulty files", "-- a.yml --\nservices: [\n-- b.yml --\nservices: {a: {extends: a}}\n-- c.yml --\n-- d.yml --\nservices: {a: , b: {build: [], extends: {}}}", []string{
			"docker compose -f a.yml up", "unread the Compose file a.yml",
			"docker compose -f b.yml up", "unread the Compose file b.yml",
			"docker compose -f c.yml up", "",
			"docker compose -f d.yml up", "unread the service that b extends in the Compose file d.yml",
			"docker compose up", "unread the Compose file compose.yaml",
		}},
	})
}

func TestComposeFilesThatStepsChange(t *testing.T) {
	m := machine(treeOf("-- compose.yaml --\nservices: {a: {image: 'a:${A:-1}'}, b: {image: 'b:${B:-1}'}}"))
	for _, step := range [][3]string{
		{".env", "A=«2»\nTOKEN=…\n", "a:«2»; b:1"},
		{".env", "A=2\n…\nB=3\n", "a:…; b:3; unread the env file .env"},
		{".env", "", "a:1; b:1"},
		{"compose.override.yml", "services:\r\n  a:\r\n    image: c:«3»\r\n    user: …\r\n", "c:«3»; b:1"},
		{"compose.override.yml", "services:\n  …\n", "unread the Compose file compose.override.yml"},
	} {
		m.Write(world.Workspace+"/"+step[0], textOf(step[1]), &world.Site{})
		if got := summary(new(Reader).Of(command(m, "docker compose up"))); got != step[2] {
			t.Errorf("%q gives %s", step, got)
		}
	}
}
