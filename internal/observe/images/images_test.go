package images_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// legOf plans steps in which $V is a matrix value, written as ${{ matrix.v }}.
func legOf(t *testing.T, steps string) *plan.Leg {
	t.Helper()
	text := "on: push\njobs:\n  j:\n    runs-on: ubuntu-24.04-arm\n    strategy: {matrix: {v: ['16']}}\n    steps:\n    - uses: actions/checkout@v5\n    " +
		strings.NewReplacer("\n", "\n    ", "$V", "${{ matrix.v }}").Replace(steps) + "\n"
	w := checktest.Plan(t, new(check.Checker), text)[0]
	if w.Err != nil {
		t.Fatal(w.Err)
	}
	return w.Jobs[0].Legs[0]
}

func TestImagesToCheck(t *testing.T) {
	const pull = "\n- run: docker pull acme/app:$V"
	// A "?" after an image means that its pull is in doubt.
	for steps, want := range map[string]string{
		"- run: docker --context x container run --rm -e A=b -p 1:2 postgres:$V psql": "postgres:16",
		"- run: docker run --pull never postgres:$V; docker pull redis:7":             "",
		"- run: docker tag a acme/app:$V" + pull:                                      "",
		"- run: docker manifest inspect acme/app:$V" + pull:                           "",
		"- run: docker pull localhost:5000/app:$V":                                    "",

		"- run: if [ $GITHUB_REF = x ]; then t=-a; else t=-b; fi; docker pull postgres:$V$t":         "postgres:16-a? postgres:16-b?",
		"- run: if [ $(tool $V) = x ]; then t=-a; else t=-b; fi; docker pull postgres:$V$t":          "",
		"- run: shopt -s nocasematch; case A in a) t=-a;; *) t=-b;; esac; docker pull postgres:$V$t": "",
		"- run: t=; [ $GITHUB_REF = x ] && t=$V; docker pull kindest/node:v$t":                       "kindest/node:v16?",
		"- run: if [ $(tool $V) = x ]; then docker pull postgres:$V; fi":                             "postgres:16?",

		"- run: if [ $(arch) = x ]; then t=-a; else t=-b; fi; docker pull postgres:$V$t":                                           "",
		"- run: if tool $GITHUB_REF $V; then t=-a; else t=-b; fi; docker pull postgres:$V$t":                                       "",
		"- run: if echo ${GITHUB_REF#refs/} | grep -q x; then t=-a; else t=-b; fi; docker pull postgres:$V$t":                      "postgres:16-a? postgres:16-b?",
		"- run: if [ -n \"$GITHUB_REF\" ]; then t=-a; else t=-b; fi; docker pull postgres:$V$t":                                    "postgres:16-a",
		"- run: if which podman; then d=podman; else d=docker; fi; $d pull postgres:$V":                                            "postgres:16",
		"- run: f() { [ $1 = a ] && t=-x || t=-y; docker pull postgres:$V$t; }; if tool; then a=a; else a=b; fi; f $a":             "",
		"- {run: echo T=-a >>$GITHUB_ENV}\n- {if: hashFiles('x'), run: echo T=-b >>$GITHUB_ENV}\n- run: docker pull postgres:$V$T": "",
		"- run: echo T=-a >>${{ github.env }}\n- run: docker pull postgres:$V$T":                                                   "postgres:16-a",
		"- run: echo -a >t; npm version 2; docker pull postgres:$V$(cat t)":                                                        "postgres:16-a",
		"- run: echo -a >package.json; npm version 2; docker pull postgres:$V$(cat package.json)":                                  "",
		"- run: echo -a >kustomization.yml; kustomize edit x; docker pull postgres:$V$(cat kustomization.yml)":                     "",
		"- run: mkdir d; echo -a >d/t; aws s3 sync s3://b d; docker pull postgres:$V$(cat d/t)":                                    "",
		"- run: echo -a >t\n- uses: dawidd6/action-download-artifact@v6\n- run: docker pull postgres:$V$(cat t)":                   "",

		"- {if: steps.c.outputs.x, run: 'echo I=postgres:$V >>$GITHUB_ENV'}\n- {if: steps.c.outputs.x, run: docker pull $I}":               "postgres:16",
		"- {if: steps.c.outputs.x, run: 'echo I=postgres:$V >>$GITHUB_ENV'}\n- {if: always() && steps.c.outputs.x, run: docker pull $I}":   "postgres:16",
		"- {if: steps.c.outputs.x, run: 'echo I=postgres:$V >>$GITHUB_ENV'}\n- {if: steps.c.outputs.x && github.ref, run: docker pull $I}": "postgres:16",
		"- {if: steps.c.outputs.x, run: 'echo I=postgres:$V >>$GITHUB_ENV'}\n- run: docker pull $I":                                        "postgres:16?",

		"- {uses: redhat-actions/buildah-build@v2, with: {tags: 'acme/app:$V'}}" + pull:                "",
		"- {uses: redhat-actions/buildah-build@v2, with: {image: acme/app, tags: 'a $V'}}" + pull:      "",
		"- {uses: redhat-actions/buildah-build@v2, with: {image: acme/app, tags: other}}" + pull:       "acme/app:16",
		"- {uses: docker/metadata-action@v5, with: {images: 'name=Acme/app,enable=true'}}" + pull:      "",
		"- {uses: docker/build-push-action@v6, with: {tags: 'a:b,acme/app:$V'}}" + pull:                "",
		"- {uses: addnab/docker-run-action@v3, with: {image: 'postgres:$V'}}":                          "postgres:16",
		"- {uses: addnab/docker-run-action@v3, with: {image: 'postgres:$V', options: '--pull=never'}}": "",
		"- {uses: AbsaOSS/k3d-action@v2, with: {cluster-name: c, args: '--image rancher/k3s:v$V'}}":    "rancher/k3s:v16",
		"- {uses: helm/kind-action@v1, with: {node_image: 'kindest/node:v$V', install_only: true}}":    "",
		"- {uses: container-tools/kind-action@v2, with: {registry_image: 'registry:$V'}}":              "registry:16",
	} {
		var got []string
		for _, image := range legOf(t, steps).Images {
			got = append(got, image.Ref.String()+map[bool]string{true: "?"}[image.Doubt])
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s\ngives %q, not %q", steps, got, want)
		}
	}
}

func TestAPlatformAmongAnActionsOptions(t *testing.T) {
	for options, needsARM := range map[string]bool{"-v a:b": true, "--platform linux/amd64": false, "${{ vars.X }}": false} {
		leg := legOf(t, "- {uses: addnab/docker-run-action@v3, with: {image: 'mysql:$V', options: '"+options+"'}}")
		if leg.Images[0].NeedsARM() != needsARM {
			t.Errorf("%s: the image should need arm64: %v", options, needsARM)
		}
	}
}

func TestLogins(t *testing.T) {
	for with, want := range map[string]string{
		"registry: https://ghcr.io": "ghcr.io",
		"username: a":               "docker.io",
		`registry-auth: "- registry: quay.io\n  username: a\n- username: b\n"`: "quay.io docker.io",
		`registry-auth: "- registry: 'ghcr.io'\n  username: a\n"`:              "ghcr.io",
	} {
		if got := legOf(t, "- {uses: docker/login-action@v3, with: {"+with+"}}").Logins; !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s gives %q, not %q", with, got, want)
		}
	}
}
