package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The job under test has the one value 1.33.7 under the key k8s, and in $V.
const routeJob = `on: push
jobs:
  e2e:
    runs-on: ubuntu-latest
    strategy: {matrix: {k8s: [1.33.7]}}
    env: {V: "${{ matrix.k8s }}"}
    steps:
      - uses: actions/checkout@v5
`

const up = "kind create cluster --image kindest/node:"

// routes gives a step's script or the steps themselves, the tag of the image that
// must result ("" for none), and the other files.
var routes = map[string][]string{
	"parameter expansion":  {`m=${V%.*}; ` + up + `v${m/./.}.${X:-1}`, "v1.33.1"},
	"cut and tr":           {up + `$(echo "V$V" | cut -d. -f1,2 | tr '[:upper:]' '[:lower:]').2`, "v1.33.2"},
	"associative array":    {`declare -A t=([1.33.7]=a ["1.34.0"]=b); ` + up + `${t[$V]}`, "a"},
	"array of arguments":   {`a=(create cluster); a+=(--image "kindest/node:v$V"); kind "${a[@]}"`, "v1.33.7"},
	"regular expression":   {`[[ $V =~ ^1\.([0-9]+) ]] && (( BASH_REMATCH[1] > 30 )) && ` + up + `m${BASH_REMATCH[1]}`, "m33"},
	"function with locals": {`t=no; f() { local t=v$1; ` + up + `$t; }; f $V`, "v1.33.7"},
	"read":                 {`IFS=. read -r a b c <<<"$V"; ` + up + `v$a.$b.0`, "v1.33.0"},
	"wrappers":             {`sudo -E timeout 5m env T=v$V bash -ec '` + up + `$T'`, "v1.33.7"},
	"go tool":              {`go run sigs.k8s.io/kind@v0.32.0 create cluster --image=kindest/node:v$V`, "v1.33.7"},
	"jq table":             {up + `$(jq -r --arg v "$V" '.tags[$v]' v.json)`, "v1.33.12", "v.json", `{"tags": {"1.33.7": "v1.33.12"}}`},
	"yq table":             {up + `$(yq '.tags[1]' v.yaml)`, "v1.33.12", "v.yaml", "tags: [a, v1.33.12]\n"},
	"envsubst":             {`envsubst <c.tpl | kind create cluster --config -`, "v1.33.7", "c.tpl", "nodes:\n- image: kindest/node:v${V}\n"},
	"sed with a group":     {`sed -E "s#(node:).*#\1v$V#" c.yaml >/tmp/c; kind create cluster --config /tmp/c`, "v1.33.7", "c.yaml", "nodes:\n- image: kindest/node:old\n"},
	"flag beats config":    {up + `v$V --config c.yaml`, "v1.33.7", "c.yaml", "nodes:\n- image: kindest/node:old\n"},
	"getopts and source": {
		`hack/up.sh -q -v "$V"`, "v1.33.7",
		"hack/up.sh", "#!/bin/bash\n. \"$(dirname \"$0\")/lib.sh\"\nwhile getopts qv: o; do case $o in v) v=$OPTARG;; esac; done\nstart v$v\n",
		"hack/lib.sh", "start() { " + up + "$1; }\n",
	},
	"exit after a possible return": {`f() { if [ "$(uname)" = Linux ]; then return 0; fi; exit 1; }; f; ` + up + `v$V`, "v1.33.7"},
	"guard on an unseen variable":  {`if [ -z "$TOKEN" ]; then exit 1; fi; ` + up + `v$V`, "v1.33.7"},
	"scripts in a cycle":           {`./a.sh`, "v1.33.7", "a.sh", "./b.sh\n", "b.sh", "./a.sh\n" + up + "v$V\n"},
	"make ifeq and include": {
		`make -C test up`, "v1.33.12",
		"test/Makefile", "include ../v.mk\nup: tools\n\t@" + up + "$(TAG)\ntools:\n",
		"v.mk", "ifeq ($(V),1.34.0)\nTAG := a\nelse ifneq (,$(filter 1.33.%,$(V)))\nTAG := v1.33.12\nendif\n",
	},
	"sub-make keeps arguments": {`make a T=v$V`, "v1.33.7", "Makefile", "T = no\na:\n\t$(MAKE) b\nb:\n\t" + up + "$(T)\n"},
	"= beats the environment":  {`make`, "own", "Makefile", "V = own\nup:\n\t" + up + "$(V)\n"},
	":= takes its own time":    {`make`, "a-c", "Makefile", "X = a\nT := $(X)\nX = b\nT += c\nup:\n\t" + up + "$(subst $() ,-,$(T))\n"},
	"pattern rule":             {`make up-$V`, "v1.33.7", "Makefile", "up-%:\n\t" + up + "v$*\n"},
	"target's own variable":    {`make a`, "v1.33.7", "Makefile", "a: export T = v$(V)\na: b\nb:\n\t" + up + "$$T\n"},
	"generated rule":           {`make up-y`, "y1.33.7", "Makefile", "all:\ndefine rule\nup-$(1):\n\t" + up + "$(1)$$(V)\nendef\n$(foreach n,x y,$(eval $(call rule,$(n))))\n"},
	"makefiles in a cycle":     {`make`, "v1.33.7", "Makefile", "include Makefile\nA = $(A)\nup: up\n\t" + up + "v$(V)\n"},
	"retry action":             {"- uses: nick-fields/retry@v3\n  with: {command: '" + up + "v$V'}", "v1.33.7"},
	"fromJSON table":           {`- run: ` + up + `${{ fromJSON('{"1.33.7":"t"}')[matrix.k8s] }}`, "t"},
	"action's default and output": {
		"- {id: a, uses: ./pick}\n- run: " + up + "${{ steps.a.outputs.tag }}", "v1.33.7",
		"pick/action.yml", "inputs: {prefix: {default: v}}\noutputs: {tag: {value: '${{ steps.s.outputs.t }}'}}\nruns:\n  using: composite\n  steps:\n  - {id: s, shell: bash, run: 'echo t=${{ inputs.prefix }}$V >>$GITHUB_OUTPUT'}\n  - uses: ./pick\n",
	},
	"branches that disagree":  {`if [ $GITHUB_REF = x ]; then t=a; else t=b; fi; ` + up + `$t`, "a b"},
	"a test of the runner":    {`if [ -f /etc/x ]; then t=a; else t=b; fi; ` + up + `$t`, ""},
	"a file that is absent":   {`if [ -f x ]; then t=a; else t=b; fi; ` + up + `$t`, "b"},
	"include with a wildcard": {`make up`, "v1.33.7", "Makefile", "include t/*/Makefile\n", "t/a/Makefile", "up:\n\t" + up + "v$(V)\n"},
	"jinja template":          {`tag=v$V jinjanate kind.j2 -o c.yaml; kind create cluster --config c.yaml`, "v1.33.7", "kind.j2", "- image: kindest/node:{{ tag }}\n"},
	"task runner":             {`task up K=$V`, "v1.33.7", "Taskfile.yml", "tasks: {up: {cmd: '" + up + "v{{.K}}'}}\n"},
	"python template":         {`pytest`, "v1.33.7", "conftest.py", "version = os.environ.get(\"V\")\nimage = f\"kindest/node:v{version}\"\n"},

	"a command's output":                   {up + `$(git describe)`, ""},
	"an unset variable":                    {up + `v$NOT_SET`, ""},
	"an unseen env file":                   {"- run: ./tool >>$GITHUB_ENV\n- run: " + up + "${T:-default}", ""},
	"a placeholder":                        {`kind create cluster --config c.yaml`, "", "c.yaml", "nodes:\n- image: kindest/node:K8S_TAG\n"},
	"a case that exits":                    {`t=a; case $V in 9) t=b;; *) exit 1;; esac; ` + up + `$t`, ""},
	"exec ends the script":                 {`[ $V = 0 ] || exec minikube start; ` + up + `$V`, ""},
	"a pull whose status is read":          {`set +e; docker pull kindest/node:v$V; rc=$?`, ""},
	"a variable that a script action sets": {"- uses: actions/github-script@v7\n  with: {script: 'core.exportVariable(\"V\", x)'}\n- run: " + up + "v$V", ""},
	"only printed":                         {`echo "using kindest/node:v$V"`, ""},
	"a handled pull":                       {`docker pull kindest/node:v$V || ./build.sh`, ""},
	"a local registry":                     {`kind create cluster --image localhost:5000/kindest/node:v$V`, ""},
	"shell that does not parse":            {`./up.sh`, "", "up.sh", "if then (\n" + up + "v$V\n"},
	"a path that leaves":                   {`../outside.sh`, "", "../outside.sh", up + "v$V\n"},
	"another repository":                   {"- uses: actions/checkout@v5\n  with: {repository: a/b}\n- run: ./up.sh", "", "up.sh", up + "v$V\n"},
}

var listedTag = regexp.MustCompile(`"(?:[^"\s]*/)?kindest/node:([^"]*)"`)

func routeWorkflow(steps string) string {
	if !strings.HasPrefix(steps, "- ") {
		steps = "- run: |\n    " + steps
	}
	return routeJob + "      " + strings.ReplaceAll(steps, "\n", "\n      ") + "\n"
}

func TestRoutes(t *testing.T) {
	for name, route := range routes {
		t.Run(name, func(t *testing.T) {
			dir := repository(t, append([]string{workflowPath, routeWorkflow(route[0])}, route[2:]...)...)
			_, stdout, stderr := matrixvet(t, "jobs", "--format=json", dir)
			var tags []string
			for _, match := range listedTag.FindAllStringSubmatch(stdout, -1) {
				tags = append(tags, match[1])
			}
			if !slices.Equal(tags, strings.Fields(route[1])) || stderr != "" {
				t.Errorf("got %q, want %q\n%s", tags, route[1], stderr)
			}
		})
	}
}
